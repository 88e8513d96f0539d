"""Running a query. It is refused, with the cause, wherever its result could be wrong without showing it."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import islice

from sqlglot import exp
from sqlglot.optimizer.scope import Scope

from rebut.case.arithmetic import NoValue
from rebut.case.calculations import Query
from rebut.clerk.queries.cells import Column, number_in
from rebut.clerk.queries.database import MOST_JOINED_ROWS, ScratchDatabase, Value
from rebut.clerk.queries.statement import ParsedQuery, sql_name
from rebut.clerk.queries.tables import QueryTable
from rebut.readers.values import kind_of
from rebut.text import shorten

MOST_ROWS = 50
_MOST_COLUMNS = 40
_ARITHMETIC = (exp.Sum, exp.Avg, exp.Add, exp.Sub, exp.Mul, exp.Div, exp.Neg, exp.Abs, exp.Round, exp.Cast)
_ORDERING = (exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Between)
_AS_TEXT = (exp.Count, exp.Substring, exp.Length, exp.Lower, exp.Upper, exp.Trim, exp.StrPosition, exp.Case)
_SAME_UNIT = (exp.Sum, exp.Avg, exp.Min, exp.Max, exp.Round, exp.Abs, exp.Paren, exp.Filter)
_ISO_DATE = re.compile(r"\d{4}-\d\d\b")


@dataclass
class _TableUse:
    """What a query took from one table."""

    rows: set[int] = field(default_factory=set)
    summed: list[Column] = field(default_factory=list)
    is_repeated: bool = False  # A join made a sum count one of its rows more than once.


def run_query(sql: str, table_called: Callable[[str], QueryTable], is_given: Callable[[Decimal], bool]) -> Query:
    """Run SQL over the tables that it names by their rows' ids. It may compute only with given numbers."""
    statement = ParsedQuery(sql, table_called)
    for number in statement.numbers():
        if not is_given(number):
            raise NoValue(f"The query computes with {number:,f}, which the user does not give. Make that an input.")
    with closing(ScratchDatabase()) as database:
        return _Run(statement, database).result()


class _Run:
    def __init__(self, statement: ParsedQuery, database: ScratchDatabase) -> None:
        self._statement, self._database, self._tree = statement, database, statement.tree
        self._uses: defaultdict[QueryTable, _TableUse] = defaultdict(_TableUse)
        self._mentioned: defaultdict[QueryTable, list[Column]] = defaultdict(list)
        for scope in statement.scopes:
            for _, table, column in statement.columns_in(scope):
                if column not in self._mentioned[table]:
                    self._mentioned[table].append(column)
        for name, table in statement.tables.items():
            columns = self._mentioned[table]
            typed = [(sql_name(column.name), bool(column.numbers)) for column in columns]
            database.add(name, typed, table.values(columns))

    def result(self) -> Query:
        statement, selected = self._statement, self._tree.selects
        if len(selected) > _MOST_COLUMNS:
            raise NoValue(f"The result has more than {_MOST_COLUMNS} columns. Select those that you need.")
        for scope in statement.scopes:  # The innermost come first, so each is measured before another reads it.
            self._examine(scope)
        rows = list(islice(self._database.select(self._tree.sql("sqlite")), MOST_ROWS + 1))
        if len(rows) > MOST_ROWS:
            raise NoValue(f"The result has more than {MOST_ROWS} rows. Group them, filter them, or add a LIMIT.")
        working = [table.working(use.rows, use.summed) for table, use in self._uses.items()]
        working += [
            f"Note that the join makes its sum count some rows of {table.title} more than once."
            for table, use in self._uses.items()
            if use.is_repeated
        ]
        return Query(
            sql=statement.sql,
            tables=[name.upper() for name in statement.tables],
            columns=list(map(statement.heading, selected)),
            units=list(map(self._unit, selected)),
            rows=[list(map(_stored, row)) for row in rows],
            working=" ".join(working),
        )

    def _examine(self, scope: Scope) -> None:
        """Find the rows that one SELECT uses, and check them."""
        mentions = list(self._statement.columns_in(scope))
        computed = [(mention, table, column) for mention, table, column in mentions if not self._is_only_shown(mention)]
        used = self._rows_of(scope)
        # A cell with no value may fail a condition that its true value would meet.
        faulty = [mention for mention, _, column in computed if column.faults]
        possible = self._rows_of(scope, ignoring=faulty) if faulty else used
        for mention, table, column in computed:
            table.require_values(column, possible[mention.table])
            table.require_one_unit(column, used[mention.table])
        for mention, _, column in mentions:
            _require_fitting_type(mention, column)
        for alias, rows in used.items():
            table = self._statement.tables[scope.sources[alias].name]  # type: ignore[union-attr]
            if self._tree.find(exp.AggFunc):
                table.require_whole(rows, self._statement.texts())
            if self._tree.find(exp.Sum, exp.Avg):
                table.require_one_currency(rows, self._mentioned[table])
            self._uses[table].rows.update(rows)
        for mention, table, column in computed:
            total = mention.find_ancestor(exp.Sum, exp.Avg, exp.Predicate, exp.Select)
            if isinstance(total, exp.Sum | exp.Avg):
                use = self._uses[table]
                if column not in use.summed:
                    use.summed.append(column)
                is_alone = all(other.table == mention.table for other in total.find_all(exp.Column))
                use.is_repeated |= is_alone and max(used[mention.table].values(), default=0) > 1

    def _rows_of(self, scope: Scope, ignoring: Iterable[exp.Column] = ()) -> dict[str, Counter[int]]:
        """Count how often each stored row passes a SELECT's joins and conditions, less those on some columns."""
        select, ignored = scope.expression, list(ignoring)
        aliases = [alias for alias, (_, source) in scope.selected_sources.items() if isinstance(source, exp.Table)]
        probe = exp.Select(**{part: select.copy().args.get(part) for part in ("from_", "joins")})
        probe.set("expressions", [*(exp.column("_row", alias, quoted=True) for alias in aliases), exp.null()])
        probe.set("with_", self._tree.copy().args.get("with_"))
        if where := select.args.get("where"):
            for condition in where.this.flatten(unnest=False) if isinstance(where.this, exp.And) else [where.this]:
                if not any(mention in ignored for mention in condition.find_all(exp.Column)):
                    probe = probe.where(condition.copy())
        counts: dict[str, Counter[int]] = {alias: Counter() for alias in aliases}
        joined = 0
        for joined, row in enumerate(self._database.select(probe.sql("sqlite")), 1):
            if joined > MOST_JOINED_ROWS:
                raise NoValue(f"The query reads more than {MOST_JOINED_ROWS:,} rows. Join on a column.")
            for alias, index in zip(aliases, row, strict=False):
                if index is not None:
                    counts[alias][index] += 1
        self._database.make_room_for(joined)
        return counts

    def _is_only_shown(self, mention: exp.Column) -> bool:
        parent = mention.parent
        return isinstance(parent, exp.Alias) and parent.parent is self._tree

    def _unit(self, selected: exp.Expr) -> str:
        """Return the unit of a column of the result, if that is a stored column or its sum, average or extreme."""
        inner = selected.unalias()
        while isinstance(inner, _SAME_UNIT):
            inner = inner.this
        if not isinstance(self._tree, exp.Select):
            return ""
        for mention, table, column in self._statement.columns_in(self._statement.scopes[-1]):
            if mention is inner and column.numbers:
                rows = self._uses[table].rows
                is_mixed = len({column.units[row] for row in column.units.keys() & rows}) > 1
                return "" if is_mixed else str(table.unit(column, rows))
        return ""


