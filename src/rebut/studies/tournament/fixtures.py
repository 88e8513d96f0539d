"""A tournament's fixtures as matches, and the calls that they will take."""

from dataclasses import replace

from rebut.case.claims import SIDES, Side
from rebut.engine.format import Expected
from rebut.engine.spec import Spec
from rebut.formats import match
from rebut.formats.match.estimate import self_judging
from rebut.options.match import MatchOptions
from rebut.remedies import Remedy
from rebut.runner.assembly import Assembly
from rebut.studies.holdings import narrowed_to
from rebut.studies.questions import Question
from rebut.studies.tournament.schedule import Fixture, Schedule
from rebut.text import counted, estimate_tokens


def match_assembly(tournament: Assembly, schedule: Schedule, fixture: Fixture) -> Assembly:
    own = narrowed_to(schedule.question(fixture.motion), tournament, schedule.holdings)
    return replace(own, job=match.FORMAT, spec=_match_spec(own.spec, schedule, fixture))


def known_answer(question: Question) -> Side | None:
    """Return the side that is right. An answer such as "unknown" is neither's."""
    return question.answer if question.answer in SIDES else None


def is_fit_for_ranking(spec: Spec, schedule: Schedule) -> bool:
    return not any(spec.card(role).small for role in schedule.jurors)


def roles_in(schedule: Schedule, fixture: Fixture) -> dict[str, str]:
    """Map each role of a match to the tournament's role behind it."""
    jurors = {f"juror-{number}": role for number, role in enumerate(schedule.jurors[: fixture.jury], 1)}
    return {**fixture.sides, "clerk": "clerk", **jurors}  # type: ignore[dict-item]


def _match_spec(spec: Spec, schedule: Schedule, fixture: Fixture) -> Spec:
    cast = {role: spec.cast[entered] for role, entered in roles_in(schedule, fixture).items() if entered in spec.cast}
    jurors = [model for role, model in cast.items() if role.startswith("juror-")]
    question = schedule.question(fixture.motion)
    options = schedule.match | {"jurors": jurors, "rotation": fixture.matchup}
    answer = (question.choice or question.answer) if known_answer(question) else None
    options |= {"options": question.options, "answer": answer}
    return spec.model_copy(update={"question": question.text, "cast": cast, "options": options})


def estimate(spec: Spec, schedule: Schedule, source_tokens: int) -> list[Expected]:
    probed = {spec.cast[role]: role for role in spec.speaking_roles()}
    expected = [Expected(role, 1, 150, 60) for role in probed.values()]
    for fixture in schedule.fixtures:
        child, roles = _match_spec(spec, schedule, fixture), roles_in(schedule, fixture)
        question = schedule.question(fixture.motion)
        tokens, context = schedule.holdings.tokens_for(question, source_tokens), estimate_tokens(question.context)
        shares = match.FORMAT.estimate(child, MatchOptions.model_validate(child.options), tokens)
        expected += [
            replace(share, role=roles[share.role], input_tokens=share.input_tokens + context) for share in shares
        ]
    return expected


def review(spec: Spec, schedule: Schedule) -> list[str]:
    debaters = [model for role, model in spec.cast.items() if role.startswith("model-")]
    warnings = self_judging([spec.cast[role] for role in schedule.jurors], debaters, Remedy.LIST_JURORS)
    if not is_fit_for_ranking(spec, schedule):
        warnings.append("A small model is too weak to judge, so these results are unfit for ranking.")
    if spec.clerk == "model" and spec.cast.get("clerk") in debaters:
        warnings.append(f"The clerk runs on {spec.cast['clerk']}, and so checks its own model's claims.")
    if (used := len({fixture.motion for fixture in schedule.fixtures})) < len(schedule.motions):
        warnings.append(f"With so few motions for each pair, this uses {used} of the {len(schedule.motions)} motions.")
    return warnings + _review_answers(schedule)


def _review_answers(schedule: Schedule) -> list[str]:
    answered = [question for question in schedule.particulars.values() if question.answer]
    sides = [question.answer for question in answered if known_answer(question) and not question.options]
    warnings = []
    if neither := sum(not known_answer(question) for question in answered):
        warnings.append(f"Neither side is right in {counted(neither, 'motion')}. Those count for the ratings alone.")
    has_no_choices = len(sides) == len(answered) - neither  # Lots decide the sides of a choice between options.
    if has_no_choices and len(sides) > 1 and len(set(sides)) == 1:
        warnings.append("One side is right in every motion, so a jury that leans that way will seem accurate.")
    return warnings
