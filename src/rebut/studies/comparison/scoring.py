"""From each format's verdicts to its figures, and the memo."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from rebut.record.blocks import Block, Heading, Interval, ScatterPlot, Table, Text
from rebut.remedies import Remedy
from rebut.stats.intervals import Figure, mean, proportion
from rebut.studies.comparison.types import WAYS, Compared, Comparison, Score, Way
from rebut.text import counted, shorten

_BASELINES: tuple[Way, ...] = ("direct", "vote")
_NAMES: dict[Way, str] = {
    "direct": "Direct answer",
    "vote": "Vote",
    "solo": "Solo",
    "panel": "Panel",
    "decide": "Debate",
}
_METHODS: dict[Way, str] = {
    "direct": "One prompt",
    "vote": "The commonest of many direct answers, for the cost of a debate",
    "solo": "One model argues every side, then rules",
    "panel": "Experts write apart, then a judge rules",
    "decide": "Advocates attack each other's claims, then a judge rules",
}
_LISTED = 50  # Disagreements.
_WORDS = {None: "failed", "for": "yes", "against": "no", "insufficient_evidence": "unknown"}
_SETTLING = ("for", "against", "chosen", "none_fits")


def mark(question: Compared) -> Compared:
    """Mark each attempt right or wrong, if it has a verdict and the answer is known."""
    wanted = question.choice if question.answer == "chosen" else question.answer
    for way, attempt in question.attempts.items():
        attempt.right = _outcome(question, way) == wanted if wanted and attempt.verdict else None
    return question


def comparison(questions: Sequence[Compared]) -> Comparison:
    differing = [question for question in questions if len({_outcome(question, way) for way in WAYS} - {None}) > 1]
    scores = [_score(way, questions) for way in WAYS if any(_verdict(question, way) for question in questions)]
    return Comparison(
        formats=scores,
        questions=list(questions),
        disagreements=[question.id for question in differing],
        summary=_summary(scores, len(differing), len(questions)) if scores else "",
        memo=list(_memo(scores, differing)) if scores else [],
    )


def verdicts_line(question: Compared) -> str:
    said = ", ".join(f"{_NAMES[way]}: {_said(question, way)}" for way in question.attempts)
    return f"{shorten(question.text, 80)} {said}"


def _verdict(question: Compared, way: Way) -> str | None:
    return question.attempts[way].verdict if way in question.attempts else None


def _outcome(question: Compared, way: Way) -> str | None:
    """Return a format's verdict or, if it chose among several options, the option that it chose."""
    verdict = _verdict(question, way)
    return question.attempts[way].choice if verdict == "chosen" else verdict


def _score(way: Way, questions: Sequence[Compared]) -> Score:
    finished = [question for question in questions if _verdict(question, way)]
    known = [question for question in finished if question.answer]
    used = [question.attempts[way].usage for question in finished]
    is_priced = all(usage.cost_usd is not None for usage in used)

    def right(question: Compared, whose: Way = way) -> int:
        return int(bool(question.attempts[whose].right))

    return Score(
        name=way,
        finished=len(finished),
        failed=sum(way in question.attempts for question in questions) - len(finished),
        abstentions=sum(_verdict(question, way) not in _SETTLING for question in finished),
        coverage=proportion(_verdict(question, way) in _SETTLING for question in finished),
        accuracy=proportion(map(right, known)),
        accuracy_when_answering=proportion(
            right(question) for question in known if _verdict(question, way) in _SETTLING
        ),
        versus={
            other: mean(
                (question.id, right(question) - right(question, other))
                for question in known
                if _verdict(question, other)
            )
            for other in _BASELINES
            if other != way
        },
        calls=round(fmean(usage.calls for usage in used), 2),
        tokens=round(fmean(usage.input_tokens + usage.output_tokens for usage in used), 1),
        cost_usd=round(fmean(usage.priced_cost_usd for usage in used), 8) if is_priced else None,
        seconds=round(fmean(question.attempts[way].seconds for question in finished), 2),
    )


