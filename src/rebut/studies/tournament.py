"""Playing a tournament: probe the models, hold the matches, and rate them. The matches share its budget."""

import asyncio
from collections.abc import Iterator
from dataclasses import replace

from rebut.engine.debate import Debate
from rebut.engine.templates import Prompts
from rebut.errors import Incomplete, RebutError, Stopped
from rebut.formats.match.jury import SmallVote, Vote
from rebut.formats.match.types import Match
from rebut.record import reading, runs
from rebut.record.blocks import SIDES, Text
from rebut.record.store import Store
from rebut.runner import running
from rebut.runner.assembly import Assembly
from rebut.studies import standings
from rebut.studies.fixtures import match_assembly, match_id
from rebut.studies.schedule import Fixture, Schedule
from rebut.studies.types import Debated, Reliability, Standings
from rebut.text import counted, shorten, words

prompts = Prompts("rebut.studies")


class Tournament:
    def __init__(self, store: Store, run_id: str, assembly: Assembly, *, stream: bool) -> None:
        self._store, self._id, self._assembly, self._stream = store, run_id, assembly, stream
        self._schedule: Schedule = assembly.options
        self._debates: dict[int, Debated] = {}
        self._halted = False

    async def play(self, debate: Debate) -> Standings:
        debate.phase("Probing the models")
        roles = {
            model: role for role, model in reversed(debate.spec.cast.items()) if role in debate.spec.speaking_roles()
        }
        await debate.together(_probe(debate, role) for role in roles.values())

        debate.phase("Debates")
        # A match keeps at least two calls in flight, so this many at once fill the limit, and few are left half-done.
        waiting = iter(enumerate(self._schedule.fixtures))
        try:
            await debate.together(self._work(debate, waiting) for _ in range(debate.spec.limits.concurrency))
        except Stopped:
            debate.so_far(await asyncio.to_thread(self._standings))
            raise
        result = await asyncio.to_thread(self._standings)
        if failed := [each for each in result.debates if not each.winner]:
            debate.so_far(result)
            raise Incomplete(
                f"{len(failed)} of {counted(len(result.debates), 'debate')} failed, and the ratings leave them out. "
                f"Resume to try them again. The first: {failed[0].stop_reason}"
            )
        return result

    async def _work(self, debate: Debate, waiting: Iterator[tuple[int, Fixture]]) -> None:
        """After a halt nothing new starts, but matches that were finished before still count."""
        halt: Stopped | None = None
        for number, fixture in waiting:
            try:
                await self._hold(debate, number, fixture)
            except Stopped as error:
                halt, self._halted = halt or error, True
            debate.progress(f"{len(self._debates)} of {len(self._schedule.fixtures)} debates")
        if halt:
            raise halt

    async def _hold(self, debate: Debate, number: int, fixture: Fixture) -> None:
        run_id, assembly = match_id(self._id, number), match_assembly(self._assembly, self._schedule, fixture)
        stored = runs.get(self._store, run_id)
        if stored and stored.status == "complete":
            self._debates[number] = _debated(run_id, fixture, assembly, Match.model_validate(stored.outcome))
            return
        if self._halted:
            return
        spec = assembly.spec.model_dump(mode="json")
        if stored:
            runs.reopen(self._store, run_id, spec, assembly.spec.limits.caps)
        else:
            runs.create(self._store, run_id, "match", spec, assembly.files, self._id)
        try:
            match = await running.play(
                self._store, run_id, assembly, debate.line.pool, {"stream": self._stream}, study=self._id
            )
        except Incomplete as error:
            self._debates[number] = _debated(run_id, fixture, assembly, Match(), str(error))
        except RebutError as error:  # A remedy must name the tournament's role, not this match's.
            raise Stopped(_in_tournament_terms(str(error), assembly, debate)) from error
        else:
            assert isinstance(match, Match)
            self._debates[number] = _debated(run_id, fixture, assembly, match)
        debate.turn(f"Debate {number + 1} of {len(self._schedule.fixtures)}", None, [_line(self._debates[number])])

    def _standings(self) -> Standings:
        spec = self._assembly.spec
        health = reading.health_by_model(self._store, self._id)
        return standings.from_ballots(
            Standings(
                debates=[self._debates[number] for number in sorted(self._debates)],
                fit_for_ranking=not any(spec.card(role).small for role in self._schedule.jurors),
                vendors={model: spec.card(role).vendor for role, model in spec.cast.items()},
                reliability={model: Reliability(**each.model_dump()) for model, each in health.items()},
            )
        )


def bound_to(assembly: Assembly, store: Store, run_id: str, *, stream: bool) -> Assembly:
    """The assembly with a protocol that knows where its matches are stored."""
    tournament = Tournament(store, run_id, assembly, stream=stream)
    return replace(assembly, format=replace(assembly.format, protocol=lambda debate, _: tournament.play(debate)))


async def _probe(debate: Debate, role: str) -> None:
    """One cheap typed call, which finds a bad key or name, and a refused schema, before many calls are in flight."""
    seat = debate.seat(role, prompts("probe_rules"), temperature=0.3)
    await seat.ask(prompts("probe"), SmallVote if seat.small else Vote, tokens=250)


def _debated(
    run_id: str, fixture: Fixture, assembly: Assembly, match: Match, stop_reason: str | None = None
) -> Debated:
    return Debated(
        id=run_id,
        matchup=str(fixture.matchup),
        motion=assembly.spec.question,
        models={side: assembly.spec.cast[side] for side in SIDES},
        winner=match.winner,
        stop_reason=stop_reason,
        ballots=[ballot.model_copy(update={"reason": ""}) for ballot in match.ballots],
        words={side: sum(len(words(each.text)) for each in match.speeches if each.side == side) for side in SIDES},
    )


def _line(debate: Debated) -> Text:
    outcome = {None: f"failed. {debate.stop_reason}", "tie": "a tie"}.get(debate.winner, f"{debate.winner} wins")
    pairing = f"{debate.models['for']} for, {debate.models['against']} against"
    return Text(text=f"{pairing}, on {shorten(debate.motion, 60)}: {outcome}")


def _in_tournament_terms(message: str, match: Assembly, debate: Debate) -> str:
    for role, model in match.spec.cast.items():
        entered = next(each for each, name in debate.spec.cast.items() if name == model)
        message = message.replace(f"--role {role}=MODEL", f"--role {entered}=MODEL")
    return message
