"""How capable seats read the user's documents: all of them if they fit, and otherwise by inventory and search."""

from collections.abc import Collection, Iterable, Sequence
from typing import TypeVar

from pydantic import Field

from rebut.case.entries import News
from rebut.clerk.search.source_search import Dossier, SourceSearch
from rebut.engine.debate import Debate
from rebut.engine.replies import Reply
from rebut.engine.seat import Seat
from rebut.engine.spec import Spec
from rebut.engine.templates import Prompt, Prompts
from rebut.sources.corpus import Passage
from rebut.text import estimate_tokens, overlap, shorten

T = TypeVar("T")
prompts = Prompts("rebut.clerk")

QUERIES = 4
FILES = 4
SHORT_FILES = 8_000  # Tokens of short files, in all, that every seat is given unasked.
OPENED = 12_000  # Tokens, in all, of the files that a seat opens at once.
_DEBATE = 4_000  # Tokens. The least that is kept for instructions and claims.
_SHORT_FILE = 600
_MOST_NEW = 12  # Files that are opened for a seat unasked.
_FOR_NEWS = 16  # Passages.
_LISTED = 400  # Sources in an inventory.


class Lookup(Reply):
    queries: list[str]
    files: list[str] = Field(default=[], description="Paths from the inventory, to be opened.")


def _room(spec: Spec, capacities: Iterable[int], reading: int) -> int:
    """Return the tokens of documents that models of these capacities can all take, beside the debate itself."""
    usable = min(capacities, default=0) - estimate_tokens(spec.context)
    return max(0, min(reading, usable - min(max(usable // 4, _DEBATE), 24_000)))


def shared_tokens(spec: Spec, roles: Collection[str], reading: int, source_tokens: int) -> tuple[int, bool]:
    """Estimate the tokens of the shared text, and say whether it leaves nothing to search for."""
    fits = _room(spec, (spec.card(role).usable_tokens for role in roles), reading)
    shown = source_tokens * 9 // 8  # Each sentence has an id.
    return (shown, True) if shown <= fits and not spec.web else (min(SHORT_FILES, fits // 3), False)


class SharedPrefix:
    """The documents that every seat reads first. `shared` is the same for all, so that a provider caches it."""

    def __init__(self, debate: Debate, library: SourceSearch | None, roles: Collection[str], reading: int) -> None:
        self._debate, self._library = debate, library
        self._room = _room(debate.spec, map(debate.usable_tokens, roles), reading)
        self._inventory = library.inventory() if library and roles else []
        self.whole = sum(listing.tokens for listing in self._inventory) <= self._room
        self.needs_search = library is not None and (not self.whole or debate.web is not None)
        self._passages = self._given() if self._inventory else []
        listed = [] if self.whole else self._inventory[: min(_LISTED, max(20, self._room // 100))]
        values = {"passages": self._passages, "inventory": listed, "unlisted": len(self._inventory) - len(listed)}
        self.shared = prompts("folder", whole=self.whole, **values) if self._inventory else None

    def dossier(self) -> Dossier:
        """Return the dossier of a seat that has read `shared`."""
        dossier = Dossier()
        dossier.add(self._passages)
        return dossier

    def unread(self, dossier: Dossier) -> list[str]:
        """List the paths of the documents of which a seat has seen nothing."""
        seen = {sentence.source for sentence in dossier.sentences.values()}
        return [] if self.whole else [listing.path for listing in self._inventory if listing.source not in seen]

    async def look_up(
        self, seat: Seat, prompt: Prompt, dossier: Dossier, limit: int, also: Sequence[str] = ()
    ) -> tuple[Lookup, list[Passage]]:
        """Let a seat search and open files. Returns what it asked for, and the passages that are new to it."""
        assert self._library
        asked = await seat.ask(prompt, Lookup, tokens=400)
        asked.queries, asked.files = asked.queries[:QUERIES], [] if self.whole else asked.files[:FILES]
        queries = [*asked.queries, *also]
        opened = self.open(asked.files, " ".join(queries))
        return asked, dossier.add(opened) + dossier.add(await self._library.search(queries, limit) if queries else [])

    async def glance(self, topic: str, limit: int) -> list[Passage]:
        """Find the passages nearest to a topic, less those in `shared`."""
        return self.dossier().add(await self._library.search([topic], limit)) if self._library else []

    async def additions(self, news: News, dossier: Dossier) -> list[Passage]:
        """Find the passages that a person's news is about and that a seat has not seen."""
        if not (self._library and self.needs_search):
            return []
        said = [
            *news.questions,
            *(objection.reason for objection in news.objections),
            *news.requirements,
            *news.options,
        ]
        opened = self.open(news.sources[:_MOST_NEW], " ".join([self._debate.spec.question, *said]))
        return dossier.add(opened) + dossier.add(await self._library.search(said, _FOR_NEWS) if said else [])

    def open(self, names: Sequence[str], topic: str) -> list[Passage]:
        """Open files by name. Of a file that is too long, keep the passages nearest to the topic."""
        assert self._library
        opened: list[Passage] = []
        for name in names:
            if not (passages := self._library.open(name)):
                self._debate.notice(f"A model asked to open {shorten(name, 80)}, and there is no such document.")
            nearest = sorted(passages, key=lambda passage: -overlap(passage.text, topic))
            allowance = min(OPENED, max(self._room // 3, 2_000)) // len(names)
            kept = {
                passage.number
                for passage in _within(allowance, ((passage, estimate_tokens(passage.text)) for passage in nearest))
            }
            opened += [passage for passage in passages if passage.number in kept]
        return opened

    def _given(self) -> list[Passage]:
        assert self._library
        if self.whole:
            return self._library.everything()
        short = sorted(
            (listing for listing in self._inventory if listing.tokens <= _SHORT_FILE),
            key=lambda listing: listing.tokens,
        )
        chosen = _within(min(SHORT_FILES, self._room // 3), ((listing.source, listing.tokens) for listing in short))
        return [passage for source in sorted(chosen) for passage in self._library.open(source)]


def _within(allowance: int, sized: Iterable[tuple[T, int]]) -> list[T]:
    """Take items until the token allowance runs out."""
    kept = []
    for item, tokens in sized:
        if (allowance := allowance - tokens) < 0:
            break
        kept.append(item)
    return kept