def _summary(scores: Sequence[Score], differing: int, total: int) -> str:
    by_way = {score.name: score for score in scores}
    gap = by_way["decide"].versus["vote"] if "decide" in by_way else Figure()
    if gap.value is None:
        return f"The formats disagree on {differing} of {counted(total, 'question')}."
    debate, vote = by_way["decide"].accuracy, by_way["vote"].accuracy
    said = f"Debate got {debate.value:.0%} right and a vote {vote.value:.0%}"
    if not gap.found:
        return f"{said}. On {counted(gap.count, 'question')}, the two cannot be told apart."
    return f"{said}. Debate was {'more' if gap.value > 0 else 'less'} accurate, by more than chance explains."


def _memo(scores: Sequence[Score], differing: Sequence[Compared]) -> Iterator[Block]:
    if known := [score for score in scores if score.accuracy.count]:
        yield from _accuracy(known)
    yield Heading(text="What each format does, and its cost for one question")
    yield Table(
        columns=["Format", "Method", "Takes a side", "Failed", "Calls", "Tokens", "Cost", "Seconds"],
        rows=list(map(_cost_row, scores)),
    )
    if differing:
        rows = [
            [f"{question.id}. {shorten(question.text, 90)}", _right(question), *(_said(question, way) for way in WAYS)]
            for question in differing[:_LISTED]
        ]
        yield Heading(text="Where the formats disagree")
        yield Table(columns=["Question", "Right answer", *_NAMES.values()], rows=rows)
    if len(differing) > _LISTED:
        yield Text(text=Remedy.LIST_MORE(count=f"{len(differing) - _LISTED:,}"))


def _cost_row(score: Score) -> list[str]:
    cost = "unpriced" if score.cost_usd is None else f"${score.cost_usd:.4f}"
    work = [f"{score.calls:.1f}", f"{score.tokens:,.0f}", cost, f"{score.seconds:.1f}"]
    return [_NAMES[score.name], _METHODS[score.name], f"{score.coverage.value:.0%}", str(score.failed), *work]


def _accuracy(scores: Sequence[Score]) -> Iterator[Block]:
    priced = all(score.cost_usd for score in scores)
    points = [
        (
            (score.cost_usd or 0) if priced else score.tokens,
            Interval(label=_NAMES[score.name], **score.accuracy.model_dump()),
        )
        for score in scores
    ]
    rows = [
        [
            _NAMES[score.name],
            score.accuracy.written(".0%"),
            score.accuracy_when_answering.written(".0%"),
            *(score.versus[other].written("+.0f", 100) if other in score.versus else "" for other in _BASELINES),
        ]
        for score in scores
    ]
    yield Heading(text="Accuracy")
    yield Table(
        columns=["Format", "Right", "Right if it takes a side", "Lead over a direct answer", "Lead over a vote"],
        rows=rows,
        scatter=ScatterPlot(x_label=f"{'USD' if priced else 'Tokens'} a question", y_label="Accuracy", points=points),
    )
    yield Text(
        text="A lead is the extra questions in 100 that a format gets right. Brackets hold 95% intervals, and a lead "
        "whose interval includes zero may be chance."
    )


def _said(question: Compared, way: Way) -> str:
    if way not in question.attempts:
        return ""
    attempt = question.attempts[way]
    said = _in_words(attempt.verdict, attempt.choice if question.options or attempt.verdict == "chosen" else None)
    return said if attempt.right is None else f"{said} ({'right' if attempt.right else 'wrong'})"


def _right(question: Compared) -> str:
    return _in_words(question.answer, question.choice) if question.answer else ""


def _in_words(verdict: str | None, choice: str | None) -> str:
    return shorten(choice, 40) if choice else _WORDS.get(verdict) or str(verdict).replace("_", " ")
