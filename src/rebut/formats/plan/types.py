"""The result of `plan`."""

from pydantic import BaseModel, Field

from rebut.case.entries import Concluded
from rebut.engine.approval import Approval
from rebut.record.results import Outcome, Result
from rebut.tools.tool import Change
from rebut.tools.toolbox import ToolUse


class PlanStep(BaseModel):
    number: int
    text: str
    tool: str | None = Field(description="The tool that the planner expects it to take.")


class Concern(BaseModel):
    id: str
    critic: str
    text: str
    blocking: bool


class Critique(BaseModel):
    critic: str
    concerns: list[Concern]
    suggestions: list[str]
    score: float
    score_from_concerns: bool = Field(description="The critic gave no score, so it is 1.0 less 0.1 for each concern.")


class Proposal(BaseModel):
    plan: list[PlanStep]
    answers: dict[str, str] = Field(description="The planner's answer to each concern of the round before, by id.")


class Round(Proposal):
    number: int
    critiques: list[Critique]
    score: float = Field(description="The lowest of the critics' scores.")
    consensus: bool

    @property
    def concerns(self) -> list[Concern]:
        return [concern for critique in self.critiques for concern in critique.concerns]


class Fault(BaseModel):
    text: str
    blocking: bool


class Review(BaseModel):
    """A critic's check of what was delivered."""

    critic: str
    number: int = Field(description="1 for the work as first delivered, and 2 after mending.")
    finding: str
    faults: list[Fault]
    accepted: bool = Field(description="It found no blocking fault.")


class Work(Outcome):
    workspace: str = ""
    decision: Concluded | None = Field(default=None, description="The one that it carries out, with --from.")
    threshold: float = 0.8
    rounds: list[Round] = []
    consensus: bool = False
    plan: list[PlanStep] = []
    open_concerns: list[Concern] = []
    executed: bool = Field(default=False, description="Whether the executor began.")
    done: bool = Field(default=False, description="The executor declared the task done, and no review disputes it.")
    says_done: list[str] = Field(default=[], description="The roles that hold the task to be done.")
    account: str = Field(default="", description="The executor's last words.")
    read: list[ToolUse] = Field(default=[], description="What the planner and the critics read of the workspace.")
    steps: list[ToolUse] = []
    reviews: list[Review] = []
    untraced: dict[str, list[str]] = Field(
        default={}, description="By delivered file, figures from nothing that was read or calculated."
    )
    files_changed: list[Change] = []
    pending: Approval | None = Field(default=None, description="The question on which the run stopped.")


class PlanResult(Work, Result):
    """The result of `plan`."""
