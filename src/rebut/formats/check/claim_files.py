"""Reading a file of claims."""

import os
import re
from pathlib import Path

from rebut.errors import InputError
from rebut.options.check import MAX_CLAIMS, Given
from rebut.readers.content import Unreadable
from rebut.sources.records import read_column
from rebut.text import counted, one_line

MAX_CLAIM = 2_000  # Characters.
_WHOLE_NUMBER = re.compile(r"0|[1-9][0-9]{0,17}")  # An id such as 007 stays text.


def question_and_options(
    claim: str | None, file: str | os.PathLike[str] | None, draft: object = None
) -> tuple[str, dict[str, object]]:
    if sum(given is not None for given in (claim, file, draft)) != 1 or draft == "":
        raise InputError("Give either one claim, or a file of them with --claims, or a document with --draft.")
    if draft is not None:
        return "", {"draft": draft}
    if file is None:
        return claim or "", {}
    claims = read_claims(Path(file).expanduser())
    return f"{counted(len(claims), 'claim')} in {Path(file).name}", {"claims": claims}


def read_claims(path: Path) -> list[Given]:
    """Read a file of claims. A claim without an id gets its number in the file."""
    claims: dict[str | int, Given] = {}
    try:
        for number, (place, row) in enumerate(read_column(path, "claim", most=MAX_CLAIMS), 1):
            name, text = row.get("id") or str(number), one_line(row["claim"])
            given = Given(id=int(name) if _WHOLE_NUMBER.fullmatch(name) else name, claim=text)
            if not 0 < len(text) <= MAX_CLAIM:
                raise Unreadable(f"the claim on {place} is empty, or longer than {MAX_CLAIM:,} characters")
            if claims.setdefault(given.id, given) is not given:
                raise Unreadable(f"the id {name} on {place} is used twice")
    except Unreadable as error:
        raise InputError(f"Cannot read the claims in {path}: {error}.") from error
    return list(claims.values())
