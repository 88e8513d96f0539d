"""A question as it was framed: what is asked, the answers on offer, and what they are judged by."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field

from rebut.case.calculations import COMPARISONS, Comparison
from rebut.case.claims import SIDES
from rebut.case.units import written
from rebut.errors import InputError
from rebut.text import one_line, words

MOST_OPTIONS = 6
_LETTERS = "ABCDEFGH"
_NO_CHOICE = {
    "too_close": "too close to call",
    "none_fits": "no option meets the requirements",
    "insufficient_evidence": "not enough evidence to decide",
}


class Option(BaseModel):
    id: str = Field(description='"for" and "against" if there are two, and otherwise a letter.')
    text: str

    @property
    def letter(self) -> str:
        """Return the letter that begins the ids of its advocate's claims."""
        return self.id[0].upper()


class Limit(BaseModel):
    """The bound that a requirement puts on a number, such as at most 1.5 in "£ million"."""

    comparison: Comparison
    value: float
    unit: str = ""

    def __str__(self) -> str:
        return f"{COMPARISONS[self.comparison][1]} {written(self.value, self.unit, exact=True)}"


class Criterion(BaseModel):
    id: str
    text: str
    kind: Literal["requirement", "goal"] = Field(description="An option that fails a requirement cannot win.")
    limit: Limit | None = Field(default=None, description="Set for a requirement that bounds a number.")


class Question(BaseModel):
    text: str
    kind: Literal["fact", "choice"]
    yes_or_no: bool = Field(description="Whether the two options are to accept and to reject the statement.")
    statement: str = Field(description="What the first option's advocate holds, as a sentence.")
    options: list[Option]
    criteria: list[Criterion] = []
    offered: str = Field(
        default="", description="Another course that the sources put forward. It is not an option yet."
    )

    @property
    def ids(self) -> list[str]:
        return [option.id for option in self.options]

    @property
    def choice(self) -> tuple[str, ...] | None:
        """Return the options' texts, unless they only stand for yes and no."""
        return None if self.yes_or_no else tuple(option.text for option in self.options)

    @property
    def two_sided(self) -> bool:
        return len(self.options) == 2

    @property
    def requirements(self) -> list[Criterion]:
        return [criterion for criterion in self.criteria if criterion.kind == "requirement"]

    @property
    def goals(self) -> list[Criterion]:
        return [criterion for criterion in self.criteria if criterion.kind == "goal"]

    @property
    def phrases(self) -> list[str]:
        """Return the texts of the options and the criteria."""
        return [*(option.text for option in self.options), *(criterion.text for criterion in self.criteria)]

    def option(self, option_id: str) -> Option:
        return next(option for option in self.options if option.id == option_id)

    def name(self, option_id: str) -> str:
        return option_id.capitalize() if self.yes_or_no else self.option(option_id).text

    def verdict_name(self, verdict: str) -> str:
        """Return an option's text, or words for a verdict that chooses none."""
        return self.option(verdict).text if verdict in self.ids else _NO_CHOICE.get(verdict, verdict)

    def case_title(self, option_id: str) -> str:
        return f"The case {option_id}" if self.yes_or_no else f"The case for {self.name(option_id)}"

    def position(self, option_id: str) -> str:
        """Word an option's position, to complete "argues ..."."""
        if not self.yes_or_no:
            rivals = " or ".join(option.text for option in self.options if option.id != option_id)
            return f"for {self.name(option_id)} rather than {rivals}"
        if self.text.endswith(("?", "？")):
            return f"that the answer is {'yes' if option_id == 'for' else 'no'}"
        return f"{option_id} the motion"

    def as_proposal(self, option_id: str) -> "Question":
        """Return the yes-or-no question of whether to choose one option."""
        statement = self.statement if self.yes_or_no else f"We should choose {self.name(option_id)}."
        return yes_or_no(statement, statement, "choice")

    def neutral_queries(self) -> list[str]:
        """List searches that lean neither way."""
        if self.kind == "fact":
            return [self.statement]
        subjects = self.choice or [self.statement]
        return [
            angle.format(subject) for subject in subjects for angle in ("{}", "benefits: {}", "harms and risks: {}")
        ]

    def with_options(self, texts: Sequence[str]) -> "Question":
        """Return the question with more options. Those that it has keep their ids, since claims refer to them."""
        added = distinct([*(option.text for option in self.options), *texts])[len(self.options) :]
        require_few_enough(len(self.options) + len(added))
        free = [letter for letter in _LETTERS if letter not in {option.letter for option in self.options}]
        options = [*self.options, *(Option(id=letter, text=text) for letter, text in zip(free, added, strict=False))]
        widened = {"options": options, "yes_or_no": False, "kind": "choice", "offered": ""}
        return self.model_copy(update=widened) if added else self

    def with_criteria(self, requirements: Sequence[str], goals: Sequence[str]) -> "Question":
        """Return the question with these criteria in place of its own.

        One that it already has keeps its id, and no id is used again.
        """
        known = {(criterion.kind, criterion.text): criterion for criterion in self.criteria}
        number = max((int(criterion.id.rpartition("_")[2]) for criterion in self.criteria), default=0)
        required, criteria = distinct(requirements), []
        for text in distinct([*required, *goals]):
            kind: Literal["requirement", "goal"] = "requirement" if text in required else "goal"
            if (kind, text) not in known:
                number += 1
            criteria.append(known.get((kind, text)) or Criterion(id=f"{kind}_{number}", text=text, kind=kind))
        return self.model_copy(update={"criteria": criteria})


def choice_among(text: str, options: Sequence[str]) -> Question:
    named = distinct(options)
    if len(named) < 2:
        raise InputError("A choice needs at least two different options. Doing nothing can be one of them.")
    require_few_enough(len(named))
    ids: Sequence[str] = SIDES if len(named) == 2 else _LETTERS
    return Question(
        text=text,
        kind="choice",
        yes_or_no=False,
        statement=f"{named[0]} is a better choice than {' or '.join(named[1:])}.",
        options=[Option(id=name, text=option) for name, option in zip(ids, named, strict=False)],
    )


def yes_or_no(text: str, statement: str, kind: Literal["fact", "choice"], answers: Sequence[str] = ()) -> Question:
    """Frame a yes-or-no question. `answers` say in full what yes and no would mean."""
    named = answers if len(distinct(answers)) == len(answers) == 2 else ("Yes", "No")
    options = [Option(id=side, text=answer) for side, answer in zip(SIDES, named, strict=True)]
    return Question(text=text, kind=kind, yes_or_no=True, statement=statement, options=options)


def distinct(texts: Sequence[str]) -> list[str]:
    """Drop blank texts, and any that repeats an earlier one but for letter case and spacing."""
    found: dict[str, str] = {}
    for text in filter(words, map(one_line, texts)):
        found.setdefault(text.casefold().rstrip("."), text)
    return list(found.values())


def require_few_enough(options: int) -> None:
    if options > MOST_OPTIONS:
        raise InputError(f"There are {options} options, and a debate takes at most {MOST_OPTIONS}. Drop the weakest.")
