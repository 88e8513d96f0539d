"""The configured models, and whether each of them and a search service answers."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from pydantic import BaseModel, Field

from rebut.engine.debate import Debate
from rebut.engine.format import Format
from rebut.engine.replies import Reply
from rebut.engine.spec import SeatTest
from rebut.engine.templates import Prompts
from rebut.errors import InputError
from rebut.models.catalog import EMBEDDED_DEFAULT, PROVIDERS, ModelCard
from rebut.options.base import Options
from rebut.record.messages import MessageField
from rebut.record.results import Outcome, Result
from rebut.remedies import with_full_stop
from rebut.runner import casting, lifecycle
from rebut.runner.config import Config
from rebut.runner.seats.examination import examine
from rebut.runner.settings import Settings
from rebut.text import counted

KeyState = Literal["set", "missing", "not needed", "cloud sign-in", "signed in", "signed out"]

_ROLE = "speaker"
_QUERY = "Eiffel Tower height"


class Trial(BaseModel):
    works: bool
    detail: MessageField = Field(description="What came back, or the fault and its remedy.")
    notices: list[MessageField] = []
    cost_usd: float | None = 0.0
    seats: SeatTest | None = Field(default=None, description="Null unless the model must earn its seats.")


class ModelStatus(BaseModel):
    name: str
    context_window: int
    context_assumed: bool = Field(description="True if neither the configuration, the price list nor a server gave it.")
    input_price: float | None = Field(description="USD for a million tokens. Null if it is unknown.")
    output_price: float | None
    key: KeyState
    key_variable: str | None
    test: Trial | None = None


class SearchStatus(BaseModel):
    name: str
    test: Trial | None = None


class ModelList(BaseModel):
    models: list[ModelStatus]
    search: SearchStatus | None = None

    @property
    def trials(self) -> dict[str, Trial]:
        return {status.name: status.test for status in (*self.models, self.search) if status and status.test}


def describe(named: Sequence[str], base_url: str | None, config: Config, keys: Mapping[str, str]) -> ModelList:
    """List the named models, or else all that the configuration would use."""
    names = named or [config.model or EMBEDDED_DEFAULT, *config.roles.values(), *config.models]
    cards = [ModelCard(name, options) for name, options in casting.model_options(names, base_url, config).items()]
    search = SearchStatus(name=config.web) if config.web else None
    return ModelList(models=[_status(card, keys) for card in cards], search=search)


def _status(card: ModelCard, keys: Mapping[str, str]) -> ModelStatus:
    input_price, output_price = card.prices or (None, None)
    return ModelStatus(
        name=card.name,
        context_window=card.context_window,
        context_assumed=not card.known_window,
        input_price=input_price,
        output_price=output_price,
        key=_key_state(card, keys),
        key_variable=next(iter(card.key_variables), None),
    )


def _key_state(card: ModelCard, keys: Mapping[str, str]) -> KeyState:
    try:
        key = card.key(keys)
    except InputError:
        return "signed out" if card.provider == "chatgpt" else "missing"
    if card.provider == "chatgpt":
        return "signed in"
    if key:
        return "set"
    return "cloud sign-in" if PROVIDERS[card.provider].sign_in else "not needed"


async def try_each(
    found: ModelList, named: Sequence[str], base_url: str | None, config: Config, keys: Mapping[str, str]
) -> None:
    """Fill in each test. The embedded default is a large download, so it is tried only if the user named it."""
    chosen = {*named, config.model, *config.roles.values(), *config.models}
    models = [status for status in found.models if status.name in chosen]
    if not (models or found.search):
        raise InputError("There is nothing to test. Name a model with -m, or a search service with --web.")
    options = casting.model_options([status.name for status in models], base_url, config)
    limits = config.limits.model_copy(update={"attempts": 2})
    plain = Config(models=options, limits=limits, web_url=config.web_url)

    async def fill(status: ModelStatus | SearchStatus) -> None:
        if isinstance(status, ModelStatus):
            await _try_model(status, Settings(model=status.name, config=plain, keys=keys, stream=True))
        else:
            status.test = await _trial(_search, [], Settings(web=status.name, config=plain))

    statuses: list[ModelStatus | SearchStatus] = [*models, *filter(None, [found.search])]
    await asyncio.gather(*map(fill, statuses))


async def _try_model(status: ModelStatus, settings: Settings) -> None:
    """Call a model, give it the seat test if it needs one, and take up what its server says of its context."""
    seats = None

    async def call_and_examine(debate: Debate) -> str:
        nonlocal seats
        card = debate.card(_ROLE)
        status.context_window, status.context_assumed = card.context_window, not card.known_window
        answer = await _ask(debate)
        if card.must_earn_seats:
            seats = await examine(debate, _ROLE)
        return answer

    status.test = await _trial(call_and_examine, [_ROLE], settings)
    status.test.seats = seats


async def _trial(protocol: Callable[[Debate], Awaitable[str]], roles: list[str], settings: Settings) -> Trial:
    """Run a test protocol as an ordinary run, so that it takes the same path, in a temporary store."""

    async def whole(debate: Debate, _: Options) -> Outcome:
        return Outcome(summary=await protocol(debate))

    job = Format("test", whole, Options, Result, lambda _: roles, lambda *_: [], encoders=())
    with TemporaryDirectory() as folder:
        try:
            result = await lifecycle.start(job, "A test", {}, settings | {"store": Path(folder, "test.db")})
        except InputError as error:
            return Trial(works=False, detail=str(error))
    works, detail = result.status == "complete", result.summary
    if not works:  # The reason for the stop also says how to resume, and a trial cannot be resumed.
        detail = with_full_stop(result.failures[-1].reason if result.failures else result.stop_reason or "")
    return Trial(works=works, detail=detail, notices=result.notices, cost_usd=result.usage.cost_usd)


class _Capital(Reply):
    city: str = Field(min_length=1, max_length=60)


async def _ask(debate: Debate) -> str:
    prompts = Prompts()
    seat = debate.seat(_ROLE, prompts.inline("rules", "Answer briefly."))
    reply = await seat.ask(prompts.inline("test", "What is the capital of France?"), _Capital, tokens=40)
    return f"Asked for the capital of France, it streamed “{reply.city}” in the right form."


async def _search(debate: Debate) -> str:
    pages = await debate.web.search(_QUERY) if debate.web else []
    if not pages:
        raise InputError(f"It answered, but found nothing for “{_QUERY}”. Check its address and its engines.")
    return f"It found {counted(len(pages), 'page')} for “{_QUERY}”."
