"""What a reopening added to a case, and what came of it. It compares two judgements, and asks no model."""

from collections.abc import Iterator

from rebut.case.case import Case
from rebut.case.entries import Claimed, News, Replaced
from rebut.case.rulings import Judgement
from rebut.formats.decide.types import Change
from rebut.record.blocks import Claim
from rebut.record.documents import file_name
from rebut.text import listed, shorten


def changes(case: Case) -> Iterator[Change]:
    """Nothing, unless the case was judged before its latest news."""
    before, since = case.split(News)
    old, new, news = before.last(Judgement), since.last(Judgement), since.last(News)
    if not (old and new and news):
        return
    yield Change(kind="verdict", text=f"{_turn(before, old, case, new)} {_why(case, since, news, old, new)}")
    yield from (Change(kind="added", text=text) for text in _added(news, since))
    yield from (Change(kind="claim", text=_objection(case, each.claim)) for each in news.objections)
    ratings = {(each.option, each.criterion): each.rating for each in old.grounds.assessments}
    criteria = {each.id: each.text for each in case.question.criteria}
    for cell in new.grounds.assessments:
        was = ratings.get((cell.option, cell.criterion), cell.rating)
        if was != cell.rating and (cell.option == new.verdict or {was, cell.rating} & {"fails", "meets"}):
            subject = f"{case.question.option(cell.option).text}, on “{criteria[cell.criterion]}”"
            yield Change(kind="assessment", text=f"{subject}: from {was} to {cell.rating}.")


def _turn(before: Case, old: Judgement, case: Case, new: Judgement) -> str:
    was, now = before.question.verdict_name(old.verdict), case.question.verdict_name(new.verdict)
    return f"The answer is still “{now}”." if was == now else f"The answer changes from “{was}” to “{now}”."


def _why(case: Case, since: Case, news: News, old: Judgement, new: Judgement) -> str:
    entered = {each.claim.id for each in since.all(Claimed)}

    def is_new(claim: Claim) -> bool:
        from_news = any(each.source in news.sources for each in claim.evidence)
        return claim.stands and (from_news or (claim.id in entered and not news.sources))

    fresh = {claim.id for claim in case.ruled_claims if is_new(claim)}
    if reason := next((each for each in new.grounds.reasons if fresh.intersection(each.claims)), None):
        return f"What is new bears on it: {reason.text}"
    if old.verdict == new.verdict:
        return "None of the reasons for it rests on the new evidence."
    if news.context or news.options or news.requirements or news.objections or since.all(Replaced):
        return new.grounds.reasons[0].text if new.grounds.reasons else ""
    return "None of the reasons rests on the new evidence, so the case may be close enough for two judges to differ."


def _added(news: News, since: Case) -> Iterator[str]:
    added = {
        "source": [file_name(each) for each in news.sources],
        "option": news.options,
        "requirement": news.requirements,
        "context": [shorten(news.context, 160)] if news.context else [],
    }
    yield from (f"New {noun}{'s' * (len(each) > 1)}: {listed(each)}" for noun, each in added.items() if each)
    yield from (f"{file_name(each.new)} replaces {file_name(each.old)}." for each in since.all(Replaced))


def _objection(case: Case, claim_id: str) -> str:
    claim = next((each for each in case.claims if each.id == claim_id), None)
    assert claim
    if not claim.stands:
        fate = "was withdrawn" if claim.revision == "withdrawn" else "no longer stands"
    else:
        fate = {"amended": "was amended", "defended": "was defended, and stands"}.get(claim.revision or "", "stands")
    text = (claim.original or claim).text if claim.revision == "amended" else claim.text
    return f"After your objection, “{shorten(text, 120)}” {fate}."
