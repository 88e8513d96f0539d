"""Which runs belong together, because each was started from another."""

from collections.abc import Collection

from sqlalchemy import func, or_, select

from rebut.record.store import Store
from rebut.record.tables import runs


class Lineage:
    """A part, such as the debate of a split panel, belongs with its whole, unless that is one of the `studies`."""

    def __init__(self, store: Store, studies: Collection[str]) -> None:
        wholes = select(runs.c.id).where(runs.c.format.not_in(studies))
        origins = select(runs.c.id, func.coalesce(runs.c.parent, runs.c.study))
        with store.reading() as connection:
            rows = connection.execute(origins.where(or_(runs.c.parent.is_not(None), runs.c.study.in_(wholes))))
            self._origin: dict[str, str] = dict(rows.all())
        self._later: dict[str, list[str]] = {}
        for run_id in self._origin:
            self._later.setdefault(self.first(run_id), []).append(run_id)

    def first(self, run_id: str) -> str:
        """The run that began its chain. That one may have been deleted since."""
        while run_id in self._origin:
            run_id = self._origin[run_id]
        return run_id

    def family(self, run_id: str) -> list[str]:
        first = self.first(run_id)
        return [first, *self._later.get(first, [])]
