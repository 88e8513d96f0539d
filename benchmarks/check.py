"""`rebut check` on the embedded models, against labelled claims and their whole corpus.

Usage: python benchmarks/check.py DATA/scifact/claims-report.jsonl DATA/scifact/corpus.jsonl
       python benchmarks/check.py DATA/climate/claims-tune.jsonl DATA/climate/corpus.jsonl --aside

`--aside` takes the 150 claims that were kept out of all tuning, since Climate-FEVER has no report set of its own.
`--plain` labels the claims with one plain prompt each instead.
"""

import json
import os
import random
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import fmean

import plain_prompt

import rebut

claims, corpus, *flags = sys.argv[1:]
lines = Path(claims).read_text(encoding="utf-8").splitlines()
if "--aside" in flags:
    lines = [lines[n] for n in sorted(random.Random(0).sample(range(len(lines)), 150))]
rows = [json.loads(line) for line in lines]
with tempfile.TemporaryDirectory() as home:
    os.environ["REBUT_HOME"], began = home, time.monotonic()
    if "--plain" in flags:
        labels = plain_prompt.labels([row["claim"] for row in rows], corpus)
    else:
        (chosen := Path(home, "claims.jsonl")).write_text("\n".join(lines), encoding="utf-8")
        labels = [checked.label for checked in rebut.check(claims=chosen, docs=corpus).claims]
    print(f"{(time.monotonic() - began) / len(rows):.2f} s a claim, with loading and indexing")

pairs = Counter((row["label"], label) for row, label in zip(rows, labels, strict=True))
scores = {
    label: 2 * pairs[label, label] / sum(count * pair.count(label) for pair, count in pairs.items())
    for label in sorted({row["label"] for row in rows})
}
print(f"macro-F1 {fmean(scores.values()):.3f}:", ", ".join(f"{label} {f1:.3f}" for label, f1 in scores.items()))
for (true, given), count in sorted(pairs.items()):
    print(f"  {true} labelled {given}: {count}")
