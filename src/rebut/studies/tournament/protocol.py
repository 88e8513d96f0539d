"""A tournament: probe the models, hold the matches, and rate them. The matches share its budget."""

from collections.abc import Mapping

from rebut.blocking import in_thread
from rebut.case.claims import SIDES
from rebut.engine.debate import Debate
from rebut.engine.spec import Spec
from rebut.engine.templates import Prompts
from rebut.errors import Incomplete, InputError, Stopped, StoreError
from rebut.formats.match.juror import SmallVote, Vote
from rebut.formats.match.types import Debated, Match, spoken
from rebut.record import reading, runs
from rebut.record.blocks import Text
from rebut.record.store import Store
from rebut.remedies import Advice, Message, Part, Remedy, parts_of
from rebut.runner.study import Units, part_id
from rebut.studies import standings
from rebut.studies.tournament.fixtures import is_fit_for_ranking, known_answer, match_assembly, roles_in
from rebut.studies.tournament.schedule import Schedule
from rebut.studies.types import Reliability, Standings
from rebut.text import counted, digest, shorten

prompts = Prompts("rebut.studies.tournament")


async def tournament(debate: Debate, units: Units) -> Standings:
    spec, total = debate.spec, len(units.run.options.fixtures)
    debate.phase("Probing the models")
    roles = {spec.cast[role]: role for role in reversed(spec.speaking_roles())}
    await debate.together(_probe(debate, role) for role in roles.values())

    debate.phase("Debates")
    debates = {number: debated for number in range(total) if (debated := _debated(units, number)) and debated.winner}

    def report(number: int) -> None:
        if debated := _debated(units, number):
            debates[number] = debated
            debate.turn(f"Debate {number + 1} of {total}", None, [_line(debated)])
        debate.progress(f"{len(debates)} of {total} debates")

    try:
        waiting = [number for number in range(total) if number not in debates]
        # A match keeps at least two calls in flight, so this many at once fill the limit, and few are left half-done.
        async with units.publishing(debate, lambda: len(debates), lambda: _standings(units, debates.copy())):
            await units.each(debate, waiting, report, spec.limits.concurrency)
    except Stopped:
        debate.so_far(await in_thread(lambda: _standings(units, debates)))
        raise
    result = await in_thread(lambda: _standings(units, debates))
    if failed := [debated for debated in result.debates if not debated.winner]:
        debate.so_far(result)
        raise Incomplete(
            Message(
                f"{len(failed)} of {counted(len(result.debates), 'debate')} failed, and the ratings leave them out. "
                "Resume to try them again. The first: ",
                str(failed[0].stop_reason),
            )
        )
    return result


async def hold(units: Units, number: int) -> None:
    schedule: Schedule = units.run.options
    fixture = schedule.fixtures[number]
    try:
        if schedule.holdings.tokens:  # The motion's own documents may have to be indexed first.
            match = await in_thread(lambda: match_assembly(units.run, schedule, fixture))
        else:
            match = match_assembly(units.run, schedule, fixture)
        await units.part(part_id(units.run.id, number), match)
    except StoreError:
        raise
    except Stopped as error:  # A remedy must name the tournament's role, not this match's.
        entered = roles_in(schedule, fixture)
        raise Stopped(Message(*(_as_entered(part, entered) for part in parts_of(str(error))))) from error


def _as_entered(part: Part, entered: Mapping[str, str]) -> Part:
    if isinstance(part, Advice) and part.remedy is Remedy.RECAST:
        role = part.blanks["role"]
        return Remedy.RECAST(role=entered.get(role, role))
    return part


async def _probe(debate: Debate, role: str) -> None:
    """Make one cheap typed call, to find a bad key, name or schema before many calls are in flight."""
    seat = debate.seat(role, prompts("probe_rules"), temperature=0.3)
    await seat.ask(prompts("probe"), SmallVote if seat.small else Vote, tokens=250)


def review_recasting(store: Store, run_id: str, spec: Spec, recast: Mapping[str, str]) -> None:
    """Refuse to replace a model once the first debate has begun, since a rating belongs to one model."""
    if recast.keys() - {"clerk"} and runs.get(store, part_id(run_id, 0)):
        raise InputError("Debates have begun, so a model cannot be replaced. Mend its key, or run a file without it.")
    debaters = [model for role, model in {**spec.cast, **recast}.items() if role.startswith("model-")]
    if len(set(debaters)) < len(debaters):
        raise InputError(Message("A model enters a tournament once. ", Remedy.OTHER_ENTRANT))


def _debated(units: Units, number: int) -> Debated | None:
    run = runs.get(units.store, part_id(units.run.id, number))
    if run is None:
        return None
    match = Match.model_validate(run.outcome) if run.status == "complete" else Match()
    fixture = units.run.options.fixtures[number]
    question = units.run.options.question(fixture.motion)
    return Debated(
        id=run.id,
        matchup=str(fixture.matchup),
        motion=run.question,
        models={side: run.spec["cast"][side] for side in SIDES},
        winner=match.winner,
        stop_reason=run.stop_reason,
        ballots=[ballot.model_copy(update={"reason": ""}) for ballot in match.ballots],
        question=digest(question.text, question.options, question.context, question.documents)[:12],
        options=match.options,
        answer=known_answer(question),
        **spoken(match.speeches),
    )


def _standings(units: Units, debates: Mapping[int, Debated]) -> Standings:
    spec, health = units.run.spec, reading.health_by_model(units.store, units.run.id)
    return standings.from_ballots(
        Standings(
            debates=[debates[number] for number in sorted(debates)],
            fit_for_ranking=is_fit_for_ranking(spec, units.run.options),
            vendors={model: spec.card(role).vendor for role, model in spec.cast.items()},
            reliability={model: Reliability(**calls.model_dump()) for model, calls in health.items()},
        )
    )


def _line(debate: Debated) -> Text:
    outcomes: dict[str | None, str] = {None: f"failed. {debate.stop_reason}", "tie": "a tie"}
    outcomes |= {side: f"{model} wins" for side, model in debate.models.items()}
    pairing = f"{debate.models['for']} for, {debate.models['against']} against"
    return Text(text=f"{pairing}, on {shorten(debate.motion, 60)}: {outcomes[debate.winner]}")
