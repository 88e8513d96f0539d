"""What runs when no capable model is cast. The embedded encoders sort the evidence, and code gives the verdict.

The runner chooses these protocols once, when it prepares a run. Formats never ask how big a model is, except `match`
and `plan`, where a small model really writes.
"""

from collections.abc import Iterable
from functools import partial
from typing import Any

from rebut.case.case import Case
from rebut.case.entries import Framed, News, Reported
from rebut.case.motion import offers_more_than_two
from rebut.case.question import choice_among
from rebut.engine.format import Expected, Job
from rebut.engine.spec import Spec
from rebut.errors import InputError
from rebut.formats.ask.protocol import ask
from rebut.keyless import decision, research
from rebut.keyless.appraisal import SEARCHED
from rebut.keyless.credit import Protocol, credited, models_used
from rebut.keyless.follow_up import answer
from rebut.keyless.ruling import rule_again
from rebut.options.base import ChoiceOptions
from rebut.options.decide import DecisionOptions
from rebut.options.research import ResearchOptions
from rebut.remedies import Message, Remedy
from rebut.sources.passages import PASSAGE_TOKENS

__all__ = ["ENCODERS", "applies", "estimate", "models_used", "offers", "protocol", "review", "rule_again"]

ENCODERS = ("embedding", "questions")  # The keys of `Encoders` that a decision cannot do without.
_DECISION: dict[str, Protocol] = {"new": decision.decide, "reopen": decision.reopen, "rejudge": decision.rejudge}
_PROTOCOLS: dict[str, dict[str, Protocol]] = {
    "decide": _DECISION,
    "solo": _DECISION,
    "panel": _DECISION | {"new": decision.panel},
    "research": {"new": research.research, "rejudge": research.conclude},
    "ask": {"new": partial(ask, answer=answer)},
}


def applies(job: Job[Any, Any], spec: Spec, roles: Iterable[str]) -> bool:
    """Tell whether the job has a keyless protocol, and none of these roles but the clerk has a capable model."""
    cast = [role for role in roles if role in spec.cast and role != "clerk"]
    return offers(job) and all(spec.card(role).small for role in cast)


def offers(job: Job[Any, Any]) -> bool:
    return job.name in _PROTOCOLS


def protocol(format: str, link: str) -> Protocol:
    return partial(credited, _PROTOCOLS[format].get(link) or _PROTOCOLS[format]["new"])


def review(job: Job[Any, Any], spec: Spec, options: object, case: Case) -> list[str]:
    """Refuse what code cannot weigh, before anything is read. Return notes for the user."""
    unframed = Message("A small model cannot work out this question's options. ", Remedy.NAME_OPTIONS)
    is_new = not case.last(Framed)
    if isinstance(options, ResearchOptions) and is_new and not options.options and offers_more_than_two(spec.question):
        raise InputError(unframed)
    if not isinstance(options, DecisionOptions):
        return job.review(spec, options)
    news = case.last(News)
    is_carried_on = bool(case.last(Framed) or case.last(Reported))
    if (news and news in case.own_entries and news.objections) or (
        getattr(options, "join", False) and not is_carried_on
    ):
        raise InputError(Message("With no capable model, nothing can weigh an objection. ", Remedy.NEEDS_CAPABLE_MODEL))
    needs_options = is_new and (job.name != "panel" or news in case.own_entries)
    if named := options.options or (news.options if news and needs_options else []):
        choice_among(spec.question, named)
    elif needs_options and not decision.has_options(spec.question):
        raise InputError(unframed)
    return []


def estimate(job: Job[Any, Any], spec: Spec, options: object, source_tokens: int) -> list[Expected]:
    """Count the calls. There are none, unless the clerk is a language model."""
    if not source_tokens or spec.clerk != "model":
        return []
    if isinstance(options, ResearchOptions):
        return [expected for expected in job.estimate(spec, options, source_tokens) if expected.role == "clerk"]
    calls = max(1, len(options.options)) * (1 + len(options.require)) if isinstance(options, ChoiceOptions) else 1
    return [Expected("clerk", calls, 400 + min(source_tokens, SEARCHED * PASSAGE_TOKENS // 2), 150)]
