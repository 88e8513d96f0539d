"""A tournament's fixtures as matches, and the calls that they will take."""

from dataclasses import replace

from rebut.engine.format import Expected
from rebut.engine.spec import Spec
from rebut.formats import match
from rebut.options.match import MatchOptions
from rebut.runner.assembly import Assembly
from rebut.studies.tournament.schedule import Fixture, Schedule


def match_assembly(tournament: Assembly, schedule: Schedule, fixture: Fixture) -> Assembly:
    return replace(tournament, job=match.FORMAT, spec=_match_spec(tournament.spec, schedule, fixture))


def roles_in(schedule: Schedule, fixture: Fixture) -> dict[str, str]:
    """Map each role of a match to the tournament's role behind it."""
    jurors = {f"juror-{n}": role for n, role in enumerate(schedule.jurors[: fixture.jury], 1)}
    return {**fixture.sides, "clerk": "clerk", **jurors}  # type: ignore[dict-item]


def _match_spec(spec: Spec, schedule: Schedule, fixture: Fixture) -> Spec:
    cast = {role: spec.cast[entered] for role, entered in roles_in(schedule, fixture).items() if entered in spec.cast}
    jurors = [model for role, model in cast.items() if role.startswith("juror-")]
    options = schedule.match | {"jurors": jurors, "rotation": fixture.matchup}
    return spec.model_copy(update={"question": schedule.motions[fixture.motion], "cast": cast, "options": options})


def estimate(spec: Spec, schedule: Schedule, source_tokens: int) -> list[Expected]:
    probed = {spec.cast[role]: role for role in spec.speaking_roles()}
    expected = [Expected(role, 1, 150, 60) for role in probed.values()]
    for fixture in schedule.fixtures:
        child, roles = _match_spec(spec, schedule, fixture), roles_in(schedule, fixture)
        shares = match.FORMAT.estimate(child, MatchOptions.model_validate(child.options), source_tokens)
        expected += [replace(share, role=roles[share.role]) for share in shares]
    return expected


def review(spec: Spec, schedule: Schedule) -> list[str]:
    small = any(spec.card(role).small for role in schedule.jurors)
    return ["A small model is too weak to judge, so these results are unfit for ranking."] if small else []
