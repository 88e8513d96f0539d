"""What a decision on a large folder reads and costs if every seat uses its whole allowance of tool calls.

python benchmarks/large_folder.py FOLDER [--options 3] [--lookups 4] [--model anthropic:claude-sonnet-5-5]

The stand-in opens long runs of pages in every turn that it is offered, so that each turn's room is filled. Set
REBUT_HOME to keep the documents' text from one run to the next.
"""

import argparse
import random
import re
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from decide_cost import padded
from standin import StandIn, play
from standin.reading import may_call, point, shown

import rebut
from rebut.text import estimate_tokens

QUESTION = "Which company should we extend trade credit to?"


def greedy(request):
    """Call tools for as long as that is offered, and then cite some of what they showed."""
    chance = random.Random(request.text)
    if may_call(request):
        files = re.findall(r"^- ([^,:]+).*: (\d+) tokens$", request.text, re.MULTILINE)
        paths = [path for path, tokens in files if int(tokens) > 50_000]
        calls = [{"tool": "search", "arguments": {"query": chance.choice(["debt", "interest expense", "cash flows"])}}]
        for first in (chance.randint(1, 60) for _ in range(3)):
            place = f"pages {first}-{first + 10}"
            calls.append({"tool": "open", "arguments": {"file": chance.choice(paths), "place": place}})
        return {"calls": calls}
    reply = play(request)
    if request.wants("points"):
        reply["points"] = [point(text, key) for key, text in chance.sample(shown(request), 4)]
    return padded(reply)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--options", type=int, default=3)
    parser.add_argument("--lookups", type=int)
    parser.add_argument("--model", default="anthropic:claude-sonnet-5-5")
    arguments = parser.parse_args()
    framing = {"options": [f"Company {letter}" for letter in "UVWXYZ"[: arguments.options]], "goals": ["Low debt"]}
    framing["require"] = ["No more than £500,000"]
    with StandIn(greedy) as server:
        settings = {**server.settings(arguments.model), "retrieval": "keyword", "lookups": arguments.lookups}
        result = rebut.decide(QUESTION, docs=arguments.folder, **framing, **settings)
        assert result.status == "complete", result.stop_reason
        estimate = rebut.estimate("decide", QUESTION, framing, docs=arguments.folder, **settings).usage
        held = sum(file.tokens for file in rebut.preview(arguments.folder).read)
        sent = sum(estimate_tokens(request.text) for request in server.requests)
        print(f"The folder holds {held:,} tokens with their ids. The models were sent {sent:,}, counted the same way.")
        print(f"{result.usage.calls} calls, {result.usage.input_tokens:,} tokens billed, ${server.billed:.2f}")
        print(f"Estimate: {estimate.calls} calls, {estimate.input_tokens:,} tokens, ${estimate.cost_usd:.2f}")
        print("Not read:", *(Path(skipped.source).name for skipped in result.sources.skipped))
        print("Coverage:", *(f"{Path(name).name} {share:.0%}" for name, share in result.sources.coverage.items()))
