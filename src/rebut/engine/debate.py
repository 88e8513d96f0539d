"""What a protocol is handed: seats, sources and the web, on top of the record that they all write to."""

from collections.abc import Awaitable, Callable, Sequence
from functools import cached_property
from typing import Any

from rebut.case.case import Case
from rebut.case.entries import Entry, Replaced, Struck
from rebut.engine.approval import Supervisor
from rebut.engine.blinding import blinder
from rebut.engine.inheritance import inheritance_in
from rebut.engine.pool import Pool
from rebut.engine.recorder import Recorder
from rebut.engine.seat import Seat
from rebut.engine.spec import Spec
from rebut.engine.templates import Prompt
from rebut.engine.web import Web
from rebut.record import shelf
from rebut.record.documents import WEB, SourceFile
from rebut.record.events import Listener
from rebut.record.journal import Journal, Step
from rebut.record.results import Result
from rebut.sources.corpus import Corpus


class Debate(Recorder):
    def __init__(
        self,
        spec: Spec,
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
        self.inheritance = inheritance_in(journal.steps)
        self.sourced = bool(corpus or spec.web or self.inherited_pages)
        for event in self.inheritance.events:
            journal.add_event(event)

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
        """A seat with an empty history. With a `rival` role, it gets no more context than that role's model has.

        `shared` is a long text that several calls begin with. Providers cache it, so it is cut last of all.
        """
        role = role or name
        window = min(self.card(each).context_window for each in (role, rival or role))
        return Seat(self, name, role, rules, temperature, window, shared)

    def usable_tokens(self, role: str) -> int:
        """How much prompt the role's model takes. If its server has shown that to be less, the run remembers it."""
        card, key = self.card(role), f"context/{role}/{self.phase_name}"
        if key not in self._journal.steps and (shown := self.line.pool.habits[card.name].window):
            self._journal.add_steps([Step(key, "context", "", min(shown, card.context_window))])
        return card.usable_within(self._journal.steps[key].value) if key in self._journal.steps else card.usable_tokens

    @cached_property
    def case(self) -> Case:
        """It begins with what the run inherited, and is stored as it grows."""
        case = Case(self.inheritance.case, self._keep)
        replaced = [each for each in self.spec.replaced if case.replaced.get(each.old) != each.new]
        case.enter(*(Replaced(old=each.old, new=each.new) for each in replaced))
        if self.spec.struck.named and not case.all(Struck):  # The first release kept a strike in the spec alone.
            case.enter(self.spec.struck)
        return case

    @cached_property
    def inherited_pages(self) -> list[SourceFile]:
        """Web pages that an earlier run found, which inherited claims may quote."""
        files = shelf.pinned_files(self._journal.store, self._journal.run_id) if self.inheritance.case else []
        return [each for each in files if each.digest.endswith(WEB)]

    @cached_property
    def blind(self) -> Callable[[str], str]:
        """Removes model names from text that a judge will read."""
        return blinder(self.spec.cast.values(), f"{self.spec.question} {self.spec.context}")

    @cached_property
    def web(self) -> Web | None:
        return Web(self, self.spec.web) if self.spec.web else None

    def _keep(self, start: int, entries: Sequence[Entry]) -> None:
        self._journal.add_entries(start, [each.model_dump(mode="json") for each in entries])
