"""How capable seats read the user's documents: all of them if they fit, and otherwise as an inventory."""

from collections.abc import Collection, Iterable

from rebut.clerk.search.source_search import Dossier, SourceSearch
from rebut.engine.debate import Debate
from rebut.engine.spec import Spec
from rebut.engine.templates import Prompts
from rebut.sources.corpus import Passage
from rebut.text import estimate_tokens

prompts = Prompts("rebut.clerk")

SHORT_FILES = 8_000  # Tokens of short files, in all, that every seat is given unasked.
_DEBATE = 4_000  # Tokens. The least that is kept for instructions and claims.
_SHORT_FILE = 600
_LISTED = 400  # Sources in an inventory.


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
        self.library = library
        self.usable_tokens = min(map(debate.usable_tokens, roles), default=0)  # Of the smallest reader's context.
        self._room = _room(debate.spec, [self.usable_tokens], reading)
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

    async def glance(self, topic: str, limit: int) -> list[Passage]:
        """Find the passages nearest to a topic, less those in `shared`."""
        return self.dossier().add(await self.library.search([topic], limit)) if self.library else []

    def _given(self) -> list[Passage]:
        """Return all passages if they fit, and otherwise those of as many short files as fit, shortest first."""
        assert self.library
        if self.whole:
            return self.library.everything()
        room, chosen = min(SHORT_FILES, self._room // 3), []
        for listing in sorted(self._inventory, key=lambda listing: listing.tokens):
            room -= listing.tokens
            if room < 0 or listing.tokens > _SHORT_FILE:
                break
            chosen.append(listing.source)
        return self.library.passages_of(sorted(chosen))
