"""How the embedded models read a requirement's limit, in the model-written wordings of limits.tsv.

Usage: python benchmarks/limits.py tune|report

Each wording is tried on a figure that meets it and on one that fails it. Half of the 30 report wordings are negated.
"""

import asyncio
import csv
import sys
from collections import Counter
from pathlib import Path

from rebut.keyless.requirements import is_within
from rebut.models.embedded.encoders import Encoders


async def main(wanted: str) -> None:
    lines = Path(__file__).with_suffix(".tsv").read_text(encoding="utf-8").splitlines()
    tally: Counter[str] = Counter()
    for row in csv.DictReader(lines, delimiter="\t"):
        for column in ("meets", "fails") if row["set"] == wanted else ():
            note = row["note"].format(row[column])
            is_met = await is_within(Encoders(), row["requirement"], "Elm Hall", note)
            outcome = "unknown" if is_met is None else "right" if is_met == (column == "meets") else "wrong"
            tally[outcome] += 1
            if outcome != "right":
                print(f"{outcome}: {row['requirement']} | {note}")
    print(", ".join(f"{tally[outcome]} {outcome}" for outcome in ("right", "wrong", "unknown")))


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
