"""Which source a phrase such as "our report of 11 September" points to. In any doubt it points to none."""

import re
from functools import cached_property
from pathlib import PurePosixPath

from rebut.case.copies import copy_groups
from rebut.sources.editions.dates import Date, dates_in
from rebut.sources.identity import Source
from rebut.text import overlap, words

_VERSIONS = "version|edition|revision|draft|issue"
KINDS = (
    f"(?:{_VERSIONS}|document|report|survey|assessment|study|review|audit|analysis|evaluation|paper|memo|memorandum|"
    "note|notice|letter|e-?mail|message|policy|procedure|manual|handbook|guide|guidance|guideline|standard|"
    "specification|agreement|contract|lease|licen[cs]e|offer|proposal|quote|quotation|estimate|tender|invoice|"
    "statement|forecast|budget|plan|list|sheet|deck|presentation|certificate|bulletin|circular|update|correction|"
    "erratum|file|one)"
)
MENTION = re.compile(r"super[sc]ede|replace(?:[sd]|ment for)|correct(?:s|ion of|ion to|ed \w+ of)|obsoletes")

_HEAD = 400  # Characters in which a source gives its own title, date and code.
_STAMP = 4  # Words in a line that is a stamp, even with a full stop.
_SAMPLE = 10_000
_ALIKE = 0.4  # The share of words in common at which two texts may be editions of one document.
_MOST_COPIES = 5
_KIND = re.compile(KINDS, re.IGNORECASE)
_ARTICLES = re.compile(r"^\W*(?:(?:the|our|my) )*", re.IGNORECASE)
_ASIDE = re.compile(r";|,? (?:which|whose|that|because|so|but|with)\b|, and\b| [–—] ", re.IGNORECASE)
_DOCUMENT = re.compile(rf"(?:(?!(?:of|in|to|from) )[\w'’./-]+,? ){{0,6}}(?P<kind>{KINDS})s?(?![\w'’-])", re.IGNORECASE)
_PART = re.compile(
    r"\b(?:clause|section|paragraph|page|table|figure|chart|schedule|annex|appendix|part|item|line|row|sentence|"
    r"error|mistake|typo|misprint|number|total|date|name|wording)s?\b"
    rf"|{KINDS}(?:['’]s| (?:given |made )?in (?:the|our))",
    re.IGNORECASE,
)
_EARLIER = re.compile(rf"\b(?:previous|earlier|prior|last|first|original) (?:{_VERSIONS})s?\b", re.IGNORECASE)
_EDITION = re.compile(r"\b(?:corrected|revised|updated|edition|revision|version|issue)\b", re.IGNORECASE)
_CODE = re.compile(r"\b[A-Z]{1,6}(?:[-/]?| (?!(?:19|20)\d\d\b))\d{2,}(?:[-/]\w+)*")
_VERSION = re.compile(r"(?<![^\W_])(?:v|version |rev\.? |revision |issue )(\d+(?:\.\d+)*)", re.IGNORECASE)


class Edition:
    """What a source says of itself."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.text = source.document.text

    @cached_property
    def file(self) -> PurePosixPath:
        return PurePosixPath(self.source.path.casefold().replace("#", "/"))

    @cached_property
    def title(self) -> list[str]:
        return words(self.source.document.title or self.text[:_HEAD].strip().partition("\n")[0])

    @cached_property
    def head(self) -> str:
        """Return the source's opening, up to any statement about another source, and its path."""
        statement = MENTION.search(self.text[:_HEAD].lower())
        return f"{self.text[: statement.start() if statement else _HEAD]}\n{self.source.path}"

    @cached_property
    def date(self) -> Date | None:
        """Find the source's date. One at its head goes before the file's own, which may only be when it was saved."""
        found = [*dates_in(self.head), *dates_in(self.source.document.date)]
        return max(found, key=lambda date: bool(date.month), default=None)

    def precedes(self, other: "Edition") -> bool:
        return bool(self.date and other.date and self.date.is_before(other.date))

    def has_name_of(self, other: "Edition") -> bool:
        return self.file.stem == other.file.stem or self.title == other.title

    def is_later_edition_of(self, other: "Edition") -> bool:
        """Tell whether this is the other's text again, no older, and headed alike but for its date and version.

        Anything more in its heading, such as another author or a mark that it is a draft, is for the user to weigh.
        """
        title = _undated(" ".join(self.title))
        if not title or title != _undated(" ".join(other.title)) or self.precedes(other):
            return False
        opening = [set(words(line)) for line in other.text[: 2 * _HEAD].splitlines()]
        is_headed_alike = all(any(known.issuperset(_undated(line)) for known in opening) for line in self._heading)
        return is_headed_alike and overlap(self.text[:_SAMPLE], other.text[:_SAMPLE]) >= _ALIKE

    @cached_property
    def _heading(self) -> list[str]:
        """Return the short lines at the start of a source, other than any statement about another source."""
        lines = self.text[:_HEAD].splitlines()[: -1 if len(self.text) > _HEAD else None]  # The last may be cut.
        return [line for line in lines if _is_heading(line) and not MENTION.search(line.lower())]

    def is_like(self, other: "Edition") -> bool:
        return self.has_name_of(other) or overlap(self.text[:_SAMPLE], other.text[:_SAMPLE]) >= _ALIKE

    def shares_subject_with(self, other: "Edition") -> bool:
        shared = set(words(self.text[:_HEAD])) & set(words(other.text[:_HEAD]))
        return any(len(word) > 4 and not _KIND.match(word) and not any(dates_in(word)) for word in shared)


