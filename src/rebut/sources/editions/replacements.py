"""Which sources take the place of others: because the user says so, or because a source itself plainly does."""

from collections.abc import Mapping, Sequence

from rebut.case.entries import Entry, Kept, Replaced, Replacement
from rebut.case.sources import CaseSources, named_by
from rebut.errors import InputError, nearest
from rebut.remedies import Message, Remedy
from rebut.sources.corpus import Corpus
from rebut.sources.editions.statements import stated_replacements
from rebut.sources.identity import sources_called
from rebut.text import one_line, shorten

Told = str | Sequence[str] | Mapping[str, str]  # NEW=OLD, several of those, or a mapping from new to old.
NONE = "none"  # Alone, it disregards what sources state of each other. As none=OLD, it keeps that source.


def settle(corpus: Corpus | None, known: CaseSources, told: Told | None) -> list[Entry]:
    """Return the entries for what the user says of replacements, and then for what the sources themselves say."""
    pairs = [told] if isinstance(told, str) else list(told or [])
    if isinstance(told, Mapping):
        pairs = [f"{new}={old}" for new, old in told.items()]
    entries: list[Entry] = []
    settled, kept = dict(known.replaced), set(known.kept)
    for pair in pairs:
        said = _understood(pair, corpus)
        entries.append(said)
        if isinstance(said, Kept):
            kept.add(said.source)
            settled.pop(said.source or "", None)
            continue
        if _circular(said, settled):
            if said.old == said.new or settled[said.new] in entries:
                raise InputError(f"--replaces '{pair}' would have a source replace itself. Write each pair as NEW=OLD.")
            entries.insert(-1, Kept(source=said.new))  # The user reverses an earlier replacement.
            del settled[said.new]
        settled[said.old] = said

    if corpus is None or None in kept:
        return entries
    for stated in stated_replacements(corpus):
        if stated.old in kept or stated.old in settled or _circular(stated, settled):
            continue
        if isinstance(stated, Replaced):
            settled[stated.old] = stated
            entries.append(stated)
        elif stated.old not in known.proposed:
            entries.append(stated)
    return entries


def open_questions(known: CaseSources) -> list[str]:
    """Ask the user about each replacement that waits for their word."""
    return [_as_question(proposal, known) for proposal in known.proposed.values()]


def _as_question(proposal: Replacement, sources: CaseSources) -> str:
    old, new = sources.path_of(proposal.old), sources.path_of(proposal.new)
    why = (
        f"A source says: “{shorten(one_line(proposal.evidence.quote), 200)}”"
        if proposal.evidence
        else "They share a name."
    )
    return Message(f"Does {new} replace {old}? {why} Both stand until you say. ", Remedy.CONFIRM_REPLACEMENT)


def _understood(pair: str, corpus: Corpus | None) -> Replaced | Kept:
    if pair.strip().lower() == NONE:
        return Kept()
    if corpus is None:
        raise InputError("--replaces names documents, and there are none. Add --docs.")
    new, _, old = pair.partition("=")
    if new.strip().lower() == NONE and old.strip():
        return Kept(source=one_source(old.strip(), corpus))
    return _parsed(pair, corpus)


def _circular(added: Replacement, settled: Mapping[str, Replacement]) -> bool:
    latest = added.new
    while latest != added.old and latest in settled:
        latest = settled[latest].new
    return latest == added.old


def _parsed(pair: str, corpus: Corpus) -> Replaced:
    """Parse NEW=OLD. A name may have = in it, as web addresses do, so each = is tried."""
    sources = corpus.sources.values()
    splits = [
        (pair[:index].strip(), pair[index + 1 :].strip()) for index, character in enumerate(pair) if character == "="
    ]
    if not (splits := [names for names in splits[:20] if all(names)]):
        raise InputError(f"--replaces '{pair}' is not NEW=OLD. Name the new source, then = and the one it replaces.")
    new, old = max(splits, key=lambda names: sum(bool(sources_called(name, sources)) for name in names))
    return Replaced(new=one_source(new, corpus), old=one_source(old, corpus))


def one_source(name: str, corpus: Corpus) -> str:
    """Return the full name of the source, or of the file of several sources, that a person means."""
    found = sources_called(name, corpus.sources.values())
    if not found and len(files := named_by(name, {source.file for source in corpus.sources.values()})) == 1:
        return files[0]
    if len(found) > 1:
        paths = ", ".join(source.path for source in found[:3])
        raise InputError(f"'{name}' fits {len(found):,} sources: {paths}. Give more of its path.")
    if not found:
        paths = nearest(name, [source.path for source in corpus.sources.values()][:200])
        raise InputError(f"'{name}' is none of the sources that were read. {paths}")
    return found[0].name
