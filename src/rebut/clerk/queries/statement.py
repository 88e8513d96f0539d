"""Reading a query before it runs: the tables and columns that it names, and the numbers that it brings in itself."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError
from sqlglot.optimizer.qualify import qualify
from sqlglot.optimizer.scope import Scope, traverse_scope

from rebut.case.arithmetic import NoValue
from rebut.clerk.queries.cells import Column, column_names, number_in
from rebut.clerk.queries.tables import QueryTable
from rebut.text import one_line, shorten

_LONGEST = 4_000  # Characters.
_MOST_PARTS = 12  # SELECTs, and likewise tables.
_BARE_ID = re.compile(r"""('[^']*'|"[^"]*")|\[?\b(S\d+\.\d+)\b\]?""", re.IGNORECASE)
_CONDITIONS = (exp.Predicate, exp.Limit, exp.Offset, exp.Order, exp.Substring)
_VERBS: dict[type, str] = {exp.Sum: "Sum of", exp.Avg: "Average of", exp.Min: "Least", exp.Max: "Greatest"}

logging.getLogger("sqlglot").addHandler(logging.NullHandler())  # It would print a query that it cannot read.


class ParsedQuery:
    """One SELECT, with every column tied to its table. `tables` is keyed by the ids that name them, in lower case."""

    def __init__(self, sql: str, table_called: Callable[[str], QueryTable]) -> None:
        if len(sql) > _LONGEST:
            raise NoValue(f"The query is over {_LONGEST:,} characters.")
        self.sql = _BARE_ID.sub(lambda match: match[1] or f'"{match[2]}"', sql).strip("; \n")
        try:
            tree = self._parsed()
            self.tables = self._tables(tree, table_called)
            self._spellings = {name.name.casefold(): name.name for name in tree.find_all(exp.Identifier)}
            self._spellings |= {column.name.casefold(): column.name for column in self._all_columns()}
            self._respell(tree)
            schema: dict[str, object] = {
                f'"{name}"': {f'"{sql_name(column.name)}"': "TEXT" for column in table.columns}
                for name, table in self.tables.items()
            }
            self.tree = qualify(tree, schema=schema, dialect="sqlite")
            self.scopes = [scope for scope in traverse_scope(self.tree) if isinstance(scope.expression, exp.Select)]
        except (SqlglotError, RecursionError) as error:
            reason = shorten(one_line(re.sub(r"\x1b\[\d+m", "", str(error))), 200)
            raise NoValue(f"The query cannot be read: {reason}") from None
        if len(self.scopes) > _MOST_PARTS or any(scope.is_correlated_subquery for scope in self.scopes):
            raise NoValue(f"A query has at most {_MOST_PARTS} SELECTs, and none may refer to an outer one. Use a join.")
        for division in list(self.tree.find_all(exp.Div)):  # SQLite would round 7 / 2 down to 3.
            division.set("this", exp.Cast(this=division.this, to=exp.DataType.build("DOUBLE")))

    def columns_in(self, scope: Scope) -> Iterator[tuple[exp.Column, QueryTable, Column]]:
        """Yield the mentions, in one SELECT, of the stored tables' columns."""
        for mention in scope.columns:
            source = scope.sources.get(mention.table)
            if isinstance(source, exp.Table):
                table = self.tables[source.name]
                yield mention, table, next(column for column in table.columns if sql_name(column.name) == mention.name)

    def texts(self) -> set[str]:
        """Return the strings that it names, in lower case."""
        return {literal.name.casefold() for literal in self.tree.find_all(exp.Literal) if literal.is_string}

    def numbers(self) -> list[Decimal]:
        """List the numbers that may go into the result, and do not only choose rows."""
        return [
            number
            for literal in self.tree.find_all(exp.Literal)
            if (number := number_in(literal.name)) is not None
            if not isinstance(literal.find_ancestor(*_CONDITIONS, exp.Select), _CONDITIONS)
        ]

    def heading(self, selected: exp.Expr) -> str:
        """Name a column of the result."""
        name = selected.alias_or_name
        if name in self._spellings:
            return self._spellings[name].replace("_", " ")
        inner = selected.unalias()
        if type(inner) in _VERBS and isinstance(inner.this, exp.Column):
            return f"{_VERBS[type(inner)]} {self._spellings.get(inner.this.name, inner.this.name)}"
        return "Count" if isinstance(inner, exp.Count) else "Result"

    def _parsed(self) -> exp.Query:
        statements = sqlglot.parse(self.sql, dialect="sqlite")
        tree = statements[0] if len(statements) == 1 else None
        if not isinstance(tree, exp.Select | exp.SetOperation):
            raise NoValue("A query is one SELECT, and may only read.")
        if any(clause.recursive or clause.parent is not tree for clause in tree.find_all(exp.With)):
            raise NoValue("WITH may only open a query, and may not be recursive.")
        is_now = any(literal.name.lower() == "now" for literal in tree.find_all(exp.Literal))
        if is_now or tree.find(exp.CurrentDate, exp.CurrentTime, exp.CurrentTimestamp, exp.Rand):
            raise NoValue("A query may not depend on chance or on today's date.")
        return tree

    def _tables(self, tree: exp.Query, table_called: Callable[[str], QueryTable]) -> dict[str, QueryTable]:
        own = {part.alias.casefold() for part in tree.ctes}
        names = list(dict.fromkeys(table.name.casefold() for table in tree.find_all(exp.Table)))
        stored = [name for name in names if name not in own]
        if not 0 < len(stored) <= _MOST_PARTS:
            raise NoValue(f'A query reads from 1 to {_MOST_PARTS} tables. Name each by one of its rows: FROM "S12.3".')
        return {name: table_called(name.upper()) for name in stored}

    def _all_columns(self) -> list[Column]:
        return [column for table in self.tables.values() for column in table.columns]

    def _respell(self, tree: exp.Query) -> None:
        """Give each column its stored name, and fold every name, since SQLite ignores only the case of ASCII."""
        known = {column.name.casefold() for column in self._all_columns()}
        known |= {alias.alias.casefold() for alias in tree.find_all(exp.Alias)}
        known |= {name.name.casefold() for alias in tree.find_all(exp.TableAlias) for name in alias.columns}
        aliases = {table.alias_or_name.casefold(): table.name.casefold() for table in tree.find_all(exp.Table)}
        for mention in tree.find_all(exp.Column):
            if not mention.is_star and mention.name.casefold() not in known:
                own = self.tables.get(aliases.get(mention.table.casefold(), ""))
                mention.this.set("this", self._stored_name(mention.name, [own] if own else self.tables.values()))
        for name in tree.find_all(exp.Identifier):
            name.set("this", sql_name(name.name))
            name.set("quoted", True)

    def _stored_name(self, name: str, tables: Iterable[QueryTable]) -> str:
        found = set()
        for table in tables:
            try:
                found.add(table.column(name).name)
            except NoValue:
                continue
        if len(found) != 1:
            raise NoValue(
                f'"{shorten(name, 40)}" does not name one column. There are: {column_names(self._all_columns())}. '
                "Put a column's name in double quotation marks, and text in single ones."
            )
        return found.pop()


def sql_name(name: str) -> str:
    return name.casefold().replace('"', "'")
