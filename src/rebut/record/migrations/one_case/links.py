"""How an old run came about, which it stored only in hints, and the deleted runs that later ones still depend on."""

from dataclasses import replace

from rebut.record.migrations.one_case.lifting import is_struck
from rebut.record.migrations.one_case.old_runs import Json, OldRun

ASIDES = ("ask", "contest")
CONTINUATIONS = ("reopen", "strike", "rejudge")  # They carry an inquiry on.
_JUDGED_FROM_THE_CASE = ("decide", "research")  # Any other format was rejudged by playing it again.


def link_of(run: OldRun) -> str:
    """Say how a run came about. A fork came about in the same way as its original."""
    if run.format in ASIDES:
        return run.format
    if run.spec.get("rejudges"):
        return "rejudge"
    if run.spec.get("sequel"):
        return "reopen"
    if is_struck(run):
        return "strike"
    return "new" if run.inheritance is None else "from"


def is_replay(run: OldRun) -> bool:
    """Tell whether it is a rejudging of a format of the user's own, which has all of that format's steps and turns."""
    return link_of(run) == "rejudge" and run.format not in _JUDGED_FROM_THE_CASE


def is_fork(run: OldRun, parent: OldRun) -> bool:
    """Tell whether a run played its parent again. Only a fork or a strike has its parent's inheritance."""
    link = link_of(run)
    if is_replay(run):
        return True
    if link == "strike" or (link, run.format) != (link_of(parent), parent.format):
        return False
    if link == "rejudge" and run.inheritance is None:  # In the first release, which rejudged only finished runs.
        return parent.status != "complete"
    return run.inheritance == parent.inheritance


def split_case(run: OldRun) -> tuple[list[Json], list[Json], list[Json]]:
    """Split a run's entries into those copied from its parent, those that it was given, and those that it made."""
    link, entries = link_of(run), run.entries
    handed = run.inheritance["case"] if run.inheritance else []
    made = entries[len(handed) :]
    if link == "reopen":
        news = max(position for position, entry in enumerate(handed) if entry["type"] == "news")
        return handed[:news], handed[news:], made
    if link == "strike":
        return entries[:-1], entries[-1:], []
    if link == "rejudge" and run.inheritance is None and not is_replay(run):  # The first release played it all again.
        judgements = [entry for entry in entries if entry["type"] == "judgement"]
        return [entry for entry in entries if entry not in judgements], [], judgements
    if link in ("from", "contest") or is_replay(run):
        research = [entry for entry in handed if entry["type"] == "researched"]
        return research, [entry for entry in handed if entry["type"] != "researched"], made
    return handed, [], made


def deleted_run(run_id: str, heir: OldRun, parent: OldRun | None) -> OldRun:
    """Rebuild the deleted run that `heir` followed, as far as that one has a copy of it."""
    link, (copied, given, _) = link_of(heir), split_case(heir)
    if link == "from":  # It was given its sources with its own, and only the research is worth sharing.
        pins, replaced = (parent.pins, parent.spec.get("replaced", [])) if parent else ([], [])
    else:
        news = [source for entry in given if entry["type"] == "news" for source in entry["sources"]]
        new = {source for name in news for source in (name, name.partition("#")[0])}
        pins = [pin for pin in heir.pins if pin["name"] not in new]
        known = {entry["old"] for entry in copied if entry["type"] == "replaced"}
        replaced = [pair for pair in heir.spec.get("replaced", []) if pair["old"] in known]
    outcome = (heir.inheritance or {}).get("outcome") or heir.outcome
    return replace(
        heir,
        id=run_id,
        format=heir.format if link in CONTINUATIONS else "",
        status="deleted",
        created_at=heir.created_at - 0.001,
        spec=heir.spec | {"replaced": replaced},
        outcome=outcome if link in CONTINUATIONS else {},
        pins=pins,
        entries=copied,
        events=[],
        steps={},
    )


def follows_on(run: OldRun, parent: OldRun) -> bool:
    """Tell whether a deleted run carried its parent's question on, as against beginning a new one."""

    def claims(entries: list[Json]) -> list[tuple[str, str]]:
        return [(entry["claim"]["id"], entry["claim"]["text"]) for entry in entries if entry["type"] == "claimed"]

    copied = run.entries[: len(parent.entries)]
    has_same_kinds = [entry["type"] for entry in copied] == [entry["type"] for entry in parent.entries]
    return bool(copied) and has_same_kinds and claims(copied) == claims(parent.entries)
