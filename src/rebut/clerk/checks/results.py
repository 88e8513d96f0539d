"""The tools `query` and `calculate`. Each gives its result an id, by which the seat can then cite it."""

from rebut.case.calculations import row_in_words
from rebut.case.claims import Claim
from rebut.clerk.checks.citations import Citations
from rebut.clerk.checks.inputs import query_tables
from rebut.clerk.checks.sums import Sum, work_out


def query(sql: str, citations: Citations) -> str:
    """Run one SQLite SELECT over whole tables, even the rows that you were not shown.

    Name a table by the id of any one of its rows, and a column by its heading or letter:
    SELECT Depot, sum("Cost (£)") FROM "S12.3" WHERE Status = 'late' GROUP BY Depot. Figures are already numbers, in the
    scale in which the table prints them, and total rows are left out. Cite a row of the result by its id, such as R1.2.
    """
    found, name = query_tables(sql, citations), citations.shown.next_result_id
    citations.shown.queries[name] = found
    rows = [f"[{name}.{number}] {row_in_words(found, row)}" for number, row in enumerate(found.rows, 1)]
    return "\n".join([*(rows or [f"[{name}] No row meets the conditions."]), found.working])


def calculate(written: Sum, citations: Citations) -> str:
    """Work out a calculation, so that you see its result before you write a claim.

    A claim that then cites the result's id, such as R2, has this calculation and need not repeat it.
    """
    worked, name = work_out(written, citations), citations.shown.next_result_id
    citations.shown.results[name] = Claim(
        id=name, side=None, text="", calculation=worked.calculation, evidence=worked.evidence, doubts=worked.doubts
    )
    doubts = [f"The clerk will be asked about this: {doubt}" for doubt in worked.doubts]
    return "\n".join([f"[{name}] {worked.calculation.working}", *doubts])