def _require_fitting_type(mention: exp.Column, column: Column) -> None:
    """Refuse what SQLite would get wrong in silence: it reads text as 0, and orders dates by their spelling."""
    parent = mention.parent
    while isinstance(parent, exp.Paren | exp.Coalesce):
        parent = parent.parent
    text = next(filter(None, column.texts), "")
    if column.numbers:
        _require_plain_numbers(parent, column)
        return
    if text and isinstance(parent, _ARITHMETIC):
        raise NoValue(f'"{shorten(text, 40)}" is not one figure, so "{column.name}" cannot be computed with.')
    if not text or _ISO_DATE.match(text):
        return
    if kind_of(text) == "period" and _is_read_as_date(mention, parent):
        raise NoValue(f'"{column.name}" has dates such as "{text}", not written as 2026-11-03. Use =, LIKE or substr.')
    if isinstance(parent, _ORDERING):
        raise NoValue(f'"{column.name}" holds text such as "{shorten(text, 40)}", which has no order. Use = or LIKE.')


def _require_plain_numbers(condition: exp.Expr | None, column: Column) -> None:
    """Refuse to compare figures with text such as '1,000', which SQLite takes to be above every number."""
    if not isinstance(condition, (exp.EQ, exp.NEQ, exp.In, *_ORDERING)):
        return
    for operand in condition.iter_expressions():
        is_amount = operand.is_string and number_in(operand.name) is not None
        if is_amount and not re.fullmatch(r"-?\d*\.?\d+", operand.name):
            raise NoValue(f'"{column.name}" holds figures. Write {operand.sql()} as a plain number.')


def _is_read_as_date(mention: exp.Column, parent: exp.Expr | None) -> bool:
    """Tell whether a column goes to a function such as max or strftime, or to an order that picks rows."""
    if isinstance(parent, exp.Func) and not isinstance(parent, _AS_TEXT):
        return True
    select = mention.parent_select
    if select is None or not (select.args.get("limit") or select.find(exp.Window)):
        return False
    if isinstance(parent, exp.Alias):  # ORDER BY refers to a selected column by its alias.
        return any(key.this.name == parent.alias for key in select.find_all(exp.Ordered))
    return isinstance(parent, exp.Ordered)


def _stored(value: object) -> Value:
    if isinstance(value, int | float):
        return float(f"{value:.15g}") if math.isfinite(value) else None
    return shorten(value, 300) if isinstance(value, str) else None
