"""What a protocol is handed: seats, sources and the web, on top of the record that they all write to."""

from collections.abc import Awaitable, Callable, Iterator
from functools import cached_property
from typing import Any

from rebut.case.admissible import Admissible
from rebut.case.case import Case
from rebut.case.entries import Framed
from rebut.case.traces import Traces
from rebut.engine.approval import Supervisor
from rebut.engine.blinding import blinder
from rebut.engine.pool import Pool
from rebut.engine.recorder import Recorder
from rebut.engine.seat import Seat
from rebut.engine.spec import Spec
from rebut.engine.templates import Prompt
from rebut.engine.web import Web
from rebut.record.documents import SourceFile
from rebut.record.events import Listener
from rebut.record.files import load_files
from rebut.record.journal import Journal, Step
from rebut.record.results import Result
from rebut.record.store import Store
from rebut.sources.corpus import Corpus


class Debate(Recorder):
    def __init__(
        self,
        spec: Spec,
        case: Case,
        corpus: Corpus | None,
        journal: Journal,
        pool: Pool,
        *,
        listener: Listener,
        supervisor: Supervisor,
        delegate: Callable[[str, dict[str, Any]], Awaitable[Result]],
        stream: bool = False,
        redo_changed: bool = False,
    ) -> None:
        super().__init__(spec, journal, pool, listener, stream, redo_changed)
        self.corpus = corpus
        self.supervisor = supervisor
        self.delegate = delegate  # Runs a format, by name and options, on this run's question, sources and budget.
        self.case = Case(case.commits, journal.add_entries)  # It is stored as it grows.
        self.sourced = bool(corpus or spec.web)

    def seat(
        self,
        name: str,
        rules: Prompt,
        *,
        role: str = "",
        temperature: float = 0,
        rival: str = "",
        shared: Prompt | None = None,
    ) -> Seat:
        """Create a seat with an empty history. With a `rival` role, its context is no larger than the rival's.

        `shared` is a long text that several calls begin with. Providers cache it, so it is cut last of all.
        """
        role = role or name
        window = min(self.card(player).context_window for player in (role, rival or role))
        return Seat(self, name, role, rules, temperature, window, shared)

    def usable_tokens(self, role: str) -> int:
        """Return how many prompt tokens the role's model takes, recording any lower limit that its server has shown."""
        card, key = self.card(role), f"context/{role}/{self.phase_name}"
        if key not in self._journal.steps and (shown := self.gateway.pool.learned_limits[card.name].window):
            self._journal.add_steps([Step(key, "context", "", min(shown, card.context_window))])
        return card.usable_within(self._journal.steps[key].value) if key in self._journal.steps else card.usable_tokens

    @cached_property
    def admissible(self) -> Admissible:
        """Select the earlier work in the case that a seat may be shown."""
        gone = [document.text for file in self.earlier_versions for document in file.documents]
        gone += [document.text for document in self.corpus.withheld] if self.corpus else []
        stale = [claim.calculation for claim in self.case.claims if claim.stale and claim.calculation]
        gone += [figure for calculation in stale for figure in calculation.spellings]
        current = [document.text for document in self.corpus.documents.values()] if self.corpus else []
        current += [claim.text for claim in self.case.claims if claim.is_established]
        current += [text for framed in self.case.all(Framed) for text in framed.vouched]
        return Admissible(self.case, Traces(gone, [*current, self.spec.question, self.spec.context]))

    @cached_property
    def earlier_versions(self) -> list[SourceFile]:
        """Load the text that the case's files had before they were edited."""
        return load_files(self.store, self.case.sources.earlier_versions)

    @property
    def store(self) -> Store:
        return self._journal.store

    @cached_property
    def blind(self) -> Callable[[str], str]:
        """Return a function that removes a speaker's naming of itself from text that a judge will read."""
        return blinder(self.spec.cast.values(), self._subject)

    def _subject(self) -> Iterator[str]:
        """Yield the texts that are being debated. The claims' quotations stand in for web pages."""
        yield from (self.spec.question, self.spec.context)
        if self.corpus:
            yield from (document.text for document in self.corpus.documents.values())
        yield from (evidence.quote for claim in self.case.claims for evidence in claim.evidence)

    @cached_property
    def web(self) -> Web | None:
        return Web(self, self.case, self.spec.web) if self.spec.web else None
