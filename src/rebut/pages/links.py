"""The runs that a run's page leads to: the one that it came from, and those that came from it."""

from pydantic import BaseModel

from rebut.record import runs
from rebut.record.runs import StoredRun
from rebut.record.store import Store
from rebut.studies.registry import STUDIES
from rebut.text import shorten


class Link(BaseModel):
    id: str
    label: str


def links(store: Store, run: StoredRun) -> list[Link]:
    found = []
    if run.parent and (parent := runs.get(store, run.parent)):
        found.append(Link(id=parent.id, label=f"{_relation(run, parent)}: see the earlier run"))
    if run.study and (whole := runs.get(store, run.study)):
        label = f"Part of {shorten(whole.question, 60)}" if whole.format in STUDIES else f"From a split {whole.format}"
        found.append(Link(id=whole.id, label=label))
    if run.format not in STUDIES:
        found += [Link(id=part, label="Went on to a full debate") for part in runs.part_ids(store, run.id)]
    return found + [Link(id=each.id, label=_relation(each, run)) for each in runs.children(store, run.id)]


def _relation(run: StoredRun, parent: StoredRun) -> str:
    struck = [name for name in _struck(run) if name not in _struck(parent)]
    if run.format == "contest":
        return "Tested against new documents"
    if run.format != parent.format:
        return f"Taken on by {run.format}"
    if struck:
        return f"Without {shorten(', '.join(name.rpartition('/')[2] or name for name in struck), 60)}"
    if run.spec.get("rejudges"):
        judge = run.spec["cast"].get("judge")
        return f"Rejudged by {judge}" if judge else "Rejudged"
    return "Continued"


def _struck(run: StoredRun) -> list[str]:
    return list(run.spec.get("struck", {}).get("named", []))
