"""A vendor's model that the price list lacks is held to the budget, and is cached like any other."""

import pytest
from engine.test_caching import answer, three_seats
from helpers import configure
from protocols import ASK, FOUND, RULES, Finding, ask_once, play
from standin import StandIn

import rebut
from rebut.errors import InputError
from rebut.models.catalog import PROVIDERS, ModelCard, ModelOptions

CLAUDE = "anthropic:claude-zeta-9"
UNLISTED = [
    CLAUDE,
    "openai:gpt-9",
    "google:gemini-9",
    "azure:gpt-9",
    "openrouter:openai/gpt-9",
    "bedrock:us.anthropic.claude-zeta-9",
    "openrouter:anthropic/claude-zeta-9",
    "openrouter:new-maker/first",
]


@pytest.fixture(autouse=True)
def region(monkeypatch):
    monkeypatch.setenv("AWS_REGION", "us-east-1")


@pytest.mark.parametrize("model", UNLISTED)
def test_with_no_budget_nothing_is_sent_even_to_this_machine(model, server):
    result = play(ask_once, server, model, budget=0)
    assert (result.status, server.requests) == ("stopped", [])
    assert "counts it at its vendor's dearest price" in result.notices[0]


def test_every_vendor_has_a_dearest_price_and_so_has_a_vendors_own_address():
    vendors = [name for name in PROVIDERS if name not in ("compat", "ollama", "local", "chatgpt")]
    assert all(ModelCard(f"{name}:unheard-of").most_cost(1, 1) for name in vendors)
    assert ModelCard("compat:unheard-of", ModelOptions(base_url="https://api.x.ai/v1")).most_cost(1, 1)
    for listed in ("anthropic:claude-opus-4-1", "anthropic:claude-sonnet-5-5"):
        assert ModelCard(CLAUDE).most_cost(500_000, 9_000) >= ModelCard(listed).most_cost(500_000, 9_000)


@pytest.mark.parametrize("model", ["compat:my-model", "ollama:qwen3", "openrouter:new-maker/first:free"])
def test_a_model_of_ones_own_or_a_free_one_needs_no_budget(model, server):
    server.script = lambda request: FOUND
    result = play(ask_once, server, model, budget=0)
    assert (result.status, result.usage.possible_cost_usd) == ("complete", 0)


def test_the_budget_holds_at_the_dearest_price_which_is_not_shown_as_the_cost():
    async def ask_on(debate):
        for number in range(200):
            await debate.seat(f"seat-{number}", RULES, role="speaker").ask(ASK, Finding, tokens=100)

    with StandIn(lambda request: FOUND, prices=(15, 75)) as server:
        result = play(ask_on, server, CLAUDE, options="reasoning_tokens = 0", budget=0.03)
    assert "--budget" in result.stop_reason
    assert 0 < server.billed == pytest.approx(result.usage.possible_cost_usd)
    assert server.billed <= 0.03
    assert (result.usage.cost_usd, result.usage.unpriced_models) == (None, [CLAUDE])


def test_the_estimate_has_the_dearest_price_and_a_tournament_needs_a_budget(server, tmp_path):
    usage = rebut.estimate("solo", "We should build a tram line", model=CLAUDE).usage
    assert (usage.cost_usd, usage.priced_cost_usd, usage.possible_cost_usd > 0) == (None, 0, True)
    (tmp_path / "cup.toml").write_text(f'models = ["{CLAUDE}", "openai:gpt-9"]\nmotions = ["Zoos are good"]')
    with pytest.raises(InputError, match="needs --budget"):
        rebut.tournament(tmp_path / "cup.toml")


def test_resuming_takes_up_a_price_that_was_configured_since(server, docs):
    settings = server.settings("openai:gpt-9")
    stopped = rebut.solo("We should build a tram line", docs=docs, budget=0.5, **settings)
    assert (stopped.status, server.requests) == ("stopped", [])
    configure('[models."openai:gpt-9"]\ninput_price = 1\noutput_price = 5')
    resumed = rebut.resume(stopped.id, keys=settings["keys"])
    assert (resumed.status, 0 < resumed.usage.cost_usd < 0.5) == ("complete", True)


@pytest.mark.parametrize("prices", ["", "input_price = 3\noutput_price = 15"])
@pytest.mark.parametrize("model", [name for name in UNLISTED if "new-maker" not in name])
def test_the_shared_text_is_cached_with_no_price_or_with_ones_own(model, prices, server):
    server.script, server.latency = answer, 0.02
    play(three_seats, server, model, options=prices, budget=100)
    assert [request.tokens.read > 30_000 for request in server.requests] == [False] + [True] * 5
