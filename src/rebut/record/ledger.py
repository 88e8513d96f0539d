"""The belief ledger: every change to a belief graph, with who made it and why. A graph is their sum."""

import time
from collections.abc import Mapping, Sequence
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field
from sqlalchemy import func, insert, select

from rebut.record.blocks import Evidence, Side
from rebut.record.store import Store
from rebut.record.tables import ledger, vectors
from rebut.text import digest, words

EvidenceKind = Literal["record", "measurement", "report", "forecast", "opinion", "anecdote"]
Relation = Literal["same", "contradicts", "possible"]
_BATCH = 500  # Values in one query.


def _name(prefix: str, *parts: object) -> str:
    return prefix + digest(*parts)[:10]


class Observed(BaseModel):
    """One source's statement. `side` is its bearing on the question named by `topic`."""

    model_config = ConfigDict(allow_inf_nan=False)

    type: Literal["observed"] = "observed"
    text: str = Field(min_length=1, max_length=2_000)
    source: str = Field(min_length=1)
    kind: EvidenceKind = "report"
    confidence: float = Field(default=0.9, ge=0, le=1)
    evidence: list[Evidence] = []
    side: Side | None = None
    topic: str = ""

    @property
    def id(self) -> str:
        return _name("B", self.text, self.source)


class Linked(BaseModel):
    type: Literal["linked"] = "linked"
    between: tuple[str, str]  # Ids of observations, sorted.
    relation: Relation


class GapOpened(BaseModel):
    type: Literal["gap_opened"] = "gap_opened"
    text: str = Field(min_length=1, max_length=2_000)
    side: Side | None = None
    topic: str = ""

    @property
    def id(self) -> str:
        return _name("G", words(self.text), self.topic)


class GapResolved(BaseModel):
    type: Literal["gap_resolved"] = "gap_resolved"
    gap: str
    by: list[str]  # Ids of observations.


class GoalSet(BaseModel):
    type: Literal["goal_set"] = "goal_set"
    text: str = Field(min_length=1, max_length=2_000)
    topic: str = ""


Change = Annotated[Observed | Linked | GapOpened | GapResolved | GoalSet, Field(discriminator="type")]


class Entry(BaseModel):
    change: Change
    agent: str
    cause: str

    @property
    def digest(self) -> str:
        """The same change is entered once, whoever makes it."""
        return digest(self.change.model_dump(mode="json"))[:32]


def read(store: Store, namespace: str, start: int = 0) -> list[Entry]:
    query = select(ledger.c.body).where(ledger.c.namespace == namespace, ledger.c.position >= start)
    with store.reading() as connection:
        return [Entry.model_validate(body) for body in connection.scalars(query.order_by(ledger.c.position))]


def append(store: Store, namespace: str, entries: Sequence[Entry]) -> None:
    mine = ledger.c.namespace == namespace
    with store.writing() as connection:
        position = connection.scalar(select(func.coalesce(func.max(ledger.c.position) + 1, 0)).where(mine)) or 0
        for entry in entries:
            if connection.scalar(select(ledger.c.position).where(mine, ledger.c.digest == entry.digest)) is None:
                row = {"namespace": namespace, "position": position, "digest": entry.digest, "at": time.time()}
                connection.execute(insert(ledger), row | {"body": entry.model_dump(mode="json")})
                position += 1


def stored_vectors(store: Store, digests: Sequence[str]) -> dict[str, bytes]:
    found: dict[str, bytes] = {}
    with store.reading() as connection:
        for start in range(0, len(digests), _BATCH):
            rows = connection.execute(select(vectors).where(vectors.c.digest.in_(digests[start : start + _BATCH])))
            found |= {row.digest: row.data for row in rows}
    return found


def store_vectors(store: Store, new: Mapping[str, bytes]) -> None:
    with store.writing() as connection:
        for name, data in new.items():
            if connection.scalar(select(vectors.c.digest).where(vectors.c.digest == name)) is None:
                connection.execute(insert(vectors), {"digest": name, "data": data})
