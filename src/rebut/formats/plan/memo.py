"""The report: who says that the task is done, what was delivered, and how the plan maps to what was done."""

import json
from collections.abc import Iterator, Sequence

from rebut.formats.plan.delivery import unmet
from rebut.formats.plan.types import Concern, Critique, Fault, PlanStep, Review, Round, Work
from rebut.record.blocks import Block, Heading, Items, Table, Text
from rebut.remedies import Message, Remedy
from rebut.text import counted, one_line, shorten
from rebut.tools.tool import Change
from rebut.tools.toolbox import ToolUse

SCORE_RULE = "The critic gave no score, so it is 1.0 less 0.1 for each concern."


def summary(work: Work) -> str:
    rounds = counted(len(work.rounds), "round")
    if not work.executed:
        agreement = f"The plan was agreed in {rounds}" if work.consensus else f"No consensus after {rounds}"
        return f"{agreement}. Nothing was executed."
    refused = dict.fromkeys(_deed(use) for use in work.steps if use.refused)
    refusals = f" The user refused {', '.join(refused)}." if refused else ""
    anyway = "" if work.consensus else " There was no consensus on the plan, and the user had it executed anyway."
    return f"{_ending(work)}{refusals}{anyway}"


def _deed(use: ToolUse) -> str:
    path = use.arguments.get("path")
    return f"{use.tool} for {shorten(one_line(path), 60)}" if isinstance(path, str) else use.tool


def _ending(work: Work) -> str:
    changed = counted(len({change.path for change in work.files_changed}), "file")
    tally = f"{counted(len(work.steps), 'tool call')}, with {changed} changed"
    if not work.says_done:
        return f"Not done: the executor gave up after {tally}."
    reviews = _last_reviews(work)
    if work.done:
        who = "the critic" if len(reviews) == 1 else f"all {len(reviews)} critics"
        extent = "Done but for what was refused" if any(use.refused for use in work.steps) else "Done"
        verdict = f"{extent}, according to the executor and {who}"
        if reviews[0].number > 1:
            verdict += ", after one round of mending"
    else:
        left = counted(sum(fault.blocking for review in reviews for fault in review.faults), "fault")
        verdict = f"Not done: the executor says that it is, but the review found {left}"
    barred = {use.step for use in work.steps if use.refused}
    numbers = ", ".join(str(step.number) for step in unmet(work.plan, work.steps) if step.number not in barred)
    unmet_steps = f" No call worked for step {numbers} of the plan." if numbers else ""
    return f"{verdict}. It took {tally}.{unmet_steps}"


def report(work: Work) -> Iterator[Block]:
    if work.pending:
        yield Text(label="Waiting for approval", text=f"{work.pending.tool} {_shown(work.pending.arguments, 2_000)}")
    if work.account:
        yield Text(label="In the executor's words", text=work.account)
    if work.executed:
        yield from (*_files(work), *_review(work), *_execution(work))
    elif work.plan:
        yield from (Heading(text="The agreed plan" if work.consensus else "The last plan"), plan_table(work.plan))
        yield Text(text=Message("To execute it, ", Remedy.EXECUTE))
    if work.open_concerns:
        yield Heading(text="Concerns that were open when execution began" if work.executed else "Open concerns")
        yield Items(items=[_concern(concern) for concern in work.open_concerns])
    if decision := work.decision:
        yield from (Heading(text="The decision behind it"), Text(label=decision.question, text=decision.verdict))
        terms = [
            *(f"Condition: {condition}" for condition in decision.conditions),
            *(f"Risk: {risk}" for risk in decision.risks),
        ]
        if terms:
            yield Items(items=terms)
    if work.rounds:
        yield from _debate(work)


def title(role: str) -> str:
    return role.replace("-", ", ", 1).capitalize()


def plan_table(plan: Sequence[PlanStep]) -> Table:
    return Table(
        columns=["Step", "Plan", "Tool"], rows=[[str(step.number), step.text, step.tool or ""] for step in plan]
    )


def call_blocks(use: ToolUse) -> list[Block]:
    if use.refused:
        return [Text(text=_call(use)), Text(label="Refused", text="The user did not allow this call.")]
    return [Text(text=_call(use)), Text(label="Result" if use.ok else "Error", text=shorten(one_line(use.output), 300))]


