"""Tournaments whose true strengths and biases are known."""

import itertools
import math
import random

from rebut.formats.match.types import Ballot
from rebut.stats.games import Game
from rebut.studies.types import Debated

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


def _ballot(juror, first, stage, leaning):
    stance = "for" if leaning > 0.4 else "against" if leaning < -0.4 else "undecided"
    who = {"juror": juror, "model": juror, "persona": "", "reads_first": first}
    return Ballot(**who, stage=stage, valid=True, stance=stance, confidence=50)
