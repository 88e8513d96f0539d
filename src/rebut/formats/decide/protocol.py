"""The order of play: for a new question, for a reopened one, and for another judge."""

from rebut.case.entries import Framed, News
from rebut.case.question import Question
from rebut.case.rulings import Judgement
from rebut.clerk.framing import criteria_in_context, frame
from rebut.clerk.rechecking import recheck
from rebut.engine.debate import Debate
from rebut.formats.decide import person
from rebut.formats.decide.floor import Floor
from rebut.formats.decide.roles import Roles
from rebut.formats.decide.view import verdict_line
from rebut.options.decide import DecideOptions, DecisionOptions
from rebut.record.results import Outcome

ENDED_EARLY = "Cross-examination ended"


async def decide(debate: Debate, options: DecideOptions) -> Outcome:
    roles = Roles(debate, options)

    debate.phase("Framing")
    question = await frame(debate, "judge", options, roles.folder())
    await person.settle_framing(debate, question, options, wait=options.confirm)
    await recheck(debate, roles.clerk)
    await roles.measure()
    advocates = roles.advocates()
    floor = Floor(debate, roles.clerk, advocates)

    # No advocate sees another's opening until all are written and the clerk has checked them.
    debate.phase("Openings")
    await floor.hear(advocate.open() for advocate in advocates)
    if floor.has_nothing_relevant():  # No judge is paid to say so.
        debate.case.enter(Judgement(verdict="insufficient_evidence", decided_by="evidence_score"))
        return verdict_line(debate.case, debate.spec)

    if options.join and (news := await person.join(debate, floor)):
        debate.phase("Answers")
        await floor.hear(advocate.respond(news) for advocate in advocates)

    for number in range(1, options.rounds + 1):
        debate.phase(f"Cross-examination {number}")
        if not await floor.hear(advocate.cross_examine() for advocate in advocates):
            debate.notice(f"{ENDED_EARLY} in round {number}, which brought no new claim.")
            break

    debate.phase("Steelman and revision")
    await floor.hear(advocate.revise() for advocate in advocates)

    await roles.judge()
    return verdict_line(debate.case, debate.spec)


async def reopen(debate: Debate, options: DecisionOptions) -> Outcome:
    """Have the advocates answer the news that the case ends with, and a fresh judge rule on the whole."""
    case, roles = debate.case, Roles(debate, options)
    news = case.last(News)
    assert news

    debate.phase(f"Reopening {max(1, len(case.all(Judgement)))}")
    argued = case.question.ids if case.last(Framed) else []
    question = await _framing(debate, options, roles)
    if news.context:
        question = await criteria_in_context(debate, roles.seating.judge, question, roles.folder())
    person.widen_framing(debate, question, news)
    await person.add_limits(debate, roles.seating.judge, question)
    await recheck(debate, roles.clerk)
    await roles.measure()

    advocates = roles.advocates()
    floor = Floor(debate, roles.clerk, advocates)
    await person.enter_news(debate, floor, news)
    await floor.hear(advocate.open() for advocate in advocates if advocate.side not in argued)
    await floor.hear(advocate.respond(news) for advocate in advocates)

    await roles.judge()
    return verdict_line(case, debate.spec)


async def rejudge(debate: Debate, options: DecisionOptions) -> Outcome:
    roles = Roles(debate, options, judge_alone=True)
    await _framing(debate, options, roles)
    await roles.judge()
    return verdict_line(debate.case, debate.spec)


async def _framing(debate: Debate, options: DecisionOptions, roles: Roles) -> Question:
    """Return the question. A panel that was not asked for a verdict has not framed it yet."""
    if not debate.case.last(Framed):
        person.enter_framing(debate, await frame(debate, roles.seating.judge, options, roles.folder()), options)
    return debate.case.question


CONTINUATIONS = {"reopen": reopen, "rejudge": rejudge}
