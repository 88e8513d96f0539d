"""A calculation as a model writes it, and how code works it out from the sources and from earlier results."""

import re
from collections.abc import Sequence, Sized
from dataclasses import dataclass

from pydantic import Field

from rebut.case import calculations
from rebut.case.arithmetic import FUNCTIONS, Expression, NoValue
from rebut.case.calculations import Calculation, Comparison, Input, Query, Requirement, calculate, renamed
from rebut.case.claims import Evidence
from rebut.case.shared_inputs import input_identity
from rebut.case.units import convert, decimal, shown
from rebut.clerk.checks import inputs
from rebut.clerk.checks.citations import Citations, look_up
from rebut.clerk.checks.inputs import Term, TracedInput
from rebut.clerk.checks.scales import check_currencies, check_percentages, limit_as_given, settle_scales
from rebut.clerk.numbers.tables import row_at
from rebut.engine.replies import Reply
from rebut.text import one_line, shorten

RESULT_ID = re.compile(r"(R\d+)(?:\.(\d+))?", re.IGNORECASE)
_MOST_PARTS = 60  # Inputs and steps, with those of the calculations that it uses.


class Step(Reply):
    name: str
    expression: str
    unit: str = ""


class Sum(Reply):
    label: str = Field(description="What the result is, in plain words.")
    inputs: list[Term]
    steps: list[Step] = []
    expression: str = Field(description="Over the names of the inputs and steps.")
    unit: str = ""
    must_be: Comparison | None = None
    limit: float | None = None


class Redone(Sum):
    """A stored calculation, written out again with its inputs as the sources now give them."""

    earlier: Calculation


@dataclass
class Worked:
    calculation: Calculation
    evidence: list[Evidence]  # The sentences that give its inputs.
    doubts: list[str]


def work_out(
    written: Sum | None, citations: Citations, cited: Sequence[Evidence] = (), results: Sequence[str] = ()
) -> Worked:
    """Work out a sum, or raise `NoValue` with the reason.

    The `results` that a claim cites by id are copied in. With no sum, the first of them is the claim's calculation.
    """
    work = _Work(citations)
    calculation = work.read(written) if written else Calculation(expression="", result=0)
    used = {term.cite.upper() for term in written.inputs} if written else set()
    for result_id in dict.fromkeys(name.upper() for name in results if name.upper() not in used):
        work.add_cited(result_id, calculation)
    if not work.inputs:
        raise NoValue("It has no inputs.")
    _require_few_enough([*work.inputs, *work.steps])
    calculation.inputs, calculation.steps, calculation.uses = work.inputs, work.steps, list(dict.fromkeys(work.uses))

    if isinstance(written, Redone):
        labels = {part.name: part.label for part in (*written.earlier.inputs, *written.earlier.steps)}
        for part in (*calculation.inputs, *calculation.steps):
            part.label = labels.get(part.name, part.label)
        calculation.uses = written.earlier.uses

    known = [*citations.figures([*cited, *work.evidence]), *citations.user_figures]
    for number in work.bare_numbers:
        if not inputs.is_given(decimal(number), known):
            raise NoValue(f"Neither the cited text nor the user gives {shown(number)}. Make it an input.")
    check_percentages(calculation)
    doubts = work.doubts + check_currencies(calculation) + settle_scales(calculation, are_known=work.scales_are_known)
    if written and written.must_be and written.limit is not None:
        unit = written.unit or calculation.unit
        if (limit := limit_as_given(written.limit, unit, known)) is None:
            said = f"{shown(written.limit)} {written.unit}".strip()
            raise NoValue(f"Neither the cited text nor the user gives {said}.")
        calculation.requirement = Requirement(comparison=written.must_be, limit=convert(limit, unit, calculation.unit))
    return Worked(calculate(calculation, work.tied()), work.evidence, doubts)


def _require_few_enough(parts: Sized) -> None:
    if len(parts) > _MOST_PARTS:
        raise NoValue(f"It has more than {_MOST_PARTS} inputs and steps. Have code sum a column instead.")


def _as_name(text: str) -> str:
    """Turn words into a name that an expression can hold."""
    name = re.sub(r"\W+", "_", text).strip("_").lower() or "figure"
    try:
        return name if Expression(name).names == {name} and name not in FUNCTIONS else f"{name}_"
    except NoValue:  # It begins with a digit, or is a word such as "yield" that Python reserves.
        return f"_{name}"


