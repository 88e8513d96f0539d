"""`rebut check` on the embedded models, against labelled claims and their whole corpus.

Usage: python benchmarks/check.py DATA/scifact/claims-report.jsonl DATA/scifact/corpus.jsonl
       python benchmarks/check.py DATA/climate/claims-tune.jsonl DATA/climate/corpus.jsonl --aside

`--aside` takes the 150 claims that were kept out of all tuning, since Climate-FEVER has no report set of its own.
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

import rebut

claims, corpus, *aside = sys.argv[1:]
lines = Path(claims).read_text(encoding="utf-8").splitlines()
if aside:
    lines = [lines[n] for n in sorted(random.Random(0).sample(range(len(lines)), 150))]
truth = {str(row["id"]): row["label"] for row in map(json.loads, lines)}
with tempfile.TemporaryDirectory() as home:
    os.environ["REBUT_HOME"] = home
    (chosen := Path(home, "claims.jsonl")).write_text("\n".join(lines), encoding="utf-8")
    began = time.process_time()
    result = rebut.check(claims=chosen, docs=corpus)
    seconds = time.process_time() - began

pairs = Counter((truth[str(each.id)], each.label) for each in result.claims)
scores = {
    label: 2 * pairs[label, label] / sum(count * pair.count(label) for pair, count in pairs.items())
    for label in sorted(set(truth.values()))
}
print(result.summary, f"{seconds / len(truth):.2f} s of CPU a claim, with loading and indexing")
print(f"macro-F1 {fmean(scores.values()):.3f}:", ", ".join(f"{label} {f1:.3f}" for label, f1 in scores.items()))
for (true, given), count in sorted(pairs.items()):
    print(f"  {true} labelled {given}: {count}")
