"""Blocks as one self-contained HTML file, with no scripts and no outside requests."""

from collections.abc import Iterable

import jinja2

from rebut.record.blocks import Block
from rebut.report import plots
from rebut.report.document import claim_tags
from rebut.report.footnotes import Footnotes, cells, notes_of
from rebut.report.sharing.passages import Excerpts
from rebut.text import printable

_PAGES = jinja2.Environment(
    loader=jinja2.PackageLoader("rebut.report"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_PAGES.globals.update(cells=cells, notes_of=notes_of, claim_tags=claim_tags, plots=plots)


def render(
    title: str,
    summary: str,
    blocks: Iterable[Block],
    transcript: Iterable[Block] = (),
    *,
    dateline: str = "",
    excerpts: Excerpts | None = None,
) -> str:
    """Write the page. A quotation that has an excerpt opens to show it."""
    values = {"title": title, "summary": summary, "dateline": dateline, "excerpts": excerpts or Excerpts()}
    return page("memo.html", **values, memo=Footnotes(blocks), transcript=Footnotes(transcript))


def page(template: str, **values: object) -> str:
    return printable(_PAGES.get_template(template).render(values))
