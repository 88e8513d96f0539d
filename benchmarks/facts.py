"""`rebut decide` with no key on 30 SciFact claims, ten of each label, beside one plain prompt to its model.

Usage: python benchmarks/facts.py DATA/scifact/claims-report.jsonl DATA/scifact/corpus.jsonl
"""

import os
import sys
import tempfile
from pathlib import Path

from plain_prompt import answer

import rebut
from rebut.sources.corpus import Corpus
from rebut.sources.files import read_paths
from rebut.studies.comparison.questions import draw, read_questions

ANSWERS = {"yes": "for", "no": "against", "it is not possible to tell": "insufficient_evidence"}

claims, documents = sys.argv[1:]
with tempfile.TemporaryDirectory() as home:
    os.environ["REBUT_HOME"] = home
    sample, corpus = draw(read_questions(Path(claims)), 30, 1), Corpus(read_paths([documents]).files)
    decided = sum(rebut.decide(each.text, docs=documents).verdict == each.answer for each in sample)
    print(f"decide: {decided} of {len(sample)}")
    prompted = 0
    for each in sample:
        found = "\n".join(passage.text for passage in corpus.passages(corpus.keyword_search(each.text, 3)))
        task = f"{found}\n\nDoes the text above show that this claim is true? {each.text}"
        prompted += ANSWERS[answer(task, list(ANSWERS))] == each.answer
    print(f"one prompt: {prompted} of {len(sample)}")
