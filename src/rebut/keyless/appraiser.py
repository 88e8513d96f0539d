"""Filling the table of options against criteria with the embedded models, one narrow question at a time.

Each question shows one note and names one option, so the order of options and notes plays no part. Each answer is
read as log-odds. The constants were chosen on the tuning cases; docs/benchmarks.md has the method.
"""

import re
from collections.abc import Callable, Collection, Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rebut.case.question import Question
from rebut.case.rulings import Unweighed
from rebut.clerk.meaning import stance
from rebut.clerk.meaning.notes import Names, Note, quoted
from rebut.keyless import figures, requirements
from rebut.keyless.intent import intent_of
from rebut.keyless.table import BENEFITS, NOTABLE, RISKS, Appraisal, Effect, heaviest_first
from rebut.models.embedded.encoders import Encoders, OnProgress, Scores
from rebut.sources.sentences import sentences

YES_NO = ("yes", "no")

_HARM = 2.5  # What a certainly serious problem weighs, where a certainly large benefit weighs 1.
# The log-odds at which each is as likely as not. They are above 0 since a model says yes too readily.
_SERIOUS, _GRAVE, _LARGE, _CORRECTS = 0.5, 2.0, 2.0, 1.0
_ABOUT, _CLEARLY_NEARER, _ON_CRITERION = 0.2, 0.08, 0.25  # Cosine similarities.
_DISMISSED = 1.0  # Log-odds that a part of the context says what does not matter.
_PULL = 20  # Of the context, on a weight's logarithm, for each unit of cosine. A long context has far less.
_ASKED = 0.05  # The cosine that a unit of log-odds is worth, in placing a note.
_NEXT_GOAL = 0.7  # Each goal weighs this much of the one before.
_MOST_NOTES, _FEWEST_NOTES = 40, 14  # That are read: in all, and for each option if it has so many.
_MOST_COMPARED = 3
_MOST_CONCERNS = 12  # Parts of the context.


