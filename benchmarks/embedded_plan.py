"""The expenses example on the embedded model, once for each seed: is the report right, and how long does it take?

A report is right if the run ends as done, and its amounts are those of the three claims and their total, and no other.
The first seed's time includes loading the model.

Usage: python benchmarks/embedded_plan.py [SEED ...]
"""

import re
import shutil
import sys
import tempfile
import time
from pathlib import Path

import rebut

EXAMPLE = Path(__file__).parent.parent / "examples" / "expenses"
TASK = re.search(r'rebut plan "(.*)"', (EXAMPLE / "README.md").read_text(encoding="utf-8"))[1]
AMOUNTS = {184.5, 612.0, 97.25, 893.75}


def trial(seed: str, folder: Path) -> bool:
    workspace = shutil.copytree(EXAMPLE / "workspace", folder / "expenses")
    began = time.process_time()
    result = rebut.plan(TASK, workspace=workspace, config=EXAMPLE / "rebut.toml", seed=int(seed), store=folder / "db")
    seconds, file = time.process_time() - began, workspace / "report.md"
    report = file.read_text(encoding="utf-8") if file.exists() else ""
    amounts = {amount for text in re.findall(r"\d+(?:\.\d+)?", report) if (amount := float(text)) > 10}
    right = result.done and amounts == AMOUNTS
    print(f"seed {seed}: {'right' if right else 'WRONG'}, {seconds:.0f} CPU s. {result.summary or result.stop_reason}")
    faults = (fault.text for review in result.reviews for fault in review.faults)
    print(", ".join(use.tool for use in result.steps), *faults, report, "", sep="\n", flush=True)
    return right


verdicts = []
for seed in sys.argv[1:] or "12345":
    with tempfile.TemporaryDirectory() as scratch:
        verdicts.append(trial(seed, Path(scratch)))
print(f"{sum(verdicts)} of {len(verdicts)} reports are right")
