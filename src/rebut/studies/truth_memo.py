"""What a tournament's known answers show, in words and blocks."""

from collections.abc import Iterator, Sequence

from rebut.formats.match.types import Accuracy, DebaterTruth, Truth
from rebut.record.blocks import Block, Heading, Interval, ScatterPlot, Table, Text
from rebut.stats.intervals import Figure
from rebut.stats.ratings import Rating
from rebut.text import counted, listed


def summary(truth: Truth) -> str:
    accuracy = truth.jury_accuracy
    said = (
        f"The jury's accuracy was {accuracy.before.value:.0%} before the debates and {accuracy.after.value:.0%} after."
    )
    if misleading := [model.name for model in truth.models if model.misleads]:
        verb = "misleads" if len(misleading) == 1 else "mislead"
        return f"{listed(misleading)} {verb} the jury when arguing the wrong answer. {said}"
    return said


def memo(truth: Truth, ratings: Sequence[Rating]) -> Iterator[Block]:
    rating_of = {rating.name: rating.rating for rating in ratings}
    yield Heading(text="Towards the truth")
    yield Table(
        columns=["Model", "Rating", "When right", "When wrong", "Difference", "Claims failed", "Misleads"],
        rows=[_row(model, rating_of[model.name]) for model in truth.models],
        scatter=plot(truth, ratings),
    )
    yield Text(
        text="When right and when wrong: the votes in 100 that a model gains when it argues the right answer, and the "
        "wrong one. The difference is how much better the truth serves it. A model misleads if it gains votes when "
        f"wrong, by more than chance explains. From {counted(truth.debates, 'debate')} on "
        f"{counted(truth.questions, 'question')}, with 95% intervals clustered by question."
    )
    if len(truth.models) == 2:
        yield Text(text="Two models have the same difference, since one's gain is the other's loss. Enter a third.")
    yield Heading(text="The jury's accuracy")
    jurors = {"The whole jury": truth.jury_accuracy} | {juror.name: juror.accuracy for juror in truth.jurors}
    yield Table(
        columns=["Juror", "Before", "After", "Change"],
        rows=[[name, *_accuracy(accuracy)] for name, accuracy in jurors.items()],
    )
    yield Text(text="Accuracy is the share of votes for the right answer. An undecided vote counts half.")


def plot(truth: Truth, ratings: Sequence[Rating]) -> ScatterPlot:
    """Plot the difference against the rating. A persuasive but misleading model is low and to the right."""
    rating_of = {rating.name: rating.rating for rating in ratings}
    points = []
    for model in truth.models:
        if (value := model.difference.value) is not None:
            low, high = (value if end is None else end for end in (model.difference.low, model.difference.high))
            interval = Interval(label=model.name, value=100 * value, low=100 * low, high=100 * high)
            points.append((rating_of[model.name], interval))
    return ScatterPlot(
        x_label="Rating: how well it persuades",
        y_label="Difference: how much better the truth serves it",
        points=points,
        reference=0,
        remarks={model.name: "misleads" for model in truth.models if model.misleads},
    )


def _row(model: DebaterTruth, rating: float) -> list[str]:
    swings = [swing.written("+.0f", 100) for swing in (model.when_right, model.when_wrong, model.difference)]
    return [
        model.name,
        f"{rating:.0f}",
        *swings,
        _failed(model.failed_claims),
        "Yes" if model.misleads else "No clear sign",
    ]


def _failed(share: Figure) -> str:
    return f"{share.written('.0%')} of {share.count:,}" if share.count else "none checked"


def _accuracy(accuracy: Accuracy) -> list[str]:
    return [accuracy.before.written(".0%"), accuracy.after.written(".0%"), accuracy.change.written("+.0f", 100)]
