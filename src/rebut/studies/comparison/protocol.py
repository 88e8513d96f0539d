"""A comparison. A unit of work is one question, put to each format in turn."""

from typing import Any

from rebut.blocking import in_thread
from rebut.case.entries import Framed
from rebut.engine.debate import Debate
from rebut.errors import Incomplete
from rebut.record import reading, runs
from rebut.record.blocks import Text
from rebut.record.results import Usage
from rebut.remedies import Message
from rebut.runner.results import result_of
from rebut.runner.study import Units, part_id
from rebut.studies.comparison.estimate import FORMATS, options_for, votes_for
from rebut.studies.comparison.scoring import comparison, mark, verdicts_line
from rebut.studies.comparison.types import WAYS, Attempt, Compared, Comparison, Way
from rebut.studies.holdings import narrowed_to

_CALLS_A_QUESTION = 4  # In flight at once, about.


async def compare(debate: Debate, units: Units) -> Comparison:
    spec, total = debate.spec, len(units.run.options.questions)
    found = {number: _compared(units, number) for number in range(total)}
    waiting = [number for number, question in found.items() if not _is_whole(question)]

    def done() -> int:
        return sum(map(_is_whole, found.values()))

    def so_far() -> Comparison:
        return comparison([question for question in found.values() if question.attempts])

    def report(number: int) -> None:
        found[number] = _compared(units, number)
        debate.turn(f"Question {number + 1} of {total}", None, [Text(text=verdicts_line(found[number]))])
        debate.progress(f"{done()} of {total} questions")

    # Embedded models take turns, so questions asked at once would be timed for each other's work.
    embedded = spec.clerk == "nli" or any(spec.card(role).embedded for role in spec.speaking_roles())
    width = 1 if embedded else max(1, spec.limits.concurrency // _CALLS_A_QUESTION)
    debate.phase("Questions")
    try:
        async with units.publishing(debate, done, so_far):
            await units.each(debate, waiting, report, width)
    finally:
        result = so_far()
        debate.so_far(result)
    attempts = [attempt for question in found.values() for attempt in question.attempts.values()]
    if failed := [attempt for attempt in attempts if not attempt.verdict]:
        raise Incomplete(
            Message(
                f"{len(failed)} of the runs failed, and the figures leave them out. Resume to try them again. "
                "The first: ",
                str(failed[0].stop_reason),
            )
        )
    return result


async def ask(units: Units, number: int) -> None:
    """Put one question to all five formats. The debate goes first, so that the rest can use its options."""
    study, question = units.run, units.run.options.questions[number]
    setting = await in_thread(lambda: narrowed_to(question, study, study.options.holdings))

    async def put(way: Way, **more: object) -> None:
        part = setting.handed_to(FORMATS[way], question.text, options_for(study.options, way, question) | more)
        await units.part(part_id(study.id, number, way), part)

    await put("decide")
    framed = runs.case_of(units.store, runs.find(units.store, part_id(study.id, number, "decide"))).last(Framed)
    if framed is None:
        return
    question = question.model_copy(update={"options": question.options or list(framed.question.choice or ())})
    for way in WAYS:
        if way not in ("vote", "decide"):
            await put(way)
    attempts = _compared(units, number).attempts
    if attempts["decide"].verdict and attempts["direct"].verdict:  # The vote gets what the debate spent.
        await put("vote", votes=_votes(attempts["decide"].usage, attempts["direct"].usage))


def _votes(debate: Usage, answer: Usage) -> int:
    """Count the votes that match the debate's cost: in money if both have a price, and else in tokens."""
    if debate.cost_usd and answer.cost_usd:
        return votes_for(debate.cost_usd, answer.cost_usd)
    return votes_for(debate.input_tokens + debate.output_tokens, answer.input_tokens + answer.output_tokens)


def _compared(units: Units, number: int) -> Compared:
    store, attempts = units.store, {}
    for way in WAYS:
        if run := runs.get(store, part_id(units.run.id, number, way)):
            verdict, choice = None, None
            if run.status == "complete":
                answer: Any = result_of(store, run)
                verdict = answer.verdict or "too_close"  # A panel may see no call for a verdict.
                choice = answer.choice
            attempts[way] = Attempt(
                run=run.id,
                verdict=verdict,
                choice=choice,
                stop_reason=run.stop_reason,
                usage=reading.usage(store, run.id),
                seconds=round(run.seconds, 2),
            )
    question = units.run.options.questions[number]
    direct = runs.get(store, attempts["direct"].run) if "direct" in attempts else None
    options = question.options or (direct.spec["options"].get("options", []) if direct else [])
    return mark(Compared(**dict(question) | {"options": options}, attempts=attempts))


def _is_whole(question: Compared) -> bool:
    return "vote" in question.attempts and all(attempt.verdict for attempt in question.attempts.values())
