"""Filling the table of options against criteria with the embedded models, one narrow question at a time.

Each question shows one note and names one option, so the order of options and notes plays no part. Each answer is
read as log-odds. The constants were chosen on the tuning cases; docs/benchmarks.md has the method.
"""

import re
from collections.abc import Callable, Collection, Sequence

import numpy as np

from rebut.case.question import Question
from rebut.case.table import BENEFITS, NOTABLE, RISKS, Appraisal, Effect, heaviest_first
from rebut.clerk import limits, stance
from rebut.clerk.notes import Names, Note, quoted
from rebut.models.embedded.encoders import ENTAILED, Encoders, OnProgress, Scores
from rebut.sources.passages import sentences

YES_NO = ("yes", "no")

_HARM = 2.5  # What a certainly serious problem weighs, where a certainly large benefit weighs 1.
# The log-odds at which each is as likely as not. They are above 0 since a model says yes too readily.
_SERIOUS, _GRAVE, _LARGE, _CORRECTS = 0.5, 2.0, 2.0, 0.8
_ABOUT, _CLEARLY_NEARER, _ON_CRITERION = 0.2, 0.08, 0.25  # Cosine similarities.
_DISMISSED = 1.0  # Log-odds that a part of the context says what does not matter.
_PULL = 20  # Of the context, on a weight's logarithm, for each unit of cosine. A long context has far less.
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
        spans = sentences(context, (0, len(context))) if context else []
        self._context = [part for a, b in spans for part in re.split(r"\n|, (?:and|but) |; ", context[a:b]) if part]

    async def appraise(self, notes: Sequence[Note], first: Collection[str] = ()) -> Appraisal:
        """Of too many notes, those from the sources in `first` are read before any others."""
        texts = [note.text for note in notes]
        near = await stance.nearness(self._encoders, self._question, texts)
        if self._question.yes_or_no:
            about = [["for"] if each >= stance.RELEVANT else [] for each in near]
        else:
            about = await self._options_of(notes)
        promise = await stance.evaluative(self._encoders, self._question, texts) + near / 4
        promise += [note.evidence[0].source in first for note in notes]
        order = np.argsort(-promise, kind="stable")
        share = max(_MOST_NOTES // len({option for options in about for option in options} or [0]), _FEWEST_NOTES)
        by_option = {option: [notes[n] for n in order if option in about[n]] for option in self._question.ids}
        cells = [(note, option) for option, own in by_option.items() for note in own[:share]]
        effects = await self._weigh(cells)
        await self._place(effects)
        await self._find_withdrawn(effects)
        effects += await self._against_requirements([(n, option) for option, own in by_option.items() for n in own])
        found = sum(map(len, about))
        cut = f"Only the {len(cells)} likeliest of the {found} notes on the question were weighed."
        return Appraisal(effects=effects, unknown=[cut] if found > len(cells) else [])

    async def _options_of(self, notes: Sequence[Note]) -> list[list[str]]:
        """A note that names no option goes to the one that it is clearly nearest to, as the context describes them."""
        question = self._question
        described = [
            " ".join([each.text, *(line for line in self._context if self._names.found_in(line) == [each.id])])
            for each in question.options
        ]
        about = []
        for note, row in zip(notes, (await self._cosines(described, [note.text for note in notes])).T, strict=True):
            second, first = np.sort(row)[-2:]
            clear = first >= _ABOUT and first - second >= _CLEARLY_NEARER
            about.append(note.named or note.implied or [question.ids[row.argmax()]] * bool(clear))
        return about

    async def _weigh(self, cells: Sequence[tuple[Note, str]]) -> list[Effect]:
        """A note weighs as much as the problem that it shows is serious, or the benefit large."""
        question, ask, texts = self._question, self._encoders.odds, [note.text for note, _ in cells]
        if question.yes_or_no:
            side = await stance.support(self._encoders, question.statement, texts, self._doing("Sorting notes"))
            prompts = [f"{text}\nDoes this report show a serious problem?" for text in texts]
        else:
            pairs = [(note.text, question.name(option)) for note, option in cells]
            side = await stance.goodness(self._encoders, pairs, self._doing("Sorting notes"))
            prompts = [f"{text}\nDoes this report show a serious problem with {name}?" for text, name in pairs]
        serious = await ask(prompts, YES_NO, self._doing("Weighing problems"))
        prompts = [f"{text}\nIs the effect described here large or small?" for text in texts]
        large = await ask(prompts, ("large", "small"), self._doing("Weighing benefits"))
        benefit = _probability((large - _LARGE) / 2)
        if question.yes_or_no:
            # A problem on which the model takes no side counts against starting something, and for stopping it.
            prompt = f'"{question.statement}"\nIs this proposing to start something or to stop something?'
            [stops] = await ask([prompt], ("stop", "start"))
            problem, harm = serious > _SERIOUS, _HARM * _probability(serious - _SERIOUS)
            sides = np.where(abs(side) >= stance.CONFIDENT, np.sign(side), problem * np.sign(stops))
            weights = sides * np.where(problem, harm, benefit)
        else:
            harm = _HARM * _probability(serious - side / 2 - _GRAVE)
            weights = np.where((side < 0) | (serious > 0), -harm, benefit)
        weights = weights * await self._importance(texts)
        return [
            Effect(option=option, criterion=None, weight=round(float(weight), 3), evidence=note.evidence)
            for (note, option), weight in zip(cells, weights, strict=True)
            if abs(weight) >= NOTABLE
        ]

    async def _importance(self, texts: Sequence[str]) -> Scores:
        """More for a note about what the context cares about, and less for one about what it says does not matter."""
        if not (concerns := self._context[:_MOST_CONCERNS]):
            return np.ones(len(texts), dtype=np.float32)
        ask, doing = self._encoders.odds, self._doing("Reading the context")
        prompts = [f"{each}\nIs the speaker saying that something does not matter to them?" for each in concerns]
        odds = await ask(prompts, YES_NO, doing)
        odds -= await ask([f'"{each}"\nDoes the speaker care about this?' for each in concerns], YES_NO, doing)
        near = await self._cosines(*([self._names.removed_from(each) for each in part] for part in (concerns, texts)))
        near -= near.mean(axis=1, keepdims=True) if texts else 0
        pull = np.where(odds > _DISMISSED, -1, 1) @ near * _PULL / max(2, len(concerns)) ** 2
        return np.asarray(np.exp(pull.clip(-1, 1)))

    async def _place(self, effects: Sequence[Effect]) -> None:
        """Put each effect under the goal that it is nearest to. Later goals, and what fits no goal, weigh less."""
        goals = self._question.goals
        if [each.text for each in goals] == [BENEFITS, RISKS]:
            for effect in effects:
                effect.criterion = goals[effect.weight < 0].id
        elif goals:
            texts = [self._names.removed_from(quoted(each.evidence)) for each in effects]
            for effect, row in zip(effects, (await self._cosines([e.text for e in goals], texts)).T, strict=True):
                rank = int(row.argmax()) if row.max() >= _ON_CRITERION else len(goals)
                effect.criterion = goals[rank].id if goals[rank:] else None
                effect.weight = round(effect.weight * _NEXT_GOAL**rank, 3)

    async def _find_withdrawn(self, effects: Sequence[Effect]) -> None:
        """Mark each of an option's worst problems that a better note about the same matter corrects."""
        pairs: list[tuple[Effect, Effect]] = []
        for option in self._question.ids:
            own = heaviest_first(each for each in effects if each.option == option)
            bad, good = [e for e in own if e.weight < 0][:_MOST_COMPARED], [e for e in own if e.weight > 0]
            texts = ([self._names.removed_from(quoted(each.evidence)) for each in part] for part in (bad, good))
            for problem, row in zip(bad, await self._cosines(*texts), strict=True):
                pairs += [(problem, good[n]) for n in np.argsort(-row, kind="stable")[:2] if row[n] >= _ABOUT]
        prompts = [
            f"Report A: {quoted(a.evidence)}\nReport B: {quoted(b.evidence)}\nDoes report B correct or update report A?"
            for a, b in pairs
        ]
        corrects = await self._encoders.odds(prompts, YES_NO, self._doing("Looking for corrections"))
        for (problem, later), odds in zip(pairs, corrects, strict=True):
            if odds >= _CORRECTS:
                problem.withdrawn_by = later.evidence

    async def _against_requirements(self, cells: Sequence[tuple[Note, str]]) -> list[Effect]:
        """Each option's few notes that are nearest to a requirement are read against it."""
        asked = []
        requirements, texts = self._question.requirements, [self._names.removed_from(note.text) for note, _ in cells]
        for each, row in zip(requirements, await self._cosines([e.text for e in requirements], texts), strict=True):
            nearest = [cells[n] for n in np.argsort(-row, kind="stable") if row[n] >= _ON_CRITERION]
            for option in self._question.ids:
                asked += [(each, note, option) for note, about in nearest if about == option][:_MOST_COMPARED]
        # An entailment model cannot compare figures or dates, so code compares what it can and leaves the rest open.
        worded = [(note.text, each.text) for each, note, _ in asked if not limits.has_figures(each.text)]
        read = dict(zip(worded, await self._encoders.weigh_claims(worded), strict=True))
        effects = []
        for each, note, option in asked:
            if (odds := read.get((note.text, each.text))) is not None:
                met = True if odds[0] >= ENTAILED else False if odds[2] >= ENTAILED else None
            else:
                met = limits.is_within(each.text, note.text)
            if met is not None:
                weight = _HARM if met else -_HARM
                effects.append(Effect(option=option, criterion=each.id, weight=weight, evidence=note.evidence))
        return effects

    async def _cosines(self, rows: Sequence[str], columns: Sequence[str]) -> Scores:
        if not (rows and columns):
            return np.zeros((len(rows), len(columns)), dtype=np.float32)
        return np.asarray(await self._encoders.embed(rows) @ (await self._encoders.embed(columns)).T)


def _probability(odds: Scores) -> Scores:
    return np.asarray(1 / (1 + np.exp(-odds)))
