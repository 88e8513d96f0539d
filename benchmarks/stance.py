"""Does evidence reach the right side on the embedded path?

Usage: python benchmarks/stance.py DATA/motions/stances-report.jsonl [--plain]

`--plain` asks one plain prompt about each claim instead, which assigns them all.
"""

import asyncio
import json
import sys
from collections import defaultdict
from pathlib import Path

import plain_prompt

from rebut import Evidence
from rebut.case.motion import parse_motion
from rebut.clerk.meaning import stance
from rebut.models.embedded.encoders import Encoders
from rebut.sources.corpus import Passage


def as_passage(number: int, text: str) -> Passage:
    sentence = Evidence(id=str(number), source="", quote=text, location="", start=0, end=len(text))
    return Passage(number=number, source="", sentences=[sentence])


async def main(path: Path) -> None:
    rows = defaultdict(list)
    for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        rows[row["motion"]].append(row)
    right = assigned = 0
    for text, claims in rows.items():
        motion, passages = parse_motion(text), [as_passage(n, row["claim"]) for n, row in enumerate(claims)]
        relevant = [sentence for sentence, _ in await stance.relevant(Encoders(), motion, passages)]
        leanings = await stance.leanings(Encoders(), motion, [sentence.quote for sentence in relevant])
        for sentence, lean in zip(relevant, leanings, strict=True):
            assigned += lean != 0
            right += lean != 0 and (lean > 0) == (claims[int(sentence.id)]["side"] == "for")
    total = sum(map(len, rows.values()))
    print(f"{len(rows)} motions, {total} claims")
    print(f"assigned {assigned} ({assigned / total:.3f}); right on {right} of those ({right / assigned:.3f})")


def plain(path: Path) -> None:
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    asked = "Does the argument support or oppose the proposal?"
    tasks = [f"Proposal: {row['motion']}\nArgument: {row['claim']}\n{asked}" for row in rows]
    said = plain_prompt.answers(tasks, ["support", "oppose"])
    right = sum((answer == "support") == (row["side"] == "for") for row, answer in zip(rows, said, strict=True))
    print(f"one prompt: right on {right} of {len(rows)} ({right / len(rows):.3f})")


if __name__ == "__main__":
    if "--plain" in sys.argv:
        plain(Path(sys.argv[1]))
    else:
        asyncio.run(main(Path(sys.argv[1])))