def critique_blocks(critique: Critique) -> Iterator[Block]:
    yield Text(
        label="Score, computed by code" if critique.score_from_concerns else "Score", text=f"{critique.score:.2f}"
    )
    suggestions = [f"Suggests: {suggestion}" for suggestion in critique.suggestions]
    if critique.concerns or suggestions:
        yield Items(items=[*map(_concern, critique.concerns), *suggestions])


def review_blocks(review: Review) -> Iterator[Block]:
    yield Text(
        label=f"{title(review.critic)}: {'accepted' if review.accepted else 'not accepted'}", text=review.finding
    )
    if review.faults:
        yield Items(items=[_fault(fault) for fault in review.faults])


def _files(work: Work) -> Iterator[Block]:
    """List the changed files. One that was mended is listed once, with the copy of what the user had."""
    if first := {change.path: change for change in reversed(work.files_changed)}:
        yield Heading(text=f"Files changed in {work.workspace}")
        yield Items(items=[_change(first[path]) for path in sorted(first)])
    for path, items in work.untraced.items():
        yield Text(label=f"In {path}, but in nothing that was read or calculated", text="; ".join(items))


def _change(change: Change) -> str:
    if change.backup:
        return f"{change.path}: replaced. The earlier content is in {change.backup}"
    return f"{change.path}: created"


def _review(work: Work) -> Iterator[Block]:
    if last := _last_reviews(work):
        yield Heading(text="The review")
        yield from (block for review in last for block in review_blocks(review))
    earlier = [review for review in work.reviews if review not in last]
    if sent_back := [fault.text for review in earlier for fault in review.faults if fault.blocking]:
        yield from (Text(text="The first review sent the work back for this:"), Items(items=sent_back))


def _last_reviews(work: Work) -> list[Review]:
    return [review for review in work.reviews if review.number == work.reviews[-1].number]


def _execution(work: Work) -> Iterator[Block]:
    def told(uses: Sequence[ToolUse]) -> str:
        return "; ".join(_call(use) + _mishap(use) for use in uses) or "No tool was called"

    rows = [
        [str(step.number), step.text, told([use for use in work.steps if use.step == step.number])]
        for step in work.plan
    ]
    if extra := [use for use in work.steps if use.step not in {step.number for step in work.plan}]:
        rows.append(["", "Outside the plan", told(extra)])
    yield from (Heading(text="What was done"), Table(columns=["Step", "Plan", "Tool calls"], rows=rows))


def _debate(work: Work) -> Iterator[Block]:
    rows = [
        [
            str(round.number),
            _score(round),
            str(len(round.concerns)),
            str(sum(concern.blocking for concern in round.concerns)),
            "yes" if round.consensus else "no",
        ]
        for round in work.rounds
    ]
    yield Heading(text="The debate")
    if read := dict.fromkeys(use.path for use in work.read if use.ok and use.tool == "read_file"):
        yield Text(label="Read by the planner or a critic", text=", ".join(read))
    yield Table(columns=["Round", "Score", "Concerns", "Blocking", "Consensus"], rows=rows)
    anyway = " There was none, and the user approved the plan anyway." if work.executed and not work.consensus else ""
    yield Text(text=f"Consensus takes {work.threshold:.2f} from every critic, and no blocking concern.{anyway}")


def _score(round: Round) -> str:
    computed = min(round.critiques, key=lambda critique: critique.score).score_from_concerns
    return f"{round.score:.2f}, computed by code from the concerns" if computed else f"{round.score:.2f}"


def _concern(concern: Concern) -> str:
    return f"{concern.id}{' (blocking)' if concern.blocking else ''}: {concern.text}"


def _fault(fault: Fault) -> str:
    return fault.text if fault.blocking else f"Minor: {fault.text}"


def _mishap(use: ToolUse) -> str:
    if use.ok:
        return ""
    return ", which was refused" if use.refused else f", which failed: {shorten(use.output, 120)}"


def _call(use: ToolUse) -> str:
    return f"{use.tool}({_shown(use.arguments, 60)})"


def _shown(arguments: dict[str, object], length: int) -> str:
    values = {name: json.dumps(value, ensure_ascii=False) for name, value in arguments.items()}
    return ", ".join(f"{name}={shorten(value, length)}" for name, value in values.items())
