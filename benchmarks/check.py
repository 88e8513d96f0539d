"""`rebut check` on the embedded models, against labelled claims and their whole corpus.

Usage: python benchmarks/check.py DATA/scifact/claims-report.jsonl DATA/scifact/corpus.jsonl
"""

import json
import os
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import fmean

import rebut

claims, corpus = sys.argv[1:]
truth = {row["id"]: row["label"] for row in map(json.loads, Path(claims).read_text(encoding="utf-8").splitlines())}
with tempfile.TemporaryDirectory() as home:
    os.environ["REBUT_HOME"] = home
    began = time.monotonic()
    result = rebut.check(claims=claims, docs=corpus)
    seconds = time.monotonic() - began

pairs = Counter((truth[each.id], each.label) for each in result.claims)
scores = {
    label: 2 * pairs[label, label] / sum(count * pair.count(label) for pair, count in pairs.items())
    for label in sorted(set(truth.values()))
}
print(result.summary, f"{seconds / len(truth):.2f} s a claim, with loading and indexing")
print(f"macro-F1 {fmean(scores.values()):.3f}:", ", ".join(f"{label} {f1:.3f}" for label, f1 in scores.items()))
for (true, given), count in sorted(pairs.items()):
    print(f"  {true} labelled {given}: {count}")
