"""The outcome as it grows, the turns that show it, and the report that maps the plan to what was done."""

import json
from collections.abc import Iterator, Sequence

from rebut.engine.debate import Debate
from rebut.formats.plan.types import Concern, Critique, PlanOptions, PlanStep, Proposal, Round, Work
from rebut.record.blocks import Block, Heading, Items, Table, Text
from rebut.text import counted, one_line, shorten
from rebut.tools.toolbox import ToolUse

_RULE = "The critic gave no score, so it is 1.0 less 0.1 for each concern."


class Progress:
    def __init__(self, debate: Debate, options: PlanOptions) -> None:
        self._debate = debate
        self._work = Work(workspace=options.workspace, threshold=options.threshold)

    def update(self, **fields: object) -> None:
        self._work = self._work.model_copy(update=fields)
        self._debate.so_far(self._work.model_copy(update={"memo": list(_report(self._work))}))

    def proposed(self, proposal: Proposal) -> None:
        answers = [Text(label=f"On {name}", text=answer) for name, answer in proposal.answers.items()]
        self._debate.turn("Planner", None, [*answers, _listed(proposal.plan)], by="planner")

    def critiqued(self, last: Round) -> None:
        for critique in last.critiques:
            self._debate.turn(
                critique.critic.replace("-", ", ", 1).capitalize(), None, list(_critique(critique)), by=critique.critic
            )
            if critique.score_from_concerns:
                self._debate.notice(f"Round {last.number}, {critique.critic}: {_RULE}")
        rounds = [*self._work.rounds, last]
        self.update(rounds=rounds, consensus=last.consensus, plan=last.plan, open_concerns=last.concerns)

    def executing(self, uses: Sequence[ToolUse]) -> None:
        for use in uses[-1:]:
            result = Text(label="Result" if use.ok else "Error", text=shorten(one_line(use.output), 300))
            self._debate.turn(f"Executor, call {use.number}", None, [Text(text=_call(use)), result], by="executor")
        changes = [change for use in uses for change in use.changes]
        self.update(executed=True, steps=list(uses), files_changed=changes)

    def outcome(self) -> Work:
        return self._work.model_copy(update={"summary": _summary(self._work), "memo": list(_report(self._work))})


def _summary(work: Work) -> str:
    rounds = counted(len(work.rounds), "round")
    if not work.executed:
        agreement = f"The plan was agreed in {rounds}" if work.consensus else f"No consensus after {rounds}"
        return f"{agreement}. Nothing was executed."
    changed = f"{counted(len({each.path for each in work.files_changed}), 'file')} changed"
    tally = f"after {counted(len(work.steps), 'tool call')}, with {changed}"
    if not work.done:
        return f"Not done: the executor gave up {tally}."
    unmet = [str(step.number) for step in work.plan if step.tool and not any(use.ok for use in _uses(work, step))]
    doubt = f" No call worked for step {', '.join(unmet)} of the plan." if unmet else ""
    return f"The executor declared the task done {tally}.{doubt}"


def _report(work: Work) -> Iterator[Block]:
    if work.pending:
        yield Text(label="Waiting for approval", text=f"{work.pending.tool} {_shown(work.pending.arguments, 2_000)}")
    if work.account:
        yield Text(label="In the executor's words", text=work.account)
    if work.executed:
        yield from _execution(work)
    elif work.plan:
        yield from (Heading(text="The agreed plan" if work.consensus else "The last plan"), _listed(work.plan))
        yield Text(text="To execute it, run `rebut resume` with this run's id and --approve-plan.")
    if work.open_concerns:
        yield from (Heading(text="Open concerns"), Items(items=[_concern(each) for each in work.open_concerns]))
    if work.rounds:
        yield from _debate(work)


def _execution(work: Work) -> Iterator[Block]:
    def told(uses: Sequence[ToolUse]) -> str:
        failed = "{}, which failed: {}"
        return "; ".join(_call(u) if u.ok else failed.format(_call(u), shorten(u.output, 120)) for u in uses)

    rows = [[str(step.number), step.text, told(_uses(work, step)) or "No tool was called"] for step in work.plan]
    if extra := [use for use in work.steps if use.step not in {step.number for step in work.plan}]:
        rows.append(["", "Outside the plan", told(extra)])
    yield from (Heading(text="What was done"), Table(columns=["Step", "Plan", "Tool calls"], rows=rows))
    if work.files_changed:
        kept = "{0.path}: replaced. The earlier content is in {0.backup}"
        yield Heading(text=f"Files changed in {work.workspace}")
        yield Items(items=[kept.format(e) if e.backup else f"{e.path}: created" for e in work.files_changed])


def _debate(work: Work) -> Iterator[Block]:
    rows = [
        [
            str(each.number),
            f"{each.score:.2f}",
            str(len(each.concerns)),
            str(sum(concern.blocking for concern in each.concerns)),
            "yes" if each.consensus else "no",
        ]
        for each in work.rounds
    ]
    yield Heading(text="The debate")
    yield Table(columns=["Round", "Score", "Concerns", "Blocking", "Consensus"], rows=rows)
    anyway = " There was none, and the user approved the plan anyway." if work.executed and not work.consensus else ""
    yield Text(text=f"Consensus takes {work.threshold:.2f} from every critic, and no blocking concern.{anyway}")


def _critique(critique: Critique) -> Iterator[Block]:
    yield Text(label="Score", text=f"{critique.score:.2f}")
    if points := [*map(_concern, critique.concerns), *(f"Suggests: {each}" for each in critique.suggestions)]:
        yield Items(items=points)


def _listed(plan: Sequence[PlanStep]) -> Table:
    return Table(columns=["Step", "Plan", "Tool"], rows=[[str(e.number), e.text, e.tool or ""] for e in plan])


def _concern(concern: Concern) -> str:
    return f"{concern.id}{' (blocking)' if concern.blocking else ''}: {concern.text}"


def _uses(work: Work, step: PlanStep) -> list[ToolUse]:
    return [use for use in work.steps if use.step == step.number]


def _call(use: ToolUse) -> str:
    return f"{use.tool}({_shown(use.arguments, 60)})"


def _shown(arguments: dict[str, object], length: int) -> str:
    return ", ".join(f"{k}={shorten(json.dumps(v, ensure_ascii=False), length)}" for k, v in arguments.items())
