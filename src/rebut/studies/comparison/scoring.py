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
    differing = [each for each in questions if len({_outcome(each, way) for way in WAYS} - {None}) > 1]
    scores = [_score(way, questions) for way in WAYS if any(_verdict(each, way) for each in questions)]
    return Comparison(
        formats=scores,
        questions=list(questions),
        disagreements=[each.id for each in differing],
        summary=_summary(scores, len(differing), len(questions)) if scores else "",
        memo=list(_memo(scores, differing)) if scores else [],
    )


def verdicts_line(question: Compared) -> str:
    said = ", ".join(f"{way} {_said(question, way)}" for way in question.attempts)
    return f"{shorten(question.text, 80)} {said}" + (f" (right: {_right(question)})" if question.answer else "")


def _verdict(question: Compared, way: Way) -> str | None:
    return question.attempts[way].verdict if way in question.attempts else None


def _outcome(question: Compared, way: Way) -> str | None:
    """Verdicts are the same only if they choose the same option."""
    verdict = _verdict(question, way)
    return question.attempts[way].choice if verdict == "chosen" else verdict


def _score(way: Way, questions: Sequence[Compared]) -> Score:
    finished = [each for each in questions if _verdict(each, way)]
    known, used = [each for each in finished if each.answer], [each.attempts[way].usage for each in finished]

    def right(question: Compared, whose: Way = way) -> int:
        return int(_outcome(question, whose) == (question.choice if question.answer == "chosen" else question.answer))

    return Score(
        name=way,
        finished=len(finished),
        failed=sum(way in each.attempts for each in questions) - len(finished),
        abstentions=sum(_verdict(each, way) not in _SETTLING for each in finished),
        coverage=proportion(_verdict(each, way) in _SETTLING for each in finished),
        accuracy=proportion(map(right, known)),
        accuracy_when_answering=proportion(right(each) for each in known if _verdict(each, way) in _SETTLING),
        versus={
            other: mean((each.id, right(each) - right(each, other)) for each in known if _verdict(each, other))
            for other in _BASELINES
            if other != way
        },
        calls=round(fmean(each.calls for each in used), 2),
        tokens=round(fmean(each.input_tokens + each.output_tokens for each in used), 1),
        cost_usd=None if any(e.cost_usd is None for e in used) else round(fmean(e.priced_cost_usd for e in used), 8),
        seconds=round(fmean(each.attempts[way].seconds for each in finished), 2),
    )


def _summary(scores: Sequence[Score], differing: int, total: int) -> str:
    gap = next((each.versus["vote"] for each in scores if each.name == "decide"), Figure())
    if gap.value is None:
        return f"The formats disagree on {differing} of {counted(total, 'question')}."
    if not gap.found:
        return f"On {counted(gap.count, 'question')}, debate and a vote cannot be told apart: {_points(gap)} points."
    return f"Debate was {'more' if gap.value > 0 else 'less'} accurate than a vote: {_points(gap)} points."


def _memo(scores: Sequence[Score], differing: Sequence[Compared]) -> Iterator[Block]:
    priced = all(each.cost_usd for each in scores)
    if any(each.accuracy.count for each in scores):
        points = [
            ((each.cost_usd or 0) if priced else each.tokens, Interval(label=each.name, **each.accuracy.model_dump()))
            for each in scores
            if each.accuracy.count
        ]
        plot = ScatterPlot(x_label=f"{'USD' if priced else 'Tokens'} a question", y_label="Accuracy", points=points)
        rows = [
            [
                e.name,
                _share(e.accuracy),
                _share(e.accuracy_when_answering),
                *(_points(e.versus.get(b)) for b in _BASELINES),
            ]
            for e in scores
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
                *(each.name, _share(each.coverage), str(each.abstentions), str(each.failed)),
                *(f"{each.calls:.1f}", f"{each.tokens:,.0f}"),
                *("unpriced" if each.cost_usd is None else f"${each.cost_usd:.4f}", f"{each.seconds:.1f}"),
            ]
            for each in scores
        ],
    )
    if differing:
        rows = [
            [f"{e.id}. {shorten(e.text, 90)}", _right(e), *(_said(e, way) for way in WAYS)] for e in differing[:_LISTED]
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