class Reference:
    """A phrase that names a whole document: by file name, title, code, version or date, or as an earlier edition."""

    def __init__(self, phrase: str, speaker: Edition) -> None:
        self._phrase = _ARTICLES.sub("", _ASIDE.split(phrase)[0])
        self._speaker = speaker
        self._document = _DOCUMENT.match(self._phrase)  # Such as "September report". Else a name must come first.
        self._code = _CODE.search(self._phrase) if self._document else _CODE.match(self._phrase)
        self._version = _VERSION.search(self._phrase)
        self._date = next(dates_in(_CODE.sub("", self._phrase)), None)

    def among(self, sources: list[Edition]) -> list[Edition]:
        if _PART.search(self._phrase):
            return []
        if named := list(filter(self._gives_file_name, sources)):
            return _if_one([source for source in named if str(source.file) in self._phrase.casefold()] or named)
        titled = list(filter(self._gives_title, sources))
        fitting = list(filter(self._fits, titled or sources))
        if titled or self._code:
            return _if_one([source for source in fitting if source.is_like(self._speaker)] or fitting)
        if self._version:
            return _if_one([source for source in fitting if source.is_like(self._speaker)])
        if self._document and self._date:
            alike = [source for source in fitting if source.is_like(self._speaker)]
            return _if_one(alike or list(filter(self._is_of_the_kind, fitting)))
        if self._document and _EARLIER.search(self._phrase):
            earlier = [
                source for source in sources if source.has_name_of(self._speaker) and source.precedes(self._speaker)
            ]
            return earlier if words(self._phrase)[0] in ("all", "any") else _if_one(earlier)
        return []

    def _gives_file_name(self, source: Edition) -> bool:
        if not source.file.suffix or source.file.name not in (phrase := self._phrase.casefold()):
            return False
        start = r"(?<![\w.-])" if self._document else r"^(?:\S*/)?"
        return bool(re.search(rf"{start}{re.escape(source.file.name)}(?!\w)", phrase))

    def _gives_title(self, source: Edition) -> bool:
        said = self._words if self._document else self._words[: len(source.title)]
        return len(source.title) > 1 and _has(said, source.title)

    def _fits(self, source: Edition) -> bool:
        """Say whether a source has the phrase's code, version and date, as far as the phrase gives them."""
        if self._date and not (source.date and self._date.fits(source.date)):
            return False
        if self._version and self._version[1] not in _VERSION.findall(source.head):
            return False
        return not self._code or _has(words(source.head), words(self._code[0]))

    def _is_of_the_kind(self, source: Edition) -> bool:
        assert self._document
        return self._document["kind"].lower() in words(source.head) and source.shares_subject_with(self._speaker)

    @cached_property
    def _words(self) -> list[str]:
        return words(self._phrase)


def _is_heading(line: str) -> bool:
    """Tell whether a line is a title, a byline or a stamp, and not a sentence of the body."""
    ends_in_date = any(dates_in(line[-len("1 May 2026.") :]))
    return line.isupper() or not line.rstrip().endswith(".") or ends_in_date or len(words(line)) <= _STAMP


def _undated(text: str) -> list[str]:
    """Return the words of a heading that do not change from one edition to the next."""
    kept = (word for word in words(_EDITION.sub("", _CODE.sub("", _VERSION.sub("", text)))) if not word[0].isdigit())
    return [word for word in kept if not any(date.month for date in dates_in(f"{word.capitalize()} 2000"))]


def _has(tokens: list[str], part: list[str]) -> bool:
    return f" {' '.join(part)} " in f" {' '.join(tokens)} "


def _if_one(found: list[Edition]) -> list[Edition]:
    """Return the sources if they are one document, perhaps saved more than once, and otherwise none."""
    texts = {edition.source.name: edition.text for edition in found}
    return found if len(found) <= _MOST_COPIES and len(copy_groups(texts)) == 1 else []