class _Work:
    """Collects a calculation's inputs and steps. Another calculation that it uses is copied in, step by step."""

    def __init__(self, citations: Citations) -> None:
        self._citations = citations
        self.inputs: list[Input] = []
        self.steps: list[calculations.Step] = []
        self.evidence: list[Evidence] = []
        self.doubts: list[str] = []
        self.uses: list[str] = []
        self.bare_numbers: list[float] = []
        self.scales_are_known = True
        self._taken: set[str] = set()

    def read(self, written: Sum) -> Calculation:
        parts: list[Term | Step] = [*written.inputs, *written.steps]
        _require_few_enough(parts)
        names = {part.name: _as_name(part.name) for part in parts}
        self._taken = set(names.values())
        if len(self._taken) < len(parts):
            raise NoValue("Two of its inputs or steps have the same name.")
        expressions = [_tidied(step.expression, names) for step in written.steps]
        expressions.append(_tidied(written.expression, names))
        self.bare_numbers = [number for expression in expressions for number in expression.numbers]
        _require_defined(written, names, expressions)

        needed = {name for expression in expressions for name in expression.names}
        if isinstance(written, Redone):  # It may have inputs that only the claim's words use.
            needed = set(names.values())
        terms = [(term, self._earlier(term)) for term in written.inputs if names[term.name] in needed]
        for term, earlier in terms:
            if earlier is None:
                self._add(self._find(names[term.name], term, isinstance(written, Redone)), _label(term.name))
        for term, earlier in terms:
            if earlier:
                self._add_step(names[term.name], _label(term.name), self._copy(earlier), earlier.unit)
        for step, expression in zip(written.steps, expressions, strict=False):
            self._add_step(names[step.name], _label(step.name), expression.text, step.unit)
        return Calculation(label=one_line(written.label), unit=written.unit, expression=expressions[-1].text, result=0)

    def add_cited(self, result_id: str, calculation: Calculation) -> None:
        """Copy in a result that the claim cites. If the claim has no sum yet, this becomes its result."""
        if earlier := self._earlier(Term(name="", cite=result_id)):
            label, expression, unit = earlier.label, self._copy(earlier), earlier.unit
            if calculation.expression:
                self._add_step(self._free(_as_name(label)), label, expression, unit)
            else:
                calculation.requirement = earlier.requirement
        else:
            query = self._query(result_id)
            has_figure = any(isinstance(cell, float) for row in query.rows[:1] for cell in row)
            if has_figure:
                found = inputs.from_query("", Term(name="", cite=result_id), query, self._citations)
                keys = [cell for cell in query.rows[0] if isinstance(cell, str)]
                label = shorten(", ".join([found.input.column, *keys]), 80)
            else:
                found, label = inputs.count_of_rows("", query, self._citations), "Rows found"
            expression = found.input.name = self._free(_as_name(label))
            unit = found.input.unit
            self._add(found, label)
        if not calculation.expression:
            calculation.label, calculation.expression, calculation.unit = label, expression, unit

    def tied(self) -> set[str]:
        """Name the single figures that stand in a table over which another input is worked out."""
        tables = {}
        for row in self.evidence:
            if place := row_at(self._citations.document(row), row.start):
                tables[row.id] = id(place[0])
        summed = [given for given in self.inputs if given.query and given.take != "count"]
        queried = {tables[name] for given in summed for name in given.cites if name in tables}
        return {given.name for given in self.inputs if not given.query and queried & set(map(tables.get, given.cites))}

    def _find(self, name: str, term: Term, is_redone: bool) -> TracedInput:
        citations = self._citations
        if term.sql or RESULT_ID.fullmatch(term.cite):
            query = inputs.query_tables(term.sql, citations) if term.sql else self._query(term.cite)
            if is_redone and not term.column:
                return inputs.count_of_rows(name, query, citations)
            if len(query.rows) > 1 and not is_redone:
                raise NoValue(f"Its input {name} needs one row, and the query gives {len(query.rows)}. Choose one.")
            return inputs.from_query(name, term, query, citations)
        if "user" in term.cite.lower():
            return inputs.from_text(name, term, [], citations)
        claim = citations.claims.get(term.cite.upper())
        sentences, unknown = (claim.evidence, []) if claim else look_up([term.cite], citations.shown)
        if unknown or not sentences:
            raise NoValue(f"Its input {name} cites no sentence among those given, and no supported claim.")
        if term.take == "value":
            return inputs.from_text(name, term, sentences, citations)
        return inputs.from_column(name, term, sentences[0], citations)

    def _earlier(self, term: Term) -> Calculation | None:
        """Return the calculation that an input cites, and take over what it rests on."""
        name, citations = term.cite.upper(), self._citations
        is_own_result = name in citations.shown.results
        source = citations.shown.results.get(name) or citations.claims.get(name)
        if term.sql or not (source and source.calculation):
            return None
        values = [given.value for given in source.calculation.inputs]
        if not is_own_result and term.value in values and term.value != source.calculation.result:
            return None  # It means one of that claim's own figures.
        self.scales_are_known &= all(given.unit or not given.cites for given in source.calculation.inputs)
        self.evidence += source.evidence
        self.doubts += source.doubts
        self.uses += source.calculation.uses if is_own_result else [*source.calculation.uses, name]
        return source.calculation

    def _query(self, cite: str) -> Query:
        """Return a query that the seat has run, with only the row that is cited if one is."""
        match = RESULT_ID.fullmatch(cite.upper())
        query = self._citations.shown.queries.get(match[1]) if match else None
        if not (match and query) or (match[2] and not 0 < int(match[2]) <= len(query.rows)):
            raise NoValue(f"{shorten(cite, 40)} is not among the results that you were given.")
        return query.model_copy(update={"rows": [query.rows[int(match[2]) - 1]]}) if match[2] else query

    def _copy(self, earlier: Calculation) -> str:
        """Add another calculation's inputs and steps, and return its expression under their new names."""
        names: dict[str, str] = {}

        def label(quantity: calculations.Quantity) -> str:
            is_shared = names[quantity.name] != quantity.name
            return f"{quantity.words} (for {earlier.label})" if is_shared else quantity.words

        for given in earlier.inputs:
            same = [own for own in self.inputs if self._is_same(own, given)]
            names[given.name] = same[0].name if same else self._free(given.name)
            if not same:
                self.inputs.append(given.model_copy(update={"name": names[given.name], "label": label(given)}))
        for step in earlier.steps:
            expression, names[step.name] = renamed(step.expression, names), self._free(step.name)
            self._add_step(names[step.name], label(step), expression, step.unit)
        return renamed(earlier.expression, names)

    def _is_same(self, own: Input, other: Input) -> bool:
        """Tell whether one input can stand for another in an expression."""
        is_one_figure = input_identity(own, self.evidence, None) == input_identity(other, self.evidence, None)
        return is_one_figure and (own.value, own.unit) == (other.value, other.unit)

    def _add(self, found: TracedInput, label: str) -> None:
        self.inputs.append(found.input.model_copy(update={"label": label}))
        self.scales_are_known &= found.has_known_scale
        self.evidence += found.evidence
        self.doubts += found.doubts

    def _add_step(self, name: str, label: str, expression: str, unit: str) -> None:
        self.steps.append(calculations.Step(name=name, label=label, expression=expression, unit=unit, value=0))

    def _free(self, name: str) -> str:
        numbered = (f"{name}_{number}" for number in range(2, len(self._taken) + 3))
        free = next(candidate for candidate in (name, *numbered) if candidate not in self._taken)
        self._taken.add(free)
        return free


def _require_defined(written: Sum, names: dict[str, str], expressions: Sequence[Expression]) -> None:
    """Raise `NoValue` if an expression uses a name that is no input and no earlier step."""
    in_order = list(names.values())  # The inputs, and then the steps.
    for known, expression in enumerate(expressions, len(written.inputs)):
        if unknown := expression.names.difference(in_order[:known]):
            raise NoValue(f"It uses {shorten(min(unknown), 40)}, which is not among its inputs or earlier steps.")


def _label(name: str) -> str:
    return shorten(one_line(name.replace("_", " ")), 80)


def _tidied(text: str, names: dict[str, str]) -> Expression:
    """Read an expression whatever the spaces and case of its names, and the separators in its numbers."""
    spellings = {spelling.lower(): name for spelling, name in names.items() if spelling}
    pattern = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    text = re.sub(rf"(?<!\w)(?:{pattern})(?![\w(])", lambda match: spellings.get(match[0], match[0]), text.lower())
    return Expression(re.sub(r"(?<=\d),(?=\d{3}\b)", "", text))
