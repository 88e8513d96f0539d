"""`rebut decide` with no key, on tasks that have one right answer. Where a task has none, it is right to be undecided.

Usage: python benchmarks/decisions.py TASKS.jsonl [decide] [reopen] [plain]

decide  a fresh run on all the notes
reopen  a run without the withheld notes, reopened with them, and with an irrelevant fact
plain   the same model given the whole task in one prompt, with room to reason
"""

import json
import os
import sys
import tempfile
import time
from pathlib import Path

from plain_prompt import answers

import rebut

QUESTION = "Which option should we choose?"
IRRELEVANT = "The office coffee machine was descaled on Tuesday."


def folder(task: dict, *withheld: bool) -> Path:
    path = Path(tempfile.mkdtemp(dir=os.environ["REBUT_HOME"]))
    for number, note in enumerate(task["notes"], 1):
        if note.get("withheld", False) in withheld:
            (path / f"note-{number}.txt").write_text(note["text"], encoding="utf-8")
    return path


def decide(task: dict, docs: Path) -> rebut.DecideResult:
    given = {"context": task["context"], "options": task["options"], "require": task.get("require", [])}
    return rebut.decide(task.get("question", QUESTION), docs=docs, **given)


def chosen(task: dict, result: rebut.DecideResult) -> str | None:
    assert result.status == "complete", result.stop_reason
    return result.choice if task["options"] or result.choice is None else result.verdict


def fresh(task: dict) -> dict[str, bool]:
    choice = chosen(task, decide(task, folder(task, True, False)))
    is_right = choice == task["answer"]
    return {
        "right": is_right,
        "wrong": not is_right and choice is not None,
        "undecided": not is_right and choice is None,
    }


def reopened(task: dict) -> dict[str, bool]:
    first = decide(task, folder(task, False))
    before = chosen(task, first)
    return {
        "right at first": before == task["answer"],
        "right once reopened": chosen(task, rebut.reopen(first.id, docs=folder(task, True))) == task["answer"],
        "moved by an irrelevant fact": chosen(task, rebut.reopen(first.id, facts=IRRELEVANT)) != before,
    }


def plain(task: dict) -> dict[str, bool]:
    notes = "\n".join(note["text"] for note in task["notes"])
    [choice] = answers([f"{task['context']}\n\nNotes:\n{notes}\n\n{task.get('question', QUESTION)}"], task["options"])
    return {"right by one prompt": choice == task["answer"]}


def main(path: str, *modes: str) -> None:
    tasks = [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]
    with tempfile.TemporaryDirectory() as home:
        os.environ["REBUT_HOME"] = home
        for mode in modes or ["decide"]:
            began = time.process_time()
            rows = [{"decide": fresh, "reopen": reopened, "plain": plain}[mode](task) for task in tasks]
            for name in rows[0]:
                ids = [task["id"] for task, row in zip(tasks, rows, strict=True) if row[name]]
                print(f"{name}: {len(ids)} of {len(tasks)} {ids}")
            print(f"{mode}: {(time.process_time() - began) / len(tasks):.1f} s of CPU a task")


if __name__ == "__main__":
    main(*sys.argv[1:])
