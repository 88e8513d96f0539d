"""A case as the pages show it: the runs that are linked to one another, and which of them has the current answer."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from pydantic import BaseModel, Field

from rebut.pages.links import relation
from rebut.record import listing, runs
from rebut.record.lineage import Lineage
from rebut.record.listing import ListedRun
from rebut.record.runs import StoredRun
from rebut.record.store import Store
from rebut.studies.registry import STUDIES

_ASIDES = ("ask", "contest")  # They are about another run.
_NOT_ANSWERS = (*_ASIDES, "plan", "check", "match")
_CONTESTS = (*STUDIES, "match")  # They rank models, and settle no question.


class ListedCase(BaseModel):
    id: str = Field(description="That of its first run, even if that was deleted.")
    current: ListedRun = Field(description="The latest finished decision, or else the run that comes nearest to one.")
    latest: ListedRun
    runs: int


class CaseStep(ListedRun):
    label: str = Field(description="What it is to the case, such as Reopened.")
    changes: list[str]


class CaseView(ListedCase):
    history: list[CaseStep] = Field(description="Oldest first.")


def case_view(store: Store, name: str, within: Collection[str] | None = None) -> CaseView:
    """`name` is any of its runs, or its first one after that was deleted. `within` leaves all other runs out."""
    lineage = Lineage(store, STUDIES)
    ids = family if len(family := lineage.family(name)) > 1 else lineage.family(runs.find(store, name).id)
    stored = {each: run for each in ids if (within is None or each in within) and (run := runs.get(store, each))}
    history = [
        _step(store, run, stored.get(run.parent or run.study or ""))
        for run in sorted(stored.values(), key=lambda run: run.created_at)
    ]
    return CaseView(**dict(_listed(ids[0], history)), history=history)


def search(store: Store, words: str, offset: int, limit: int | None) -> list[ListedCase]:
    """Those with a run that has the words, and the one with the newest such run first."""
    lineage = Lineage(store, STUDIES)

    def firsts() -> Iterator[str]:
        seen = set()
        for run in listing.matching(store, words):
            if run.format not in _CONTESTS and (first := lineage.first(run.id)) not in seen:
                seen.add(first)
                yield first

    page = islice(firsts(), offset, None if limit is None else offset + limit)
    families = ((first, listing.by_ids(store, lineage.family(first))[::-1]) for first in page)
    return [_listed(first, history) for first, history in families if history]


def _listed(first: str, history: Sequence[ListedRun]) -> ListedCase:
    current = max(reversed(history), key=_standing)
    return ListedCase(id=first, current=current, latest=history[-1], runs=len(history))


def _standing(run: ListedRun) -> tuple[bool, ...]:
    return run.format not in _ASIDES, run.format not in _NOT_ANSWERS, run.status == "complete", run.format == "decide"


def _step(store: Store, run: StoredRun, origin: StoredRun | None) -> CaseStep:
    changes = [each["text"] for each in run.outcome.get("changes", [])] if run.format == "decide" else []
    label = relation(run, origin)
    return CaseStep(**dict(listing.listed(store, run)), label=label, changes=changes if label == "Reopened" else [])
