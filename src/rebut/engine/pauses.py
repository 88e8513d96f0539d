"""Stopping for a person: to correct the framing, or to join in after the openings."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from rebut.case.claims import Claim
from rebut.case.entries import Objection, Replacement
from rebut.case.question import Question
from rebut.engine.flags import Flag
from rebut.readers.masking import masked

Moment = Literal["framing", "openings"]


class Pause(BaseModel):
    moment: Moment
    question: Question
    claims: list[Claim] = []
    proposed: list[Replacement] = []  # Replacements that wait for the person's word.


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


Objections = Annotated[
    list[Objection],
    Field(max_length=20, description="Objections to claims. Judges are not told whose they are."),
    BeforeValidator(_as_objections),
    AfterValidator(lambda given: [one.model_copy(update={"reason": masked(one.reason)}) for one in given]),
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
        return (moment == "framing" or not corrects) and (
            moment == "openings" or not (self.questions or self.objections)
        )


# None means that there is nobody to ask.
Consultant = Callable[[Pause], Interjection | Awaitable[Interjection | None] | None]
