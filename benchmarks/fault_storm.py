"""Whole runs of every format against a stand-in that breaks replies, usage figures and connections at random.

Usage: python benchmarks/fault_storm.py [FAULTS [FIRST_SEED]]
"""

import itertools
import os
import sys
import tempfile
import traceback
from collections import Counter

import rig  # noqa: F401  (It puts the tests' helpers on the path.)
from storm import storm


def main(wanted: int = 10_000, first_seed: int = 0) -> None:
    faults, endings, problems = Counter(), Counter(), 0
    for seed in itertools.count(first_seed):
        if faults.total() >= wanted:
            break
        with tempfile.TemporaryDirectory() as folder:
            os.environ["REBUT_HOME"] = folder
            try:
                run = storm(seed, folder)
            except Exception:
                problems += 1
                print(f"Seed {seed} raised:\n{traceback.format_exc()}", flush=True)
                continue
        faults += run.faults
        endings[run.format, run.status] += 1
        problems += len(run.problems)
        for problem in dict.fromkeys(run.problems):
            print(f"Seed {seed}, {run.format} on {run.model}: {problem}", flush=True)
    print(f"{faults.total():,} faults in {endings.total()} runs, and {problems} problems.")
    print(*(f"  {count:>5} {name}" for name, count in faults.most_common()), sep="\n")
    print(*(f"  {count:>5} {format} runs {status}" for (format, status), count in sorted(endings.items())), sep="\n")
    sys.exit(bool(problems))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
