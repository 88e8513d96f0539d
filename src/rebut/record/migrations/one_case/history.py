"""Turning a family of old runs into the states of one case, each with only the entries and events that it added."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from rebut.record.migrations.one_case import links
from rebut.record.migrations.one_case.entries import Inquiry
from rebut.record.migrations.one_case.lifting import lifted_case, solo_or_panel_judgement
from rebut.record.migrations.one_case.links import ASIDES, CONTINUATIONS
from rebut.record.migrations.one_case.old_runs import Json, OldRun, digest
from rebut.record.migrations.one_case.reports import panel_reports, report, research_reports
from rebut.record.migrations.one_case.sources import Quotations, source_changes

_NO_ANSWER = ("plan", "check", "match")  # Formats that settle no question of a case.
_BLOCK_DEFAULTS: dict[str, Json] = {
    "heading": {"appendix": False},
    "text": {"evidence": []},
    "table": {"evidence": None, "plot": None, "scatter": None, "shades": None},
}


@dataclass
class State:
    """A run's place in its case, with what it added."""

    run: OldRun
    link: str
    inquiry: Inquiry
    base: "State | None" = None
    base_length: int | None = None
    forks: str | None = None
    given: int = 0
    entries: list[Json] = field(default_factory=list)
    events: list[Json] = field(default_factory=list)
    what_if: bool = False

    @property
    def line(self) -> list["State"]:
        """Return the states that lead to this one, from the first to itself."""
        line = [self]
        while base := line[-1].base:
            line.append(base)
        return line[::-1]

    @property
    def adds(self) -> bool:
        """Tell whether earlier states lack evidence that this one has."""
        is_rejudging = self.link == "rejudge" and not self.forks
        return self.run.status in ("complete", "deleted") and self.link not in ASIDES and not is_rejudging


