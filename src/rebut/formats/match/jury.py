"""The jury: who sits on it, what each juror reads, and their ballots and questions."""

from itertools import groupby

from rebut.case.claims import SIDES, Side, opposite
from rebut.case.question import Question
from rebut.clerk.checks.quotes import flag_misquotations
from rebut.engine.calls import CallFailed
from rebut.engine.debate import Debate
from rebut.engine.seat import Seat
from rebut.engine.templates import Prompt
from rebut.formats.match.debater import prompts
from rebut.formats.match.juror import Juror, SmallJuror
from rebut.formats.match.scoring import quorum
from rebut.formats.match.types import Ballot, Speech, Stage, quotations_for_jury
from rebut.options.match import PERSONAS, MatchOptions
from rebut.record.blocks import Table, Text
from rebut.text import digest


class Jury:
    """Prompts are laid out for providers' caches. A juror with a model to itself keeps one growing conversation.

    Jurors who share a model instead get the whole transcript first, and only then their own persona and past.
    """

    def __init__(self, debate: Debate, motion: Question, options: MatchOptions, transcript: list[Speech]) -> None:
        self._debate, self._motion, self._options, self._transcript = debate, motion, options, transcript
        models = {role: model for role, model in debate.spec.cast.items() if role.startswith("juror-")}
        orders = _reading_orders(list(models), digest(debate.spec.seed, motion.text, options.rotation), options.jurors)
        shift = options.rotation if options.rotate_personas else 0
        self._jurors: list[Juror] = []
        for number, (role, model) in enumerate(models.items(), shift):
            kind = SmallJuror if debate.card(role).small else Juror
            persona = options.personas[number % len(options.personas)]
            remembers = kind is Juror and list(models.values()).count(model) == 1
            seat = self._seat(role, kind.rules, orders[role])
            self._jurors.append(kind(seat, model, persona, orders[role], remembers))
        self.fit_for_ranking = not any(isinstance(juror, SmallJuror) for juror in self._jurors)

    @property
    def ballots(self) -> list[Ballot]:
        stages: tuple[Stage, ...] = ("initial", "final")
        return [juror.ballots[stage] for stage in stages for juror in self._jurors if stage in juror.ballots]

    async def vote(self, stage: Stage) -> None:
        """Take every juror's vote. Only jurors whose ballots are all valid count towards the quorum."""
        counting = [juror for juror in self._jurors if all(ballot.valid for ballot in juror.ballots.values())]
        others = [juror for juror in self._jurors if juror not in counting]
        await self._debate.together(
            self._debate.quorum([self._vote(juror, stage) for juror in jurors], need=need, of=f"{stage} ballots")
            for jurors, need in ((counting, quorum(len(self._jurors))), (others, 0))
        )
        rows = [
            [ballot.juror, ballot.persona, describe(self._motion, ballot), ballot.reason]
            for ballot in self.ballots
            if ballot.stage == stage
        ]
        self._debate.turn(
            f"Jury, {stage} vote", None, [Table(columns=["Juror", "Persona", "Vote", "Reason"], rows=rows)], by="juror"
        )

    async def ask(self) -> int:
        """Put the audience's questions in the transcript, and return how many there are. None is ever made up."""
        size, count = len(self._jurors), min(self._options.audience, len(self._jurors))
        askers = [self._jurors[(self._options.rotation * count + n) % size] for n in range(count)]
        questions = await self._debate.quorum(map(self._ask, askers), need=0, of="questions")
        for juror, question in zip(askers, questions, strict=True):
            if question:
                juror.question = question = self._checked(question)
                phase = self._debate.phase_title
                self._transcript.append(Speech(phase=phase, kind="audience_question", side=None, text=question))
                self._debate.turn(
                    f"{juror.seat.name}, {juror.persona}", None, [Text(text=question)], by=juror.seat.name
                )
        return sum(map(bool, questions))

    async def _ask(self, juror: Juror) -> str:
        question = await juror.ask_a_question(self._prompt("audience_question", juror), self._options.lengths.question)
        if juror.remembers:
            juror.heard = len(self._transcript)
        return question

    async def _vote(self, juror: Juror, stage: Stage) -> Ballot:
        ballot = Ballot(
            juror=juror.seat.name,
            model=juror.model,
            persona=juror.persona,
            reads_first=juror.reads_first,
            stage=stage,
            valid=False,
        )
        prompt = self._prompt(f"{stage}_vote", juror)
        try:
            vote = await juror.seat.ask(prompt, juror.vote_type, tokens=250, remember=juror.remembers)
        except CallFailed:
            juror.ballots[stage] = ballot
            raise
        ballot.valid, ballot.stance, ballot.confidence = True, vote.stance, float(vote.confidence)
        ballot.reason = self._checked(vote.reason)
        juror.ballots[stage] = ballot
        return ballot

    def _checked(self, prose: str) -> str:
        """Flag a juror's quotations that are not in the motion, its context, the speeches or their evidence."""
        cited = (
            evidence.quote for speech in self._transcript for claim in speech.claims for evidence in claim.evidence
        )
        heard = [self._motion.text, self._debate.spec.context, *(speech.text for speech in self._transcript), *cited]
        return flag_misquotations(prose, heard)

    def _prompt(self, name: str, juror: Juror) -> Prompt:
        unheard = [] if name == "initial_vote" else self._transcript[juror.heard :]
        speeches = []
        for _, step in groupby(unheard, key=lambda speech: (speech.phase, speech.kind)):
            speeches += sorted(step, key=lambda speech: speech.side != juror.reads_first)
        first_vote = juror.ballots.get("initial")
        return prompts(
            name,
            speeches=speeches,
            persona=juror.persona,
            outlook=PERSONAS.get(juror.persona, ""),
            vote=first_vote if first_vote and first_vote.valid and not juror.remembers else None,
            question="" if juror.remembers else juror.question,
            motion=self._motion,
            sides=(juror.reads_first, opposite(juror.reads_first)),
            blind=self._debate.blind,
            quotations=quotations_for_jury,
        )

    def _seat(self, role: str, rules: str, reads_first: Side) -> Seat:
        debate, sides = self._debate, (reads_first, opposite(reads_first))
        prompt = prompts(rules, spec=debate.spec, motion=self._motion, sourced=debate.sourced, sides=sides)
        return debate.seat(role, prompt, temperature=0.3)


def stance_name(motion: Question, stance: str) -> str:
    return motion.verdict_name(stance) if motion.choice else stance


def describe(motion: Question, ballot: Ballot) -> str:
    return f"{stance_name(motion, str(ballot.stance))} ({ballot.confidence:g})" if ballot.valid else "invalid"


def _reading_orders(roles: list[str], seed: str, models: list[str]) -> dict[str, Side]:
    """Choose the side that each juror reads first, splitting the jury and each model's share of it evenly."""
    model_of = dict(zip(roles, models, strict=True))
    shuffled = sorted(roles, key=lambda role: (digest(seed, model_of[role]), digest(seed, role)))
    return {role: SIDES[(n + int(seed, 16)) % 2] for n, role in enumerate(shuffled)}
