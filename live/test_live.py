"""Against the real services, with your keys. It costs at most $0.25 a model and $0.04 for Exa.

    pytest live

A service without its key or address is skipped. REBUT_LIVE_MODELS, separated by spaces, replaces the list of models.
"""

import os
from pathlib import Path

import pytest

import rebut
from rebut.models.catalog import ModelCard
from rebut.runner.config import Config

# Each with the variable that shows it to be set up.
DEFAULTS = {
    "openai:gpt-5.4-mini": "OPENAI_API_KEY",
    "openai:gpt-5.1-codex-mini": "OPENAI_API_KEY",  # It answers only on the Responses API.
    "anthropic:claude-haiku-4-5": "ANTHROPIC_API_KEY",
    "google:gemini-3.8-flash": "GOOGLE_API_KEY",
    "openrouter:google/gemini-3.8-flash": "OPENROUTER_API_KEY",
    "azure:gpt-5.4-mini": "AZURE_OPENAI_API_KEY",
    "bedrock:global.anthropic.claude-haiku-4-5-20251001-v1:0": "AWS_BEARER_TOKEN_BEDROCK",
    "vertex:gemini-3.8-flash": "GOOGLE_CLOUD_PROJECT",
    "ollama:llama3.2": "OLLAMA_BASE_URL",
    "chatgpt:gpt-6.1-sol": "REBUT_LIVE_CHATGPT",  # Set it to anything, after `rebut setup --sign-in`.
}
MODELS = os.environ.get("REBUT_LIVE_MODELS", "").split() or list(DEFAULTS)
SEARCHES = {"exa": "EXA_API_KEY", "wikipedia": "REBUT_CONTACT", "searxng": "SEARXNG_URL"}
WRONG_KEY = "not-a-real-key-0123456789"
DOCS = Path(__file__).parent.parent / "examples" / "four-day-week"


def require(variable):
    if variable and not os.environ.get(variable):
        pytest.skip(f"{variable} is not set")


def capped(usd):
    return Config(limits={"budget": usd, "max_calls": 40}, retrieval="keyword")


@pytest.fixture(autouse=True)
def own_store(tmp_path, monkeypatch):
    monkeypatch.setenv("REBUT_STORE", str(tmp_path / "live.db"))  # The data folder stays, since it has the sign-in.


@pytest.fixture(params=MODELS)
def model(request):
    require(DEFAULTS.get(request.param))
    return request.param


def test_a_typed_streamed_call_works(model):
    trial = rebut.list_models(model, test=True, config=capped(0.025)).trials[model]
    assert trial.works, trial.detail


def test_a_wrong_key_is_named_and_not_repeated(model):
    if ModelCard(model).provider in ("ollama", "chatgpt"):
        pytest.skip("it checks no key")
    trial = rebut.list_models(model, test=True, keys={model: WRONG_KEY}, config=capped(0.025)).trials[model]
    assert (trial.works, "Check the key" in trial.detail, WRONG_KEY in trial.detail) == (False, True, False), trial


def test_a_decision_is_reached_with_quotations_from_the_files(model):
    question, settings = "We should move to a four-day week", {"model": model, "docs": DOCS, "config": capped(0.2)}
    estimate, result = rebut.estimate("decide", question, **settings), rebut.decide(question, **settings)
    assert result.status == "complete", result.stop_reason
    assert estimate.low_usd <= result.usage.priced_cost_usd <= estimate.high_usd
    assert any(claim.stands and claim.evidence for claim in result.claims)


@pytest.mark.parametrize("web", SEARCHES)
def test_a_search_finds_pages(web):
    require(SEARCHES[web])
    trial = rebut.list_models(test=True, web=web, config=capped(0.02)).trials[web]
    assert trial.works, trial.detail


def test_a_wrong_search_key_is_named(monkeypatch):
    require("EXA_API_KEY")
    monkeypatch.setenv("EXA_API_KEY", WRONG_KEY)
    assert "EXA_API_KEY" in rebut.list_models(test=True, web="exa", config=capped(0.02)).trials["exa"].detail