class History:
    """The states of one case, by run. `quotations_of` gives what brings a run's quotations up to date."""

    def __init__(self, family: Sequence[OldRun], quotations_of: Callable[[OldRun], Quotations]) -> None:
        self.states: dict[str, State] = {}
        self._runs = {run.id: run for run in family}
        self._quotations_of = quotations_of
        for run in family:
            run.entries = run.entries or (run.inheritance or {}).get("case") or lifted_case(run)
            self._add(run)
        self.latest = self._choose_latest()

    def _add(self, run: OldRun) -> None:
        state = self.states[run.id] = self._placed(run)
        copied, given, made = links.split_case(run)
        if state.link in CONTINUATIONS:  # A strike that was deleted made no call, and so shows only in this copy.
            given = [*[entry for entry in copied if entry["type"] == "struck"][-1:], *given]
        if state.link == "contest" and not given and (parent := self.states.get(run.parent or "")):
            given = [entry for entry in parent.run.entries if entry["type"] == "framed"][-1:]
        self._enter(state, given, made)
        state.events = self._own_events(state)

    def _placed(self, run: OldRun) -> State:
        """Work out which state a run started from, and which inquiry it belongs to."""
        link, parent = links.link_of(run), self.states.get(run.parent or "")
        if whole := self.states.get(run.study or ""):  # The debate of a split panel.
            length = sum(not entry.get("name", "").startswith("escalation") for entry in whole.entries)
            return State(run, "from", _new_inquiry(run), base=whole, base_length=length)

        forks = None
        if parent and not run.deleted_parent and links.is_fork(run, parent.run):
            base, forks = parent.base, parent.run.id
        elif link == "new" or link == "contest" or links.is_replay(run):
            base = None
        elif parent is None or run.deleted_parent:
            base = self._gap_before(run, parent)
        else:
            base = parent

        about = parent if link == "contest" else base
        begins_inquiry = link in ("new", "from") or links.is_replay(run)
        inquiry = about.inquiry.carried_on() if about and not begins_inquiry else _new_inquiry(run)
        is_unfinished = base is not None and base.run.status in ("running", "stopped")
        return State(run, link, inquiry, base, len(base.entries) if base and is_unfinished else None, forks)

    def _gap_before(self, heir: OldRun, parent: State | None) -> State:
        """Return the state of the deleted run that `heir` followed. Other heirs that copied the same share it."""
        run_id = heir.deleted_parent or heir.parent or digest(heir.id, "parent")[:12]
        run = links.deleted_run(run_id, heir, parent.run if parent else None)
        if known := self.states.get(run_id):
            if links.link_of(heir) in ("from", "ask") or links.follows_on(run, known.run):
                return known
            run.id = digest(heir.id, "parent")[:12]

        if parent and links.follows_on(run, parent.run):
            gap = State(run, "reopen", parent.inquiry.carried_on(), parent)
            made = run.entries[len(parent.run.entries) :]
        elif parent:
            gap = State(run, "from", _new_inquiry(run), parent)
            made = [entry for entry in run.entries if not entry.get("recalled")]
        else:
            gap, made = State(run, "new", _new_inquiry(run)), run.entries
        self.states[run.id] = gap
        self._enter(gap, [], made)
        return gap

    def _enter(self, state: State, given: Sequence[Json], made: Sequence[Json]) -> None:
        """Fill in a state's entries. Resuming starts from the `given` ones, and enters the others again."""
        run, base, inquiry = state.run, state.base, state.inquiry
        updated = self._quotations_of(run).updated
        earlier = base.inquiry if base and state.link == "from" else None
        sources, pages = source_changes(run, base.run if base else None)
        start = [*updated(sources), *inquiry.converted(updated(list(given)), run, earlier)]
        own = inquiry.converted(updated(list(made)), run, earlier)

        if run.format == "panel":
            own += updated(panel_reports(run.outcome))
        if judgement := solo_or_panel_judgement(run):
            own += inquiry.converted([judgement], run)
        if run.format == "panel" and (escalation := run.outcome.get("escalation")):
            own += [report("escalation", escalation), report("escalation_memo", self._memo_of(escalation["id"]))]
        if run.format == "research" and state.link in ("new", "from"):
            own += updated(research_reports(run.outcome))
        if run.format == "research" and state.link != "strike" and run.outcome.get("verdict"):
            own.append(report("verdict", run.outcome["verdict"]))
        state.given, state.entries = len(start), [*start, *pages, *own]

    def _memo_of(self, run_id: str) -> list[Json]:
        return list(self._runs[run_id].outcome["memo"]) if run_id in self._runs else []

    def _own_events(self, state: State) -> list[Json]:
        """Return a run's events without the turns that it copied from runs that are still stored."""
        updated = self._quotations_of(state.run).updated
        events = [event | {"body": _with_block_defaults(updated(event["body"]))} for event in state.run.events]
        if state.link not in CONTINUATIONS:
            return events
        earlier = (before for before in state.line[:-1] if before.inquiry.id == state.inquiry.id)
        copied = {digest(event["body"]) for before in earlier for event in before.events}
        phases = [position for position, event in enumerate(events) if event["body"]["type"] == "phase"]
        # In the first release a rejudging played the whole debate again, and only its last phase was new.
        was_played_again = state.link == "rejudge" and state.run.inheritance is None and phases
        first_new = phases[-1] if was_played_again else len(events)
        return [
            event
            for position, event in enumerate(events)
            if position >= first_new or event["body"]["type"] == "notice" or digest(event["body"]) not in copied
        ]

    def _choose_latest(self) -> str | None:
        """Go on from the branch with the most work in it or, among equals, the newest. The others are what-ifs."""
        finished = [
            state for state in self.states.values() if state.run.status == "complete" and state.link not in ASIDES
        ]
        if not finished:
            return None
        latest = max(finished, key=_precedence)
        main_line = {state.run.id: state for state in latest.line}
        for state in self.states.values():
            if state.run.id in main_line:
                continue
            if state.link in ASIDES or state.run.status in ("running", "stopped"):
                state.what_if = bool(state.base and state.base.what_if)
            else:
                included = {name for before in state.line for name in (before.run.id, before.forks)}
                state.what_if = any(main.adds and name not in included for name, main in main_line.items())
        return latest.run.id


def _precedence(state: State) -> tuple[int, float, float]:
    """Rank a branch by its work on the case's questions. A plan from an older run must not outrank a later strike."""
    work = [before for before in state.line if before.run.format not in _NO_ANSWER]
    last_worked_on = work[-1].run.created_at if work else 0
    return sum(before.adds for before in work), last_worked_on, state.run.created_at


def _with_block_defaults(event: Json) -> Json:
    """Add the fields that the first release's blocks lacked, so that a turn equals its later copies."""
    if event["type"] != "turn":
        return event
    return event | {"blocks": [_BLOCK_DEFAULTS.get(block["type"], {}) | block for block in event["blocks"]]}


def _new_inquiry(run: OldRun) -> Inquiry:
    return Inquiry(digest(run.id, "inquiry")[:12])
