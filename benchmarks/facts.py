"""`rebut decide` with no key on 30 SciFact claims, ten of each label, beside one plain prompt to its model.

Usage: python benchmarks/facts.py DATA/scifact/claims-report.jsonl DATA/scifact/corpus.jsonl
"""

import os
import sys
import tempfile
from pathlib import Path

import plain_prompt

import rebut
from rebut.studies.questions import draw, read_questions

VERDICTS = {"supported": "for", "refuted": "against", "unknown": "insufficient_evidence"}

claims, documents = sys.argv[1:]
with tempfile.TemporaryDirectory() as home:
    os.environ["REBUT_HOME"] = home
    sample = draw(read_questions(Path(claims)), 30, 1)
    decided = sum(rebut.decide(claim.text, docs=documents).verdict == claim.answer for claim in sample)
    print(f"decide: {decided} of {len(sample)}")
    labels = plain_prompt.labels([claim.text for claim in sample], documents)
    prompted = sum(VERDICTS[label] == claim.answer for claim, label in zip(sample, labels, strict=True))
    print(f"one prompt: {prompted} of {len(sample)}")
