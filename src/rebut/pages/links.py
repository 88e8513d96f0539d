"""The runs that a run's page leads to: the one that it came from, and those that came from it."""

from pydantic import BaseModel

from rebut.record import runs
from rebut.record.runs import StoredRun
from rebut.record.store import Store
from rebut.studies.registry import STUDIES
from rebut.text import shorten

_NOUNS = {
    "decide": "Decision",
    "solo": "One model's view",
    "ask": "Follow-up",
    "contest": "Tested against new documents",
}


class Link(BaseModel):
    id: str
    label: str


def links(store: Store, run: StoredRun) -> list[Link]:
    """Follow-up questions can be many, so they are left to the page of the case."""
    found = []
    if run.parent and (parent := runs.get(store, run.parent)):
        found.append(Link(id=parent.id, label=f"{relation(run, parent)}: see the earlier run"))
    if run.study and (whole := runs.get(store, run.study)):
        label = f"Part of {shorten(whole.question, 60)}" if whole.format in STUDIES else f"From a split {whole.format}"
        found.append(Link(id=whole.id, label=label))
    if run.format not in STUDIES:
        found += [Link(id=part, label="Went on to a full debate") for part in runs.part_ids(store, run.id)]
    later = [each for each in runs.children(store, run.id) if each.format != "ask"]
    return found + [Link(id=each.id, label=relation(each, run)) for each in later]


def relation(run: StoredRun, parent: StoredRun | None) -> str:
    """What a run is to the one that it came from, if there is one."""
    if run.spec.get("sequel") == "reopen":
        return "Reopened"
    if struck := [name for name in _struck(run) if not parent or name not in _struck(parent)]:
        return f"Without {shorten(', '.join(name.rpartition('/')[2] or name for name in struck), 60)}"
    if run.spec.get("rejudges"):
        judge = run.spec["cast"].get("judge")
        return f"Rejudged by {judge}" if judge else "Rejudged"
    noun = _NOUNS.get(run.format, run.format.capitalize())
    return f"{noun}, continued" if parent and parent.format == run.format != "ask" else noun


def _struck(run: StoredRun) -> list[str]:
    return [] if run.format == "ask" else list(run.spec.get("struck", {}).get("named", []))
