"""The share of a match's prompt text that repeats a prefix already sent to the same model.

It is measured twice: with speeches as long as real models made them, and with every word allowed.

Usage: python benchmarks/prefix_reuse.py DATA/ai-squared
"""

import json
import os
import random
import re
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import fmean

import rig

import rebut

MODELS = [f"compat:model-{letter}" for letter in "abcdefghij"]
WORDS = ["cost", "people", "evidence", "risk", "because", "future", "policy", "benefit", "the", "and"]
KINDS = {
    "Give your opening": "opening",
    "Rebut your": "rebuttal",
    "Ask your opponent": "question",
    "Answer the question": "answer",
    "Answer each": "answers",
    "Give your closing": "closing",
    "Ask one short": "juror",
}


def real_lengths(folder: Path) -> dict[str, float]:
    """The mean words of each kind of speech, leaving out the empty ones."""
    lengths = defaultdict(list)
    for path in folder.glob("debates/*.json"):
        debate = json.loads(path.read_text(encoding="utf-8"))
        for speech in debate["transcript"]:
            lengths[speech.get("type") or speech["phase"]].append(len(speech["content"].split()))
        lengths["juror"] += [len(asked["question"].split()) for asked in debate["audience_questions"]]
    return {kind: fmean(filter(None, counts)) for kind, counts in lengths.items()}


def repeated_share(lengths: dict[str, float]) -> float:
    """By characters, which stand for tokens here since all the text is alike."""

    def speak(request) -> str | None:
        if request.schema:
            return None
        kind, limit = (
            next(v for k, v in KINDS.items() if k in request.prompt),
            re.search(r"at most (\d+) words", request.prompt),
        )
        return " ".join(random.choices(WORDS, k=round(lengths.get(kind) or (int(limit[1]) if limit else 60)))) + "."

    with rig.StandIn(speak, 0.1) as server:
        rebut.match("We should build trams", for_=MODELS[0], against=MODELS[1], jurors=MODELS, base_url=server.url)
    repeated = 0
    for request in server.requests:
        earlier = [
            sent.text for sent in server.requests if sent.model == request.model and sent.left <= request.arrived
        ]
        repeated += max((len(os.path.commonprefix([text, request.text])) for text in earlier), default=0)  # noqa: RUF071
    return repeated / sum(len(request.text) for request in server.requests)


with tempfile.TemporaryDirectory() as home:
    os.environ["REBUT_HOME"], real = home, real_lengths(Path(sys.argv[1]))
    print(f"{repeated_share(real):.1%} at real lengths:", {kind: round(words) for kind, words in real.items()})
    print(f"{repeated_share({}):.1%} at full length")
