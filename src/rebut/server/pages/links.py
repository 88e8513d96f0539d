"""The runs that a run's page leads to: the one that it came from, and those that came from it."""

from pydantic import BaseModel

from rebut.record import runs
from rebut.record.runs import StoredRun
from rebut.record.store import Store
from rebut.runner.cases import label_of
from rebut.studies.registry import STUDIES
from rebut.text import shorten


class Link(BaseModel):
    id: str
    label: str


def links(store: Store, run: StoredRun) -> list[Link]:
    """List a run's links. Follow-up questions can be many, so they are left to the page of the case."""
    found = []
    if run.parent and (parent := runs.get(store, run.parent)):
        found.append(Link(id=parent.id, label="The original"))
    if run.study and (whole := runs.get(store, run.study)):
        label = f"Part of {shorten(whole.question, 60)}" if whole.format in STUDIES else f"From a split {whole.format}"
        found.append(Link(id=whole.id, label=label))
    if run.format not in STUDIES:
        found += [Link(id=part, label="Went on to a full debate") for part in runs.part_ids(store, run.id)]
    later = [other for other in runs.of_case(store, run.case) if other.parent == run.id and other.link != "ask"]
    return found + [Link(id=other.id, label=label_of(store, other)) for other in later]
