"""The result of a match, as a scorecard."""

from rebut.case.claims import SIDES, Side, opposite
from rebut.case.question import Question
from rebut.formats.match.floor import MatchFloor
from rebut.formats.match.jury import Jury, describe, stance_name
from rebut.formats.match.scoring import tally
from rebut.formats.match.truth import measure
from rebut.formats.match.types import Ballot, Debated, Match, Tally, spoken
from rebut.record.blocks import Block, Claims, Heading, Table, Text


def outcome(motion: Question, floor: MatchFloor, jury: Jury, *, finished: bool) -> Match:
    match = Match(ballots=jury.ballots, speeches=floor.transcript, fit_for_ranking=jury.fit_for_ranking)
    match.options = motion.options if motion.choice else []
    if finished:
        match.tally = tally(match.ballots)
        match.winner, match.summary = match.tally.winner, _summary(motion, floor, match.tally)
        match.memo = [*_swing(motion, match.tally), *_jury(motion, match.ballots), *_speeches(motion, match)]
    return match


def add_truth(match: Match, motion: Question, floor: MatchFloor, answer: Side) -> None:
    """Say how the jury did against the right answer."""
    played = {"models": floor.models, "winner": match.winner, "ballots": match.ballots, **spoken(match.speeches)}
    match.answer = answer
    match.truth = measure([Debated(id="", matchup="", motion=motion.text, answer=answer, **played)])
    assert match.truth
    accuracy = match.truth.jury_accuracy
    match.summary += (
        f" The right answer is {motion.option(answer).text}: the jury's accuracy was "
        f"{accuracy.before.value:.0%} before and {accuracy.after.value:.0%} after."
    )
    rule = "Accuracy is the share of votes for the right answer, with an undecided vote as half. No model was shown it."
    match.memo.insert(0, Text(text=rule))


def _summary(motion: Question, floor: MatchFloor, result: Tally) -> str:
    if result.winner not in ("for", "against"):
        return "A tie: the two sides moved the jury equally."
    name = f"{motion.name(result.winner)} ({floor.models[result.winner]})"
    won, lost = result.sides[result.winner], result.sides[opposite(result.winner)]
    if result.decided_by == "swing":
        return f"{name} wins: its vote share moved by {won.swing:+.0f} points, and the other's by {lost.swing:+.0f}."
    return f"{name} wins on persuasion, {won.persuasion:+g} to {lost.persuasion:+g}, after equal swings."


def _swing(motion: Question, result: Tally) -> list[Block]:
    rows = [
        [
            motion.name(side),
            f"{votes.initial:.0f}%",
            f"{votes.final:.0f}%",
            f"{votes.swing:+.0f}",
            f"{votes.persuasion:+g}",
        ]
        for side, votes in result.sides.items()
    ]
    return [
        Table(columns=["Side", "Before", "After", "Swing", "Persuasion"], rows=rows),
        Text(
            text=f"{result.counted} of {result.jurors} jurors cast two valid ballots, and only they count. "
            "Persuasion is the summed confidence of a side's voters after, minus before."
        ),
    ]


def _jury(motion: Question, ballots: list[Ballot]) -> list[Block]:
    initial = {ballot.juror: ballot for ballot in ballots if ballot.stage == "initial"}
    final = [ballot for ballot in ballots if ballot.stage == "final"]
    rows = [
        [
            ballot.persona,
            ballot.model,
            stance_name(motion, ballot.reads_first),
            describe(motion, initial[ballot.juror]),
            describe(motion, ballot),
        ]
        for ballot in final
    ]
    return [
        Heading(text="The jury"),
        Text(text="Jurors saw no model names, and half read each phase in the other order. Confidence is in brackets."),
        Table(columns=["Persona", "Model", "Read first", "Before", "After"], rows=rows),
        Heading(text="Their reasons"),
        *(
            Text(label=f"{ballot.persona.capitalize()}, {stance_name(motion, str(ballot.stance))}", text=ballot.reason)
            for ballot in final
            if ballot.valid
        ),
    ]


def _speeches(motion: Question, match: Match) -> list[Block]:
    closings = dict(zip(SIDES, match.speeches[-2:], strict=True))
    blocks: list[Block] = [Heading(text="Closing statements")]
    blocks += [Text(label=motion.name(side), text=speech.text) for side, speech in closings.items()]
    if claims := [claim for speech in match.speeches for claim in speech.claims]:
        blocks += [Heading(text="The clerk's checks"), Claims(claims=claims)]
    return blocks
