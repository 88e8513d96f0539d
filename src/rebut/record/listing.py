"""Searching the stored runs, a page at a time."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from sqlalchemy import ColumnElement, select

from rebut.record import reading
from rebut.record.results import RunSummary
from rebut.record.runs import RUN_COLUMNS, RUNS_WITH_STATES, StoredRun
from rebut.record.store import Store
from rebut.record.tables import entries, runs

_BATCH = 100
_SHORTEST_ID = 6  # Ids are random hex, so a shorter word, such as "2026" or "cafe", would match some by chance.
_ACCENTS = re.compile("[\u0300-\u036f]")
_NEWEST = (runs.c.created_at.desc(), runs.c.id)


class ListedRun(RunSummary):
    models: list[str]


def listed(store: Store, run: StoredRun) -> ListedRun:
    return ListedRun(**dict(reading.summary(store, run)), models=list(dict.fromkeys(run.spec["cast"].values())))


def search(
    store: Store, words: str = "", format: str = "", status: str = "", offset: int = 0, limit: int | None = None
) -> list[ListedRun]:
    return list(islice(matching(store, words, format, status), offset, None if limit is None else offset + limit))


def matching(store: Store, words: str, format: str = "", status: str = "") -> Iterator[ListedRun]:
    """Yield the runs outside studies that have each word, newest first. Letter case and accents do not count.

    A word may be in a run's question, summary, models or claims, or in the question of a study's part. Or it may
    begin the id of the run, its case or a part.
    """
    wanted = _folded(words).split()
    for batch in _newest_first(store, format, finished=status == "complete" if status else None):
        texts, part_ids = _contents(store, [run.id for run in batch] if wanted else [])
        for run in batch:
            text = _folded(" ".join([run.question, run.summary, *run.models, *texts[run.id]]))
            ids = [run.id, run.case, *part_ids[run.id]]
            if status in ("", run.status) and all(word in text or _begins_an_id(word, ids) for word in wanted):
                yield run


def _begins_an_id(word: str, ids: Sequence[str]) -> bool:
    return len(word) >= _SHORTEST_ID and any(known.startswith(word) for known in ids)


def _folded(text: str) -> str:
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()))


def _contents(store: Store, ids: Sequence[str]) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """Gather, for each run, the words of its claims and of its parts' questions, and the ids of its parts."""
    texts: dict[str, list[str]] = defaultdict(list)
    part_ids: dict[str, list[str]] = defaultdict(list)
    checks = select(runs.c.id, runs.c.outcome["claims"]).where(runs.c.id.in_(ids), runs.c.format == "check")
    claims = select(entries.c.run_id, entries.c.body["claim"]["text"].as_string()).where(entries.c.run_id.in_(ids))
    parts = select(runs.c.study, runs.c.id, runs.c.question).where(runs.c.study.in_(ids))
    with store.reading() as connection:
        for run_id, checked in connection.execute(checks):  # A claim with no evidence is not entered in the case.
            texts[run_id] += [statement["claim"] for statement in checked or []]
        for run_id, text in connection.execute(claims):
            texts[run_id].append(text or "")
        for study, part, question in connection.execute(parts):
            texts[study].append(question)
            part_ids[study].append(part)
    return texts, part_ids


def by_ids(store: Store, ids: Sequence[str]) -> list[ListedRun]:
    """List the runs with these ids that exist, newest first. Read only the little that a list shows of each."""
    head = [column for column in RUN_COLUMNS if column.name not in ("spec", "outcome")]
    parts = [runs.c.spec["cast"], runs.c.spec["temporal"], runs.c.outcome["summary"], runs.c.outcome["pending"]]
    with store.reading() as connection:
        rows = connection.execute(
            select(*head, *parts).select_from(RUNS_WITH_STATES).where(runs.c.id.in_(ids)).order_by(*_NEWEST)
        ).all()
    found = []
    for *values, cast, temporal, summary, pending in rows:
        fields = {column.name: value for column, value in zip(head, values, strict=True)}
        spec, outcome = {"cast": cast, "temporal": temporal}, {"summary": summary, "pending": pending}
        found.append(listed(store, StoredRun(**fields, spec=spec, outcome=outcome)))
    return found


def _newest_first(store: Store, format: str, finished: bool | None) -> Iterator[list[ListedRun]]:
    """Yield runs in batches. A run's outcome is large, so those beyond the page that is wanted are never opened."""
    wanted: list[ColumnElement[bool]] = [runs.c.study.is_(None)]
    if format:
        wanted.append(runs.c.format == format)
    if finished is not None:
        wanted.append(runs.c.status == "complete" if finished else runs.c.status != "complete")
    with store.reading() as connection:
        ids = connection.scalars(select(runs.c.id).where(*wanted).order_by(*_NEWEST)).all()
    for start in range(0, len(ids), _BATCH):
        yield by_ids(store, ids[start : start + _BATCH])
