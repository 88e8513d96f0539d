"""What a format declares, so that the runner and the faces can handle one that they have never seen."""

from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Generic, TypeVar

from pydantic.fields import FieldInfo

from rebut.case.case import Case
from rebut.case.claims import Claim
from rebut.engine.approval import Supervisor
from rebut.engine.debate import Debate
from rebut.engine.spec import Spec
from rebut.options.base import Options
from rebut.options.flags import is_plain
from rebut.record.results import Outcome, Result


@dataclass(frozen=True)
class Expected:
    """A role's share of a run without retries. The token counts are for a typical one of its calls."""

    role: str
    calls: int
    input_tokens: int
    output_tokens: int
    shared_tokens: int = 0  # Of the seat's shared text, which `input_tokens` leaves out.
    repeated_tokens: int = 0  # Of `input_tokens`, those that the seat's last call sent too, and so left in the cache.
    searches: int = 0  # That each call sends to the web.


@dataclass(frozen=True)
class Contestable:
    """What a result rests on, for a challenger."""

    verdict: str
    claims: Sequence[Claim]
    conditions: Sequence[Claim] = ()  # What each side said would change its mind.
    findings: Mapping[str, Sequence[str]] = field(default_factory=dict)  # The ids of the claims behind each belief.


O = TypeVar("O", bound=Options)  # noqa: E741
R = TypeVar("R", bound=Result)


@dataclass(frozen=True)
class Job(Generic[O, R]):
    """What formats and studies both declare: all that it takes to assemble, estimate and store a run."""

    name: str
    protocol: Callable[[Debate, Any], Awaitable[Outcome]]
    options: type[O]
    result: type[R]
    roles: Callable[[O], Sequence[str]]
    # Given the tokens of source text, which are 0 if there are no sources.
    estimate: Callable[[Spec, O, int], list[Expected]]
    _: KW_ONLY
    about: str = ""  # One sentence, for help and for the web app.
    noun: str = "question"  # What the user gives it.
    # Warnings for the user. It raises `InputError` if the run makes no sense, before anything is spent.
    review: Callable[[Spec, O], list[str]] = lambda spec, options: []
    # Raises `InputError` if the tools or callbacks that the caller lends the run do not suit its options.
    inspect: Callable[[O, Supervisor], None] = lambda options, supervisor: None
    # The keys of `Encoders` that its embedded clerk uses, so that they are downloaded before the run begins.
    encoders: Sequence[str] = ("embedding", "entailment", "questions")
    # How many web searches a run makes by itself, if it has a service. `Expected` counts those of its seats.
    searches: Callable[[O], int] = lambda options: 0
    # Turns a role into several, as "juror" into "juror-1" and so on. It is told which roles the user cast.
    expand_cast: Callable[[O, dict[str, str], Collection[str]], dict[str, str]] = lambda options, cast, named: cast


@dataclass(frozen=True)
class Format(Job[O, R]):
    protocol: Callable[[Debate, O], Awaitable[Outcome]]
    _: KW_ONLY
    # The role that rules, and that `rejudge` calls again.
    judge: str | None = None
    # Its outcome as a view of the case. With one, a run stores only the headline that its protocol returns.
    view: Callable[[Case, Spec], Outcome] | None = None
    # With this and a view, its runs can be struck from and tested against new documents.
    contestable: Callable[[R], Contestable] | None = None
    # The protocols that carry an inquiry on, under "reopen" and "rejudge".
    continuations: Mapping[str, Callable[[Debate, O], Awaitable[Outcome]]] = field(default_factory=dict)
    # Options that a web request may set, besides numbers, switches and fixed choices. None may be a path or command.
    open_options: Collection[str] = ()
    offered: bool = True  # False if only other jobs start it.

    @property
    def open_fields(self) -> dict[str, FieldInfo]:
        """Return the options that a request over HTTP or MCP may set."""
        fields = self.options.model_fields.items()
        return {name: info for name, info in fields if name in self.open_options or is_plain(info)}
