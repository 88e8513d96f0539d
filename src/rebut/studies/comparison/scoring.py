"""From each format's verdicts to its figures, and the memo."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from rebut.record.blocks import Block, Heading, Interval, ScatterPlot, Table, Text
from rebut.remedies import Remedy
from rebut.stats.intervals import Figure, mean, proportion
from rebut.studies.comparison.types import WAYS, Compared, Comparison, Score, Way
from rebut.text import counted, shorten

_BASELINES: tuple[Way, ...] = ("direct", "vote")
_LISTED = 50  # Disagreements.
_WORDS = {None: "failed", "for": "yes", "against": "no", "insufficient_evidence": "unknown"}
_SETTLING = ("for", "against", "chosen", "none_fits")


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
    said = ", ".join(f"{way} {_said(question, way)}" for way in question.attempts)
    return f"{shorten(question.text, 80)} {said}" + (f" (right: {_right(question)})" if question.answer else "")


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

    def right(question: Compared, whose: Way = way) -> int:
        return int(_outcome(question, whose) == (question.choice if question.answer == "chosen" else question.answer))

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
        cost_usd=None
        if any(usage.cost_usd is None for usage in used)
        else round(fmean(usage.priced_cost_usd for usage in used), 8),
        seconds=round(fmean(question.attempts[way].seconds for question in finished), 2),
    )


def _summary(scores: Sequence[Score], differing: int, total: int) -> str:
    gap = next((score.versus["vote"] for score in scores if score.name == "decide"), Figure())
    if gap.value is None:
        return f"The formats disagree on {differing} of {counted(total, 'question')}."
    if not gap.found:
        return f"On {counted(gap.count, 'question')}, debate and a vote cannot be told apart: {_points(gap)} points."
    return f"Debate was {'more' if gap.value > 0 else 'less'} accurate than a vote: {_points(gap)} points."


def _memo(scores: Sequence[Score], differing: Sequence[Compared]) -> Iterator[Block]:
    priced = all(score.cost_usd for score in scores)
    if any(score.accuracy.count for score in scores):
        points = [
            (
                (score.cost_usd or 0) if priced else score.tokens,
                Interval(label=score.name, **score.accuracy.model_dump()),
            )
            for score in scores
            if score.accuracy.count
        ]
        plot = ScatterPlot(x_label=f"{'USD' if priced else 'Tokens'} a question", y_label="Accuracy", points=points)
        rows = [
            [
                score.name,
                _share(score.accuracy),
                _share(score.accuracy_when_answering),
                *(_points(score.versus.get(b)) for b in _BASELINES),
            ]
            for score in scores
        ]
        yield Heading(text="Accuracy")
        yield Table(
            columns=["Format", "Right", "Right if it takes a side", "Over direct", "Over vote"], rows=rows, scatter=plot
        )
        yield Text(text="Brackets hold 95% intervals. Differences are in points, and are paired by question.")
    yield Heading(text="Abstentions, and the cost of one question")
    yield Table(
        columns=["Format", "Takes a side", "Abstained", "Failed", "Calls", "Tokens", "Cost", "Seconds"],
        rows=[
            [
                *(score.name, _share(score.coverage), str(score.abstentions), str(score.failed)),
                *(f"{score.calls:.1f}", f"{score.tokens:,.0f}"),
                *("unpriced" if score.cost_usd is None else f"${score.cost_usd:.4f}", f"{score.seconds:.1f}"),
            ]
            for score in scores
        ],
    )
    if differing:
        rows = [
            [f"{question.id}. {shorten(question.text, 90)}", _right(question), *(_said(question, way) for way in WAYS)]
            for question in differing[:_LISTED]
        ]
        yield from (Heading(text="Where the formats disagree"), Table(columns=["Question", "Right", *WAYS], rows=rows))
    if len(differing) > _LISTED:
        yield Text(text=Remedy.LIST_MORE(count=f"{len(differing) - _LISTED:,}"))


def _said(question: Compared, way: Way) -> str:
    if way not in question.attempts:
        return ""
    attempt = question.attempts[way]
    return _in_words(attempt.verdict, attempt.choice if question.options or attempt.verdict == "chosen" else None)


def _right(question: Compared) -> str:
    return _in_words(question.answer, question.choice) if question.answer else ""


def _in_words(verdict: str | None, choice: str | None) -> str:
    return shorten(choice, 40) if choice else _WORDS.get(verdict) or str(verdict).replace("_", " ")


def _share(figure: Figure) -> str:
    return "" if figure.value is None else f"{figure.value:.0%} [{figure.low:.0%}, {figure.high:.0%}]"


def _points(figure: Figure | None) -> str:
    if figure is None or figure.value is None:
        return ""
    reach = "" if figure.low is None or figure.high is None else f" [{figure.low * 100:+.0f}, {figure.high * 100:+.0f}]"
    return f"{figure.value * 100:+.0f}{reach}"
