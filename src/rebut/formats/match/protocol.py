"""The order of play, after Intelligence Squared. Within a step, the two sides speak at once."""

from rebut.engine.debate import Debate
from rebut.formats.match.floor import MatchFloor
from rebut.formats.match.jury import Jury
from rebut.formats.match.memo import add_truth, outcome
from rebut.formats.match.motion import frame, right_side
from rebut.formats.match.types import Match
from rebut.options.match import MatchOptions


async def match(debate: Debate, options: MatchOptions) -> Match:
    motion, lengths = frame(debate.spec.question, options.options), options.lengths
    floor = await MatchFloor.open(debate, motion, options.reading)
    jury = Jury(debate, motion, options, floor.transcript)

    async def first_vote() -> None:
        await jury.vote("initial")
        debate.so_far(outcome(motion, floor, jury, finished=False))

    try:
        debate.phase("Openings")  # The first vote needs no speech, so it need not hold the openings up.
        await debate.together([first_vote(), floor.hear("opening", lengths.opening)])

        debate.phase("Rebuttals")
        await floor.hear("rebuttal", lengths.rebuttal)

        for number in range(1, options.rounds + 1):
            debate.phase(f"Cross-examination {number}")
            await floor.hear("question", lengths.question)
            await floor.hear("answer", lengths.answer)

        debate.phase("Audience questions")
        if questions := await jury.ask():
            await floor.hear("audience_answer", lengths.audience * questions)

        debate.phase("Closings")
        await floor.hear("closing", lengths.closing)

        debate.phase("Final vote")
        await jury.vote("final")
    finally:
        debate.so_far(outcome(motion, floor, jury, finished=False))
    result = outcome(motion, floor, jury, finished=True)
    if answer := right_side(motion.text, options.options, options.answer):  # Not read until every model has spoken.
        add_truth(result, motion, floor, answer)
    return result
