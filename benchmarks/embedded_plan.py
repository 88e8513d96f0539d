"""The expenses example on the embedded model, once for each seed: is the report right, and how long does it take?

A report is right if the run ends as done, and its amounts are those of the three claims and their total, and no other.

Usage: python benchmarks/embedded_plan.py [SEED ...]
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

EXAMPLE = Path(__file__).parent.parent / "examples" / "expenses"
TASK = re.search(r'rebut plan "(.*)"', (EXAMPLE / "README.md").read_text(encoding="utf-8"))[1]
AMOUNTS = {184.5, 612.0, 97.25, 893.75}


def trial(seed: str, folder: Path) -> bool:
    workspace = shutil.copytree(EXAMPLE / "workspace", folder / "expenses")
    options = ["--workspace", workspace, "--config", EXAMPLE / "rebut.toml", "--seed", seed, "--context", "", "--json"]
    began = time.monotonic()
    command = [sys.executable, "-m", "rebut", "plan", TASK, *options]
    done = subprocess.run(command, stdout=subprocess.PIPE, env=os.environ | {"REBUT_HOME": str(folder)}, check=False)
    seconds, result, file = time.monotonic() - began, json.loads(done.stdout), workspace / "report.md"
    report = file.read_text(encoding="utf-8") if file.exists() else ""
    amounts = {amount for text in re.findall(r"\d+(?:\.\d+)?", report) if (amount := float(text)) > 10}
    right = result["done"] and amounts == AMOUNTS
    print(f"seed {seed}: {'right' if right else 'WRONG'}, {seconds:.0f} s. {result['summary']}\n{report}\n", flush=True)
    return right


verdicts = []
for seed in sys.argv[1:] or "12345":
    with tempfile.TemporaryDirectory() as scratch:
        verdicts.append(trial(seed, Path(scratch)))
print(f"{sum(verdicts)} of {len(verdicts)} reports are right")
