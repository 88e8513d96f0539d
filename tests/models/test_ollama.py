"""Runs against a real Ollama. Its model is too small to answer well, so only the protocol is judged."""

from typing import Literal

import httpx2
import pytest
from protocols import RULES, play, prompts
from servers import Ollama

import rebut
from rebut.authoring import Reply

pytestmark = [pytest.mark.embedded, pytest.mark.xdist_group("llama.cpp")]
MODEL = "ollama:smol"


@pytest.fixture(scope="module")
def ollama(smallest_gguf):
    with Ollama() as running:
        running.create("smol", smallest_gguf)
        yield running


class Verdict(Reply):
    punctual: Literal["yes", "no"]


def read_digits(count):
    """Each digit is a token to this model, which is four times what Rebut supposes."""

    async def read(debate):
        notes = '{% filter data("times") %}{{ times }}{% endfilter %}\nIs the depot punctual?'
        ask = prompts.inline("ask", notes, times="1234567890" * (count // 10))
        await debate.seat("speaker", RULES).ask(ask, Verdict, tokens=40)
        return debate.card("speaker").served.model_dump_json(exclude={"version"})

    return read


def test_the_model_is_described_and_given_more_than_the_servers_default_context(ollama, server):
    result = play(read_digits(Ollama.CONTEXT + 100), server, MODEL, base_url=ollama.url)
    assert result.summary == '{"parameters":134515008,"context":4096,"thinks":false}', result.stop_reason
    assert (result.usage.calls, result.usage.input_tokens > Ollama.CONTEXT + 100) == (1, True)
    assert httpx2.get(f"{ollama.url}/api/ps", trust_env=False).json()["models"][0]["context_length"] == 4_096


def test_a_prompt_over_the_ceiling_is_refused_and_not_cut(ollama, server):
    result = play(read_digits(1_500), server, MODEL, "context_window = 1024", base_url=ollama.url, max_calls=1)
    assert "exceeds the context length" in rebut.audit(result.id).calls[0].error


def test_setup_finds_it_and_a_missing_model_is_named(ollama):
    assert [choice.model for choice in rebut.find_models(local=True, base_url=ollama.url)] == ["ollama:smol:latest"]
    assert "ollama pull absent" in rebut.setup("ollama:absent", base_url=ollama.url).model.test.detail
