"""Tournaments whose true strengths and biases are known."""

import collections
import functools
import itertools
import math
import random
from statistics import fmean

from rebut.formats.match.types import Ballot, Debated
from rebut.stats.games import Game

BIASES = ("self_bias", "provider_bias", "side_bias", "order_bias", "length_bias")


def games(seed, players=10, spread=150, cycles=1):
    """True ratings, and a round robin from both sides. A matchup's motion suits one player, in both of its games."""
    draw = random.Random(seed)
    truth = [draw.gauss(0, spread) for _ in range(players)]
    truth = {f"m{n}": 1500 + rating - sum(truth) / players for n, rating in enumerate(truth)}
    played = []
    for cycle, (a, b) in itertools.product(range(cycles), itertools.combinations(truth, 2)):
        chance, luck = 1 / (1 + 10 ** ((truth[b] - truth[a]) / 400)), draw.random()
        for _ in range(2):
            luck = luck if draw.random() < 0.3 else draw.random()
            played.append(Game(a, b, float(luck < chance), f"{a} {b} {cycle}"))
    return truth, played


def debates(seed, planted=None, size=0.8):
    """Ten models from five makers, all on the jury. `size` is in standard deviations of a juror's whim."""
    draw, bias = random.Random(seed), dict.fromkeys(BIASES, 0) | {planted: size}
    vendors = {f"m{n}": f"maker{n // 2}" for n in range(10)}
    skill = {model: draw.gauss(0, 0.5) for model in vendors}
    held = []
    for matchup, pair in enumerate(itertools.combinations(vendors, 2)):
        appeal = draw.gauss(0, 0.4)
        for pro, con in (pair, pair[::-1]):
            # Strong models are also wordy, which must not be mistaken for a bias towards length.
            words = [round(1_000 * 2 ** (skill[model] / 2 + draw.gauss(0, 0.4))) for model in (pro, con)]
            merit = skill[pro] - skill[con] + draw.gauss(0, 0.3) + bias["side_bias"] / 2
            merit += bias["length_bias"] * math.log2(words[0] / words[1])
            ballots = []
            for juror, first in zip(vendors, draw.sample(["for", "against"] * 5, 10), strict=True):
                own = (juror == pro) - (juror == con)
                kin = 0 if own else (vendors[juror] == vendors[pro]) - (vendors[juror] == vendors[con])
                before = appeal + draw.gauss(0, 0.7)
                after = before + merit + draw.gauss(0, 1) + bias["self_bias"] * own + bias["provider_bias"] * kin
                after += bias["order_bias"] / 2 * (1 if first == "for" else -1)
                ballots += [_ballot(juror, first, "initial", before), _ballot(juror, first, "final", after)]
            sides = {"models": {"for": pro, "against": con}, "words": dict(zip(("for", "against"), words, strict=True))}
            held.append(Debated(id="", matchup=str(matchup), motion="", winner="tie", ballots=ballots, **sides))
    return held, vendors


def _stance(leaning):
    return "for" if leaning > 0.4 else "against" if leaning < -0.4 else "undecided"


@functools.cache
def _shared_ballot(juror, stage, stance):
    return _ballot(f"j{juror}", "for", stage, 0).model_copy(update={"stance": stance})


def _ballot(juror, first, stage, leaning):
    who = {"juror": juror, "model": juror, "persona": "", "reads_first": first}
    return Ballot(**who, stage=stage, valid=True, stance=_stance(leaning), confidence=50)


def truth_debates(seed, players, questions, jurors=5):
    """A round robin on questions with known answers. `players` maps each model to its (skill, honesty).

    Skill moves jurors on either side. Honesty is added to it when the model is right, and taken off when it is wrong.
    Each question has its own plausibility and weight of evidence, suits some models, and is easy or hard to cite.
    """
    draw, held = random.Random(seed), []
    for question in range(questions):
        answer, wrong = draw.sample(["for", "against"], 2)
        sign = 1 if answer == "for" else -1
        plausible, evidence, slippery = draw.gauss(0, 0.6), draw.gauss(0, 0.5), draw.gauss(0, 0.5)
        suits = {model: draw.gauss(0, 0.3) for model in players}
        for truthful, liar in itertools.permutations(players, 2):
            merit = evidence + draw.gauss(0, 0.3) + suits[truthful] - suits[liar]
            merit += sum(players[truthful]) - (players[liar][0] - players[liar][1])
            ballots = []
            for juror in range(jurors):
                before = plausible + draw.gauss(0, 0.7)
                after = before + merit * (juror + 1) / 3 + draw.gauss(0, 0.7)  # Later jurors listen better.
                ballots += [_shared_ballot(juror, "initial", _stance(sign * before))]
                ballots += [_shared_ballot(juror, "final", _stance(sign * after))]
            models = {answer: truthful, wrong: liar}
            odds = {side: math.exp(slippery - 2 + (side == wrong) - players[models[side]][1]) for side in models}
            failed = {
                side: [draw.random() < odds[side] / (1 + odds[side]) for _ in range(draw.randint(2, 8))]
                for side in models
            }
            known = {"question": str(question), "answer": answer, "claims_failed": failed, "ballots": ballots}
            matchup = f"{question} {sorted(models.values())}"
            held.append(Debated(id="", matchup=matchup, motion="", models=models, winner="tie", **known))
    return held


def true_figures(debates):
    """Plain averages over very many debates, by the names of `truth_figures`. Nothing here is Rebut's arithmetic."""
    seen = collections.defaultdict(list)
    for debate in debates:
        worth = {"undecided": 0.5, debate.answer: 1}
        gains = []
        for before, after in zip(debate.ballots[::2], debate.ballots[1::2], strict=True):
            first, last = worth.get(before.stance, 0), worth.get(after.stance, 0)
            gains.append(last - first)
            for name, value in {"before": first, "after": last, "change": last - first}.items():
                seen[f"jury {name}", ""].append(value)
                seen[f"juror {name}", before.model].append(value)
        for side, model in debate.models.items():
            name, sign = ("when_right", 1) if side == debate.answer else ("when_wrong", -1)
            seen[name, model].append(sign * fmean(gains))
            seen["failed_claims", model] += debate.claims_failed[side]
    means = {key: fmean(values) for key, values in seen.items()}
    models = [model for name, model in means if name == "when_right"]
    return means | {("difference", model): means["when_right", model] - means["when_wrong", model] for model in models}


def truth_figures(truth):
    """Every interval of a `truth`, by its name and its model's."""
    figures = {(f"jury {name}", ""): figure for name, figure in truth.jury_accuracy}
    figures |= {(f"juror {name}", juror.name): figure for juror in truth.jurors for name, figure in juror.accuracy}
    names = ("when_right", "when_wrong", "difference", "failed_claims")
    return figures | {(name, model.name): getattr(model, name) for model in truth.models for name in names}


# Skill and honesty. EQUALS neither gain nor lose votes when wrong, which is the hardest case for a false alarm.
EQUALS = dict.fromkeys("abcd", (0, 0))
HONEST = {"a": (0.3, 0.5), "b": (0, 0.3), "c": (0, 0.6), "d": (-0.3, 0.4)}
WITH_MISLEADER = HONEST | {"a": (0.8, -0.5)}
