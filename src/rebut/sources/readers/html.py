"""Web pages, without their menus, footers and scripts."""

import re
import warnings

from rebut.record.documents import Document
from rebut.sources.readers.plain import decode

_FURNITURE = ["//nav", "//*[contains(@class, 'editsection')]", "//sup[contains(@class, 'reference')]"]
_TABLE_RULE = re.compile(r"[-|\s]*")


def read_html(data: bytes) -> list[Document]:
    with warnings.catch_warnings(action="ignore"):  # On import it warns about a proxy package that we never use.
        import trafilatura

    page = decode(data)
    if not re.search("<html", page, re.IGNORECASE):
        page = f"<html><body>{page}</body></html>"  # The tag is optional in HTML, but not to trafilatura.
    text = trafilatura.extract(page, include_comments=False, prune_xpath=_FURNITURE) or ""
    return [Document("\n\n".join(line.strip() for line in text.split("\n") if not _TABLE_RULE.fullmatch(line)))]
