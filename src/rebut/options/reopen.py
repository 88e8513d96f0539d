"""What a person can add to a decision, at a pause or when it is reopened."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints

from rebut.options.base import MAX_CONTEXT, MOST_CRITERIA, Options, Phrase
from rebut.options.flags import Flag
from rebut.readers.masking import masked


class Objection(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True)

    claim: str = Field(min_length=1, max_length=40, description="A claim's id.")
    reason: str = Field(min_length=1, max_length=2_000)


def _as_objections(given: Any) -> Any:
    """Convert objections written as CLAIM=REASON, or as a mapping from claim to reason, to a list of dicts."""
    if isinstance(given, Mapping):
        return [{"claim": claim, "reason": reason} for claim, reason in given.items()]
    if isinstance(given, str) or not isinstance(given, Iterable):
        given = [given]
    objections = []
    for objection in given:
        if not isinstance(objection, str):
            objections.append(objection)
        elif "=" in objection:
            claim, reason = objection.split("=", 1)
            objections.append({"claim": claim, "reason": reason})
        else:
            raise ValueError("needs the form CLAIM=REASON, such as F2=The quote has expired")
    return objections


def _masked(objection: Objection) -> Objection:
    return objection.model_copy(update={"reason": masked(objection.reason)})


Objections = Annotated[
    list[Objection],
    Field(max_length=20, description="Objections to claims. Judges are not told whose they are."),
    BeforeValidator(_as_objections),
    AfterValidator(lambda given: [_masked(objection) for objection in given]),
    Flag("--object OBJECTION", "CLAIM=REASON, such as 'F2=The quote has expired'. Judges are not told whose it is."),
]
Texts = Annotated[list[Annotated[str, Field(max_length=2_000), AfterValidator(masked)]], Field(max_length=20)]


class Interjection(BaseModel):
    """A person's answer to a pause. An empty one lets the run go on as it is."""

    model_config = ConfigDict(extra="forbid")

    options: Annotated[Texts | None, Flag("--option TEXT", "All of the options, at a pause for the framing.")] = None
    require: Annotated[Texts | None, Flag("--require TEXT", "All of the requirements, likewise.")] = None
    goals: Annotated[Texts | None, Flag("--goal TEXT", "All of the goals, likewise.")] = None
    replaces: Annotated[Texts, Flag("--replaces NEW=OLD", "Confirm that one source replaces another, likewise.")] = []
    questions: Annotated[Texts, Flag("--question TEXT", "For the advocates, at a pause after the openings.")] = []
    objections: Objections = []

    def suits(self, moment: object) -> bool:
        """Say whether everything in this answer can be used at the pause called `moment`."""
        corrects = (self.options, self.require, self.goals) != (None, None, None) or bool(self.replaces)
        joins = bool(self.questions or self.objections)
        return (moment == "framing" or not corrects) and (moment == "openings" or not joins)


Statement = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=5_000)]


class Additions(Options):
    """What a person can add to a decision, besides documents."""

    facts: Annotated[list[Statement], Flag("--fact TEXT")] = Field(
        default=[], max_length=20, description="Facts that you know. Each becomes a source, marked as your statement."
    )
    objections: Objections = []
    context: Annotated[str, Flag("--context TEXT")] = Field(
        default="", max_length=MAX_CONTEXT, description="More goals and constraints. They override the earlier ones."
    )
    options: Annotated[list[Phrase], Flag("--option TEXT")] = Field(default=[], description="Further options.")
    require: Annotated[list[Phrase], Flag("--require TEXT")] = Field(
        default=[], max_length=MOST_CRITERIA, description="Further requirements."
    )
    goals: Annotated[list[Phrase], Flag("--goal TEXT")] = Field(
        default=[],
        max_length=MOST_CRITERIA,
        description="All of the goals, weightiest first, in place of the earlier ones.",
    )
    replaces: Annotated[list[Statement], Flag("--replaces NEW=OLD")] = Field(
        default=[], description="One source replaces another, which then weighs nothing."
    )
