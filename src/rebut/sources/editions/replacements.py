"""Which sources take the place of others: because the user says so, or because a source itself plainly does."""

from collections.abc import Iterable, Mapping, Sequence

from rebut.errors import InputError, nearest
from rebut.record.replacements import Replacement
from rebut.sources.corpus import Corpus
from rebut.sources.editions.statements import stated_replacements
from rebut.sources.identity import Source, sources_called

Told = str | Sequence[str] | Mapping[str, str]  # NEW=OLD, several of those, or a mapping from new to old.
NONE = "none"  # In place of a pair, it says that what sources state of each other is to be disregarded.


def settle(corpus: Corpus | None, told: Told | None, earlier: Iterable[Replacement] = ()) -> list[Replacement]:
    """The replacements among these sources, which the corpus then observes. The user's word goes first."""
    pairs = [told] if isinstance(told, str) else list(told or [])
    if isinstance(told, Mapping):
        pairs = [f"{new}={old}" for new, old in told.items()]
    disregard = any(pair.strip().lower() == NONE for pair in pairs)
    pairs = [pair for pair in pairs if pair.strip().lower() != NONE]
    if corpus is None:
        if pairs:
            raise InputError("--replaces names documents, and there are none. Add --docs.")
        return []
    settled: dict[str, Replacement] = {}
    for pair in pairs:
        if _circular(each := _parsed(pair, corpus), settled):
            raise InputError(f"--replaces '{pair}' would have a source replace itself. Write each pair as NEW=OLD.")
        settled[each.old] = each
    for each in [*earlier, *([] if disregard else stated_replacements(corpus))]:
        if not _circular(each, settled):
            settled.setdefault(each.old, each)
    corpus.observe(replaced := list(settled.values()))
    return replaced


def _circular(added: Replacement, settled: Mapping[str, Replacement]) -> bool:
    latest = added.new
    while latest != added.old and latest in settled:
        latest = settled[latest].new
    return latest == added.old


def _parsed(pair: str, corpus: Corpus) -> Replacement:
    """A name may have = in it, as web addresses do, so each = is tried."""
    sources = corpus.sources.values()
    splits = [(pair[:n].strip(), pair[n + 1 :].strip()) for n, character in enumerate(pair) if character == "="]
    if not (splits := [names for names in splits[:20] if all(names)]):
        raise InputError(f"--replaces '{pair}' is not NEW=OLD. Name the new source, then = and the one it replaces.")
    new, old = max(splits, key=lambda names: sum(bool(sources_called(name, sources)) for name in names))
    return Replacement(new=one_source(new, corpus).name, old=one_source(old, corpus).name)


def one_source(name: str, corpus: Corpus) -> Source:
    found = sources_called(name, corpus.sources.values())
    if len(found) > 1:
        paths = ", ".join(each.path for each in found[:3])
        raise InputError(f"'{name}' fits {len(found):,} sources: {paths}. Give more of its path.")
    if not found:
        paths = nearest(name, [each.path for each in corpus.sources.values()][:200])
        raise InputError(f"'{name}' is none of the sources that were read. {paths}")
    return found[0]
