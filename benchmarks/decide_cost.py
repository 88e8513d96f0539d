"""What `decide` costs beside one plain prompt, against a stand-in that bills by each provider's cache rules.

python benchmarks/decide_cost.py

The stand-in's replies are shorter than a real model's, so each is padded to the length given in `WORDS`.
"""

import os
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from helpers import write_files
from standin import StandIn, play
from standin.billing import Tokens

import rebut
from rebut.text import estimate_tokens

MODELS = ["anthropic:claude-sonnet-5-5", "openai:gpt-5.4", "google:gemini-3.8-flash"]
FOLDER_TOKENS = 35_000
PLAIN_REPLY = 600  # Tokens: a memo of 450 words.
WORDS = {"argument": 35, "reason": 30, "answer": 45, "finding": 8, "concession": 25, "would_reverse": 25}
SITES = ["Ashby", "Brook", "Colne", "Derwent", "Eden", "Frome"]
NOTES = (
    "In week {n}, the depot at {site} improves its deliveries to the northern shops, and its drivers are seldom late.",
    "In week {n}, the road to {site} harms the vans, which come back to the garage with worn tyres and bent wheels.",
    "In week {n}, the clerks at {site} counted the pallets as usual, and filed the sheets with the other papers.",
)


def folder() -> dict[str, str]:
    files: dict[str, str] = {}
    n = 0
    while estimate_tokens("".join(files.values())) < FOLDER_TOKENS:
        n += 1
        name, note = f"report-{n % 14}.txt", NOTES[n % 3].format(n=n, site=SITES[n // 3 % 6])
        files[name] = files.get(name, "") + note + ("\n\n" if n % 5 == 0 else " ")
    quotes = (f"{site} would cost £{400_000 + 30_000 * n:,}." for n, site in enumerate(SITES))
    return files | {"quotes.txt": " ".join(quotes)}


def padded(value, key=""):
    if isinstance(value, dict):
        return {name: padded(part, name) for name, part in value.items()}
    if isinstance(value, list):
        return [padded(part, key) for part in value]
    return value + " indeed" * (WORDS[key] - len(value.split())) if key in WORDS else value


def measure(model: str, options: int, requirement: str, docs: Path) -> None:
    with StandIn() as server:
        server.script, server.latency = lambda request: padded(play(request)), 0.5
        settings = {**server.settings(model), "docs": docs, "retrieval": "keyword"}
        framing = {"options": SITES[:options], "require": [requirement], "goals": ["Cost", "Speed", "Staff"]}
        estimate = rebut.estimate("decide", "Where should the depot be?", framing, **settings).usage.cost_usd
        result = rebut.decide("Where should the depot be?", **framing, **settings)
        assert result.status == "complete", result.stop_reason
        assert any(claim.calculation for claim in result.claims) == ("£" in requirement)
        plain = server.account.price(server.requests[0].model, Tokens(FOLDER_TOKENS, PLAIN_REPLY))
        print(
            f"{model}, {options} options, {requirement!r}: "
            f"${server.billed:.3f}, {server.billed / plain:.2f} times one prompt, "
            f"{server.sequential_calls()} sequential calls, estimate {estimate / server.billed - 1:+.0%}"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["REBUT_HOME"] = home
        docs = write_files(Path(home, "docs"), folder())
        for model, options in [*((model, 2) for model in MODELS), (MODELS[0], 4), (MODELS[0], 6)]:
            for requirement in ("Opens this year", "No more than £500,000"):
                measure(model, options, requirement, docs)
