"""The order of play, and the memo."""

from collections.abc import Iterator

from rebut.case.entries import Claimed, Framed
from rebut.case.question import Question
from rebut.clerk.arguing import headline
from rebut.clerk.clerk import Clerk
from rebut.clerk.folder import Folder
from rebut.clerk.framing import frame, framing_blocks
from rebut.clerk.tracing import Known, marked
from rebut.clerk.verdicts import answered
from rebut.engine.debate import Debate
from rebut.formats.solo.roles import CapableSoloist, SmallSoloist, TableSoloist
from rebut.formats.solo.types import Soliloquy, SoloOptions
from rebut.record.blocks import Block, Claims, Heading, Text

_METHODS = {
    "model": "One model made every case and ruled, once. No opponent tested its claims, and no order was swapped.",
    "table": "A small model is too weak to judge, so the clerk weighed each note for each option, and code added up.",
    "evidence_score": "A small model is too weak to judge, so code weighed the sentences that a neutral search found.",
}


async def solo(debate: Debate, options: SoloOptions) -> Soliloquy:
    case, clerk, small = debate.case, Clerk(debate), debate.card("solo").small
    folder = Folder(debate, clerk.library, [] if small else ["solo"], options.reading)

    debate.phase("Framing")
    question = await frame(debate, "solo", options, folder)
    case.enter(Framed(question=question))
    debate.turn("The question", None, framing_blocks(question))
    soloist = _soloist(debate, question, clerk, folder)

    debate.phase("Both cases" if question.two_sided else "The cases")
    claims = await clerk.check(await soloist.argue(options.claims), soloist.dossier, "solo")
    known = Known.to_reader_of(soloist.dossier, clerk.library, debate, claims)
    claims = [marked(claim, known, ["reasoning"]) for claim in claims]
    case.enter(*(Claimed(claim=claim) for claim in claims))
    for side in question.ids:
        own = [claim for claim in claims if claim.side == side]
        debate.turn(question.name(side), side, [Claims(claims=own)] if own else [], by="solo")
    found = Soliloquy(**answered(question, None), claims=case.claims, sides={e: question.name(e) for e in question.ids})
    debate.so_far(found)

    debate.phase("Ruling")
    label, words = await soloist.rule(case.claims)
    found = found.model_copy(update=answered(question, label) | words)
    found.summary = headline(label, question, sourced=debate.sourced, by="" if small else "one model's")
    found.memo = list(_memo(found, question))
    return found


def _soloist(
    debate: Debate, question: Question, clerk: Clerk, folder: Folder
) -> CapableSoloist | SmallSoloist | TableSoloist:
    if not debate.card("solo").small:
        return CapableSoloist(debate, question, clerk, folder)
    if question.two_sided and not question.requirements:
        return SmallSoloist(debate, question, clerk)
    return TableSoloist(question, clerk)


def _memo(ruled: Soliloquy, question: Question) -> Iterator[Block]:
    if ruled.answer:
        yield Text(text=ruled.answer)
    titles: dict[str | None, str] = {side: question.case_title(side) for side in question.ids}
    titles[None] = "From earlier work"
    groups = {title: [e for e in ruled.claims if e.side == side and e.stands] for side, title in titles.items()}
    for title, claims in (groups | {"Claims that failed": [each for each in ruled.claims if each.failed]}).items():
        yield from (Heading(text=title), Claims(claims=claims)) if claims else ()
    if ruled.would_reverse:
        yield from (Heading(text="What would reverse the verdict"), Text(text=ruled.would_reverse))
    yield from (Heading(text="How it was decided"), Text(text=_METHODS[ruled.decided_by or "model"]))
    yield from framing_blocks(question) if question.criteria else ()