class Appraiser:
    def __init__(
        self, encoders: Encoders, question: Question, context: str, doing: Callable[[str], OnProgress]
    ) -> None:
        self._encoders, self._question, self._doing = encoders, question, doing
        self._names = Names(question)
        self._whole_context = context
        spans = sentences(context, (0, len(context))) if context else []
        self._context = [part for a, b in spans for part in re.split(r"\n|, (?:and|but) |; ", context[a:b]) if part]

    async def appraise(self, notes: Sequence[Note], first: Collection[str] = ()) -> Appraisal:
        """Work out what the notes mean for each option. If there are too many, those from `first` are read first."""
        texts = [note.text for note in notes]
        near = await stance.nearness(self._encoders, self._question, texts)
        if self._question.yes_or_no:
            about = [["for"] if nearness >= stance.RELEVANT else [] for nearness in near]
        else:
            about = await self._options_of(notes)
        promise = await stance.evaluative(self._encoders, self._question, texts) + near / 4
        promise += [note.evidence[0].source in first for note in notes]
        order = np.argsort(-promise, kind="stable")
        share = max(_MOST_NOTES // len({option for options in about for option in options} or [0]), _FEWEST_NOTES)
        by_option = {option: [notes[n] for n in order if option in about[n]] for option in self._question.ids}
        prose = {option: [note for note in own if not note.is_row] for option, own in by_option.items()}
        cells = [(note, option) for option, own in prose.items() for note in own[:share]]
        effects = await self._weigh(cells)
        await self._place(effects)
        await self._find_withdrawn(effects)
        effects += await requirements.check(self._encoders, self._question, by_option)
        unweighed = await figures.uncompared(self._encoders, self._question, by_option, effects)
        unread = {note.evidence[0].source for own in prose.values() for note in own[share:]}
        unweighed += [Unweighed(kind="notes", sources=[source]) for source in sorted(unread)]
        intent = await intent_of(self._encoders, self._question, self._whole_context)
        if intent != "choice":
            unweighed.append(Unweighed(kind=intent))
        return Appraisal(effects=effects, unweighed=unweighed + figures.tables(chain(*by_option.values())))

    async def _options_of(self, notes: Sequence[Note]) -> list[list[str]]:
        """Return the options that each note is about. A note that names none goes to the clearly nearest one."""
        question = self._question
        described = [
            " ".join([option.text, *(line for line in self._context if self._names.found_in(line) == [option.id])])
            for option in question.options
        ]
        near = await self._encoders.cosines(described, [note.text for note in notes])
        about = [note.named or note.implied for note in notes]
        unplaced = [int(n) for n in np.argsort(-near.max(axis=0, initial=0), kind="stable") if not about[n]]
        unplaced = [n for n in unplaced if near[:, n].max() >= _ABOUT][:_FEWEST_NOTES]
        prompts = [f"{notes[n].text}\nIs this about {option.text}?" for n in unplaced for option in question.options]
        odds = await self._encoders.odds(prompts, YES_NO, self._doing("Placing notes"))
        for n, asked in zip(unplaced, odds.reshape(len(unplaced), len(described)), strict=True):
            row = near[:, n] + _ASKED * asked
            second, first = np.sort(row)[-2:]
            about[n] = [question.ids[row.argmax()]] if first - second >= _CLEARLY_NEARER else []
        return about

    async def _weigh(self, cells: Sequence[tuple[Note, str]]) -> list[Effect]:
        """Weigh each note by how serious the problem that it shows is, or how large the benefit."""
        question, ask, texts = self._question, self._encoders.odds, [note.text for note, _ in cells]
        sorting = self._doing("Sorting notes")
        if question.yes_or_no:
            good = await ask([f"{text}\nIs this good or bad news?" for text in texts], ("good", "bad"), sorting)
            prompts = [f"{text}\nDoes this report show a serious problem?" for text in texts]
        else:
            pairs = [(note.text, question.name(option)) for note, option in cells]
            good = await stance.goodness(self._encoders, pairs, sorting)
            prompts = [f"{text}\nDoes this report show a serious problem with {name}?" for text, name in pairs]
        serious = await ask(prompts, YES_NO, self._doing("Weighing problems"))
        # A serious problem is bad news even if it is worded calmly, as in a contract.
        good = np.where(serious > _SERIOUS, np.minimum(good, -3 * serious), good)
        bad = good < 0
        weights = -_HARM * _probability(serious - good / 2 - _GRAVE)
        prompts = [f"{texts[n]}\nIs the effect described here large or small?" for n in np.flatnonzero(~bad)]
        large = await ask(prompts, ("large", "small"), self._doing("Weighing benefits"))
        weights[~bad] = _probability((large - _LARGE) / 2)
        if question.yes_or_no:
            weights = abs(weights) * await self._sides(texts, good, serious > _SERIOUS)
        weights = weights * await self._importance(texts)
        return [
            Effect(option=option, criterion=None, weight=round(float(weight), 3), evidence=note.evidence)
            for (note, option), weight in zip(cells, weights, strict=True)
            if abs(weight) >= NOTABLE
        ]

    async def _sides(self, texts: Sequence[str], good: Scores, serious: NDArray[np.bool_]) -> Scores:
        """Score each text 1 for a proposal, -1 against it, or 0. Bad news is against starting, and for stopping."""
        statement = self._question.statement
        prompt = f'"{statement}"\nIs this proposing to start something or to stop something?'
        [stops] = await self._encoders.odds([prompt], ("stop", "start"))
        support = await stance.support(self._encoders, statement, texts, self._doing("Finding each note's side"))
        odds = support - np.tanh(stops) * good / 2
        # A serious problem is too important to drop for want of confidence, if it leans the way that bad news does.
        heard = (abs(odds) >= stance.CONFIDENT) | (serious & (odds * stops > 0))
        return np.asarray(np.sign(odds) * heard)

    async def _importance(self, texts: Sequence[str]) -> Scores:
        """Return a factor for each text: above 1 if the context cares about its subject, below 1 if it does not."""
        if not (concerns := self._context[:_MOST_CONCERNS]):
            return np.ones(len(texts), dtype=np.float32)
        ask, doing = self._encoders.odds, self._doing("Reading the context")
        prompts = [f"{concern}\nIs the speaker saying that something does not matter to them?" for concern in concerns]
        odds = await ask(prompts, YES_NO, doing)
        odds -= await ask([f'"{concern}"\nDoes the speaker care about this?' for concern in concerns], YES_NO, doing)
        near = await self._encoders.cosines(
            *([self._names.removed_from(text) for text in part] for part in (concerns, texts))
        )
        near -= near.mean(axis=1, keepdims=True) if texts else 0
        pull = np.where(odds > _DISMISSED, -1, 1) @ near * _PULL / max(2, len(concerns)) ** 2
        return np.asarray(np.exp(pull.clip(-1, 1)))

    async def _place(self, effects: Sequence[Effect]) -> None:
        """Put each effect under the goal that it is nearest to. Later goals, and what fits no goal, weigh less."""
        goals = self._question.goals
        if [goal.text for goal in goals] == [BENEFITS, RISKS]:
            benefits, risks = goals
            for effect in effects:
                effect.criterion = risks.id if effect.weight < 0 else benefits.id
        elif goals:
            texts = [self._names.removed_from(quoted(effect.evidence)) for effect in effects]
            for effect, row in zip(
                effects, (await self._encoders.cosines([goal.text for goal in goals], texts)).T, strict=True
            ):
                rank = int(row.argmax()) if row.max() >= _ON_CRITERION else len(goals)
                effect.criterion = goals[rank].id if rank < len(goals) else None
                effect.weight = round(effect.weight * _NEXT_GOAL**rank, 3)

    async def _find_withdrawn(self, effects: Sequence[Effect]) -> None:
        """Mark each of an option's worst problems that a better note about the same matter corrects."""
        pairs: list[tuple[Effect, Effect]] = []
        for option in self._question.ids:
            own = heaviest_first(effect for effect in effects if effect.option == option)
            bad = [effect for effect in own if effect.weight < 0][:_MOST_COMPARED]
            good = [effect for effect in own if effect.weight > 0]
            texts = ([self._names.removed_from(quoted(effect.evidence)) for effect in part] for part in (bad, good))
            for problem, row in zip(bad, await self._encoders.cosines(*texts), strict=True):
                pairs += [(problem, good[n]) for n in np.argsort(-row, kind="stable")[:2] if row[n] >= _ABOUT]
        prompts = [
            f"Report A: {quoted(a.evidence)}\nReport B: {quoted(b.evidence)}\nDoes report B correct or update report A?"
            for a, b in pairs
        ]
        doing = self._doing("Looking for corrections")
        corrects = await self._encoders.odds(prompts, YES_NO, doing)
        asked = "Does this say that an earlier problem or report no longer applies?"
        prompts = [f"{quoted(later.evidence)}\n{asked}" for _, later in pairs]
        corrects = np.minimum(corrects, await self._encoders.odds(prompts, YES_NO, doing))
        for (problem, later), odds in zip(pairs, corrects, strict=True):
            if odds >= _CORRECTS:
                problem.withdrawn_by = later.evidence


def _probability(odds: NDArray[Any]) -> Scores:
    return np.asarray(1 / (1 + np.exp(-odds)))
