"""A run's transcript: the turns of the runs that it carries on, and then its own."""

from typing import Any

from rebut.case.case import Case
from rebut.record import runs
from rebut.record.blocks import Block, Claims, Quotes
from rebut.record.cases import stored_entries
from rebut.record.events import Notice, StoredEvent, Turn
from rebut.record.history import ASIDES, history_of
from rebut.record.reading import stored_events
from rebut.record.runs import StoredRun
from rebut.record.store import Store


def transcript_of(store: Store, run: StoredRun) -> list[StoredEvent]:
    own = stored_events(store, run.id)
    if run.viewed_at:  # Later runs may have made its own claims stale too.
        case = runs.case_of(store, run)
        own = [_marked(event, case) for event in own]
    return [*earlier_events(store, run), *own]


def earlier_events(store: Store, run: StoredRun) -> list[StoredEvent]:
    """Return the earlier turns of a run's inquiry, with each claim marked as it stands now.

    The notices were about those runs, and stay with them. A deleted run leaves a gap.
    """
    if run.link in ("new", "from", *ASIDES):
        return []
    *earlier, own = history_of(store, run.case).line(run.id)
    case = runs.case_of(store, run)
    found: list[StoredEvent] = []
    for state in earlier:
        if state.inquiry != own.inquiry:
            continue
        found += [_marked(event, case) for event in stored_events(store, state.run_id) if not isinstance(event, Notice)]
    return found


def written_before_strike(store: Store, run: StoredRun) -> list[Any]:
    """Return the JSON of the entries and turns from before a source was last struck or removed."""
    before: list[Any] = []
    since: list[Any] = []
    for state in history_of(store, run.case).line(run.viewed_at or run.id):
        with store.reading() as connection:
            entries = stored_entries(connection, state.run_id).values()
        if any(entry["type"] == "removed" or (entry["type"] == "struck" and entry["sources"]) for entry in entries):
            before, since = before + since, []
        since += entries
        since += [event.model_dump() for event in stored_events(store, state.run_id) if isinstance(event, Turn)]
    return before


def _marked(event: StoredEvent, case: Case) -> StoredEvent:
    if not isinstance(event, Turn):
        return event
    return event.model_copy(update={"blocks": [_marked_block(block, case) for block in event.blocks]})


def _marked_block(block: Block, case: Case) -> Block:
    if isinstance(block, Claims):
        return Claims(claims=[case.mark(claim) for claim in block.claims])
    if isinstance(block, Quotes) and any(map(case.sources.why_stale, block.evidence)):
        return block.model_copy(update={"label": f"{block.label} (no longer evidence)"})
    return block
