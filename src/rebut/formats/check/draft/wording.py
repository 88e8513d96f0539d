"""Comparing a statement's words with those of its sources: its quotations, and whether it says anything more."""

import re
from collections.abc import Sequence

from rebut.case.claims import Evidence
from rebut.clerk.checks.quotes import is_faithful, quotations
from rebut.clerk.meaning.notes import plain
from rebut.formats.check.draft.nearness import ROW_NAMED, Entry, Finder, Near, stem, stems, subject_of
from rebut.formats.check.draft.statements import Statement
from rebut.text import NEGATIONS, words

_ASIDE = re.compile(r"\([^()]*\)")
_OF_SUMS = frozenset(stems("between percentage total change difference average"))
_ARTICLES = ("the", "a", "an")
_CONDITIONS = frozenset(["if", "unless", "whether", "provided"])
_MOST_OTHER_WORDS = 3  # Around a row's figure or a quotation, such as "amounted" or "wrote".
_MOST_PLACES = 20
_NEGATION_REACH = 6  # Words before the repeated part.
# A figure alone proves no direction or rank. These words only keep code from confirming a statement.
_COMPARES = re.compile(
    r"(?:r[io]s[ei]|f[ae]ll|gr[eo]w|(?:in|de)cr|declin|drop|high|low|larg|small|cheap|los[st]|gain|profit|doubl|halv)\w*"
    r"|up|down|more|less|most|least|only|above|below"
)


def find_quotation(quotation: str, finder: Finder) -> list[Evidence] | None:
    """Find the sentences that hold a quotation. Return no sentence for a file's title, and None if it is nowhere."""
    corpus, reach = finder.corpus, 2 * len(quotation) + 200
    places = [(entry.evidence.source, entry.evidence.start) for entry in finder.search(quotation)]
    opening = re.compile(r"\W+".join(map(re.escape, re.findall(r"\w+", quotation)[:5])), re.IGNORECASE)
    said = set(words(quotation))
    exact = [
        (name, match.start())
        for name, document in corpus.documents.items()
        for match in opening.finditer(document.text)
    ]
    exact.sort(key=lambda place: place[0] in corpus.successors)
    for name, at in [*exact[:_MOST_PLACES], *places]:
        source, first = corpus.sources[name], max(0, at - 40)
        excerpt = source.document.text[first : at + reach]
        if 2 * len(said - set(words(excerpt))) > len(said):
            continue
        if is_faithful(quotation, excerpt) or is_faithful(quotation, plain(excerpt)):
            spans = enumerate(corpus.spans(source))
            return [corpus.sentence(source, n) for n, (start, end) in spans if end > at and start < at + len(quotation)]
    titles = (f"{source.path} | {source.document.title}" for source in corpus.sources.values())
    return [] if any(is_faithful(quotation, title) for title in titles) else None


def repeats(statement: Statement, entry: Entry) -> bool:
    """Say whether a statement is an unbroken part of a sentence, which no negation or condition governs."""
    said, sentence = _bare(statement.wording), plain(entry.evidence.quote)
    for given in (_bare(sentence), _bare(_ASIDE.sub("", sentence))):
        for start in range(len(given) - len(said) + 1):
            if given[start : start + len(said)] == said:
                rest = {*given[:start], *given[start + len(said) :]}
                return not (_negations(given[max(0, start - _NEGATION_REACH) : start]) or rest & _CONDITIONS)
    return False


def _bare(text: str) -> list[str]:
    return [word for word in words(text) if word not in _ARTICLES]


def is_verbatim(statement: Statement, entry: Entry) -> bool:
    return words(statement.text) == words(plain(entry.evidence.quote))


def only_reads_rows(statement: Statement, rows: Sequence[Near]) -> bool:
    """Say whether a statement names these rows, and says nothing beyond their figures."""
    if not all(row.entry.is_row and row.label_share >= ROW_NAMED for row in rows):
        return False
    known = {word for row in rows for word in row.entry.own | row.entry.around}
    texts = " ".join(row.entry.evidence.quote for row in rows)
    return not _lack_a_name(rows) and _adds_nothing(statement.wording, set(subject_of(statement)) - known, texts)


def only_quotes(statement: Statement, evidence: Sequence[Evidence], finder: Finder) -> bool:
    """Say whether a statement is its quotations, with a few words that say where they are from."""
    frame = statement.text
    for quotation in quotations(frame):
        frame = frame.replace(quotation, "")
    sources = {sentence.source: finder.corpus.sources[sentence.source] for sentence in evidence}
    texts = [f"{source.path} {source.document.title} {source.document.text[:1_000]}" for source in sources.values()]
    quoted = " ".join(sentence.quote for sentence in evidence)
    other_words = set(stems(frame)) - set(stems(" ".join([*texts, quoted])))
    return other_words.isdisjoint(finder.names_in(frame)) and _adds_nothing(frame, other_words, quoted)


def only_works_out(statement: Statement, sources: Sequence[Near]) -> bool:
    """Say whether a statement has no name, negation or comparison that the entries behind its sum lack."""
    other_words = set(subject_of(statement)).difference(*(found.entry.own | found.entry.around for found in sources))
    return not _lack_a_name(sources) and _adds_nothing(statement.wording, other_words - _OF_SUMS, "")


def _lack_a_name(sources: Sequence[Near]) -> bool:
    return not sources or bool(frozenset.intersection(*(found.other_names for found in sources)))


def _adds_nothing(text: str, other_words: set[str], source_text: str) -> bool:
    """Say whether the stems that a text adds to its source are few, and neither compare nor deny."""
    said = words(text)
    compares = any(_COMPARES.fullmatch(word) for word in said if stem(word) in other_words)
    denies = _negations(said) > _negations(words(source_text))
    return len(other_words) <= _MOST_OTHER_WORDS and not (compares or denies)


def _negations(said: Sequence[str]) -> int:
    return sum(word in NEGATIONS for word in said)
