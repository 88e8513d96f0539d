"""The order of play: for a new question, for a reopened one, and for another judge."""

from rebut.case.entries import News
from rebut.case.rulings import Judgement
from rebut.clerk.framing import criteria_in_context, frame
from rebut.engine.debate import Debate
from rebut.formats.decide import person
from rebut.formats.decide.floor import Floor
from rebut.formats.decide.roles import Roles
from rebut.formats.decide.types import DecideOptions, Decision
from rebut.formats.decide.view import decision, progress


async def decide(debate: Debate, options: DecideOptions) -> Decision:
    case, roles = debate.case, Roles(debate, options)

    debate.phase("Framing")
    await person.settle_framing(debate, await frame(debate, "judge", options, roles.folder()), wait=options.confirm)
    advocates = roles.advocates()
    floor = Floor(debate, roles.clerk, advocates)

    # No advocate sees another's opening until all are written and the clerk has checked them.
    debate.phase("Openings")
    await floor.hear((advocate.open() for advocate in advocates), survey=True)
    if floor.has_nothing_relevant():
        case.enter(await roles.dismiss())
        return decision(case, debate.spec)

    if options.join and (news := await person.join(debate, floor)):
        debate.phase("Answers")
        await floor.hear(advocate.respond(news) for advocate in advocates)

    for number in range(1, options.rounds + 1):
        debate.phase(f"Cross-examination {number}")
        if not await floor.hear(advocate.cross_examine() for advocate in advocates):
            debate.notice(f"Cross-examination ended in round {number}, which brought no new claim.")
            break

    debate.phase("Steelman and revision")
    await floor.hear(advocate.revise() for advocate in advocates)

    return await _judge(debate, roles)


async def reopen(debate: Debate, options: DecideOptions) -> Decision:
    """The case ends with a person's news. The advocates answer only that, and a fresh judge rules on the whole."""
    case, roles = debate.case, Roles(debate, options)
    news = case.last(News)
    assert news
    earlier = case.question

    debate.phase(f"Reopening {len(case.all(Judgement))}")
    question = await criteria_in_context(debate, "judge", earlier, roles.folder()) if news.context else earlier
    person.widen_framing(debate, question, news)
    advocates = roles.advocates()
    floor = Floor(debate, roles.clerk, advocates)
    await person.enter_news(debate, floor, news)

    await floor.hear(advocate.open() for advocate in advocates if advocate.side not in earlier.ids)
    await floor.hear((advocate.respond(news) for advocate in advocates), survey=bool(news.sources))

    return await _judge(debate, roles)


async def rejudge(debate: Debate, options: DecideOptions) -> Decision:
    debate.so_far(progress(debate.case))
    return await _judge(debate, Roles(debate, options, judge_alone=True))


async def _judge(debate: Debate, roles: Roles) -> Decision:
    earlier = len(debate.case.all(Judgement))
    debate.phase(f"Judgement {earlier + 1}" if earlier else "Judgement")
    debate.case.enter(await roles.judge())
    return decision(debate.case, debate.spec)
