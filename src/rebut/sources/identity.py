"""What models and readers know a source by: its number, which starts its sentence ids, and its path."""

import hashlib
import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, product

from rebut.case.sources import short_names
from rebut.readers.document import Document
from rebut.record.documents import SourceFile, source_name
from rebut.sources.keywords import is_stop_word

_FILE_DIGITS = 5
_CORPUS_DIGITS = 6
_WEB_DIGITS = 8  # The length of a web passage's number, which no source's has.


@dataclass(frozen=True, slots=True)
class Source:
    """A file, a part of one such as an attachment, or one document of a corpus."""

    name: str  # As results give it: the path as the user wrote it, or a corpus id.
    path: str  # As models see it: the path within the folder, or more where two would be the same.
    number: int
    document: Document
    file: str  # The name of its file.
    digest: str  # Of its file.
    position: int  # Of the document in its file.


def identify(files: Sequence[SourceFile]) -> dict[str, Source]:
    """Return the sources by name, in reading order.

    A number is a hash of the path within the folder, so it depends neither on the other files nor on where the folder
    is. If two hashes are the same, the later source takes a longer one.
    """
    sources: dict[str, Source] = {}
    taken: set[int] = set()
    for file in files:
        for position, document in enumerate(file.documents):
            name = source_name(file.name, document.id, sources)
            path = source_name(file.path, document.id, ())
            numbers = _numbers(path, _CORPUS_DIGITS if document.in_corpus else _FILE_DIGITS)
            number = next(number for number in numbers if number not in taken)
            taken.add(number)
            sources[name] = Source(name, path, number, document, file.name, file.digest, position)
    paths = short_names({name: source.path for name, source in sources.items()})
    return {name: replace(source, path=paths[name]) for name, source in sources.items()}


def sources_called(name: str, sources: Collection[Source]) -> list[Source]:
    """Find the sources that a name most likely means, whatever the letter case, the folders in front or the type."""
    wanted = _plain(name)
    longest = max((path for source in sources if wanted.endswith(path := _plain(source.path))), key=len, default=None)
    tests: list[Callable[[Source], bool]] = [
        lambda source: name in (source.name, source.path),
        lambda source: wanted in (_plain(source.name), _plain(source.path), f"/s{source.number}"),
        lambda source: _plain(source.name).endswith(wanted),
        lambda source: _plain(source.path) == longest,
        lambda source: _plain(source.document.id or "") == f"/#{wanted[1:]}",
        lambda source: _plain(source.name).rpartition(".")[0].endswith(wanted),
        lambda source: bool(source.document.title) and _plain(source.document.title) == wanted,
    ]
    return next((found for test in tests if (found := list(filter(test, sources)))), [])


def sources_named_in(query: str, sources: Collection[Source]) -> tuple[list[Source], str]:
    """Find the sources whose file's name begins with a word of the query, and give the query without those names.

    The query may write that word as two or three, as in "Best Buy" for BESTBUY_2023.pdf. A word that begins most of
    the files' names tells none apart.
    """
    by_name: dict[str, list[Source]] = {}
    for source in sources:
        name = re.split(r"[\W_]", _parts(source.path)[-1].casefold())[0]
        if len(name) > 1 and not name.isdigit() and not is_stop_word(name):
            by_name.setdefault(name, []).append(source)
    said = re.findall(r"[^\W_]+", query.casefold())
    taken: set[int] = set()
    named: dict[str, Source] = {}
    for start, length in product(range(len(said)), (1, 2, 3)):
        found = by_name.get("".join(said[start : start + length]), [])
        if 0 < len(found) <= len(sources) / 2:
            named |= {source.name: source for source in found}
            taken.update(range(start, start + length))
    return list(named.values()), " ".join(word for position, word in enumerate(said) if position not in taken)


def _plain(path: str) -> str:
    """Put a path in lower case, with a slash before each part."""
    parts = _parts(unicodedata.normalize("NFC", path).casefold().strip(" \"'`"))
    return "/" + "/".join(part for part in parts if part not in ("", "."))


def _numbers(path: str, shortest: int) -> Iterator[int]:
    for attempt in count():
        digits = min(shortest + attempt, 12)
        if digits != _WEB_DIGITS:
            least = 10 ** (digits - 1)
            hashed = hashlib.blake2b(f"{attempt} {path}".encode(), digest_size=8).digest()
            yield least + int.from_bytes(hashed) % (9 * least)


def _parts(path: str) -> list[str]:
    return re.split(r"[/\\]", path)
