"""A calculation as a model writes it, and the search for each of its inputs in the sources."""

import re
from collections.abc import Sequence

from pydantic import Field

from rebut.case.arithmetic import Expression, NoValue
from rebut.case.calculations import Calculation, Comparison, Input, Requirement, Take, calculate, decimal, margin, shown
from rebut.case.claims import Evidence
from rebut.clerk.checks.citations import Citations, look_up, source_path
from rebut.clerk.checks.columns import aggregate, table_of
from rebut.clerk.numbers.match import check_input, gives
from rebut.clerk.numbers.sources import SourceFigure, calculated
from rebut.engine.replies import Reply
from rebut.text import one_line, shorten

_MOST_INPUTS = 24
# Numbers that an expression may hold without a source: small counts, the calendar, and changes of scale.
_CONSTANTS = {*range(13), 24, 30, 52, 60, 100, 360, 365, 10**3, 10**6, 10**9}


class Term(Reply):
    name: str = Field(description="Such as yearly_rent.")
    cite: str = Field(description='A sentence id, or "user".')
    value: float | None = Field(default=None, description="As it is given. Null for a column.")
    take: Take = "value"
    column: str = ""
    where: str = Field(default="", description="Only the rows that have a cell with this text.")


class Sum(Reply):
    label: str = Field(description="What the result is, with its unit.")
    inputs: list[Term]
    expression: str = Field(description="Over the inputs' names.")
    must_be: Comparison | None = None
    limit: float | None = None


def work_out(written: Sum, citations: Citations, cited: Sequence[Evidence]) -> tuple[Calculation, list[Evidence]]:
    """Work out a sum. Return it with the sentences that give its inputs, or raise `NoValue` with the reason."""
    if len(written.inputs) > _MOST_INPUTS:
        raise NoValue(f"It has more than {_MOST_INPUTS} inputs. Have code sum a column instead.")
    expression, terms = _tidied(written)
    if unknown := expression.names - terms.keys():
        raise NoValue(f"It uses {shorten(min(unknown), 40)}, which is not among its inputs.")
    found = [_input(name, term, citations) for name, term in terms.items() if name in expression.names]
    if not found:
        raise NoValue("It has no inputs.")
    evidence = [sentence for _, sentences in found for sentence in sentences]
    known = [*citations.figures([*cited, *evidence]), *citations.user_figures]
    requirement = None
    if written.must_be and written.limit is not None:
        requirement = Requirement(comparison=written.must_be, limit=written.limit)
    limits = [requirement.limit] if requirement and requirement.limit not in (0, 1) else []
    for number in [*(literal for literal in expression.numbers if literal not in _CONSTANTS), *limits]:
        if not any(gives(given, decimal(number)) for given in known):
            raise NoValue(f"Neither the cited text nor the user gives {shown(number)}.")
    inputs = [given for given, _ in found]
    tied = _in_summed_tables(found, citations)
    return calculate(one_line(written.label), expression.text, inputs, requirement, tied), evidence


def figures_of(calculation: Calculation) -> list[SourceFigure]:
    """List the figures that a text may take from a calculation: inputs, result, limit, margin and break-even values."""
    values = [value for given in calculation.inputs for value in (given.value, given.break_even) if value is not None]
    values += [*Expression(calculation.expression).numbers, calculation.result, abs(calculation.result)]
    numbers = list(map(decimal, values))
    if calculation.requirement:
        numbers += [decimal(calculation.requirement.limit), margin(calculation)]
    return calculated(numbers)


def _in_summed_tables(found: Sequence[tuple[Input, list[Evidence]]], citations: Citations) -> set[str]:
    """Name the single figures that stand in a table whose column another input sums or averages."""
    tables = [(given, table_of(row, citations.document(row))) for given, rows in found for row in rows]
    summed = [table for given, table in tables if given.take in ("sum", "average")]
    return {given.name for given, table in tables if given.take == "value" and table in summed}


def _tidied(written: Sum) -> tuple[Expression, dict[str, Term]]:
    """Turn a sum's names into identifiers, whatever their spaces and case, and strip the separators from
    its numbers.
    """
    terms = {re.sub(r"\W+", "_", term.name).strip("_").lower(): term for term in written.inputs}
    if len(terms) < len(written.inputs):
        raise NoValue("Two of its inputs have the same name.")
    text = written.expression.lower()
    for name, term in sorted(terms.items(), key=lambda item: -len(item[0])):
        text = re.sub(rf"(?<!\w){re.escape(term.name.lower())}(?!\w)", name, text) if name else text
    return Expression(re.sub(r"(?<=\d),(?=\d{3}\b)", "", text)), terms


def _input(name: str, term: Term, citations: Citations) -> tuple[Input, list[Evidence]]:
    from_user = "user" in term.cite.lower()
    sentences, unknown = ([], []) if from_user else look_up([term.cite], citations.shown)
    if unknown or not (from_user or sentences):
        raise NoValue(f"Its input {name} cites no sentence among those given.")
    if term.take != "value" and sentences:
        value, origin = aggregate(term.take, term.column, term.where, sentences[0], citations.document(sentences[0]))
        place = f"{sentences[0].location}, a row of the table whose {term.take} was taken"
        row = sentences[0].model_copy(update={"location": place})
        how = term.model_dump(include={"take", "column", "where"})
        return Input(name=name, value=float(value), origin=origin, cites=[row.id], **how), [row]
    if term.value is None:
        raise NoValue(f"Its input {name} has no value.")
    known = citations.user_figures if from_user else citations.figures(sentences)
    if not (fitting := [given for given in known if gives(given, decimal(term.value))]):
        raise NoValue(f"{'The user' if from_user else 'The cited text'} does not give {shown(term.value)}, for {name}.")
    if term.value < 0 and all(min(given.figure.values) >= 0 for given in fitting):
        raise NoValue(f"{shown(-term.value)} is not negative where it is given. Subtract it in the expression.")
    if faults := check_input(name, decimal(term.value), known, term.column).faults:
        raise NoValue(" ".join(faults))
    origin = f"from {source_path(sentences[0])}, {sentences[0].location}" if sentences else "from the user's words"
    return Input(name=name, value=term.value, origin=origin, cites=[sentence.id for sentence in sentences]), sentences
