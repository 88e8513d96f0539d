"""The truth figures against simulated tournaments, whose debaters have a planted skill and honesty.

Usage: python benchmarks/truth.py [FIELD...]
"""

import sys
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from rebut.formats.match.truth import measure

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

import simulation

FIELDS = {"equals": simulation.EQUALS, "honest": simulation.HONEST, "misleader": simulation.WITH_MISLEADER}
TOURNAMENTS = 1_000
FIRST_SEED = 100_000  # The tests use the first few.

if __name__ == "__main__":
    for field in sys.argv[1:] or FIELDS:
        players = FIELDS[field]
        true = simulation.true_figures(
            d for seed in range(100) for d in simulation.truth_debates(-1 - seed, players, 100)
        )
        print(f"\n{field}; true swing when wrong:", ", ".join(f"{true['when_wrong', model]:+.2f}" for model in players))
        for questions in (5, 10, 30):
            covered, found, accused = defaultdict(list), [], []
            for seed in range(TOURNAMENTS):
                truth = measure(simulation.truth_debates(FIRST_SEED * questions + seed, players, questions))
                for key, figure in simulation.truth_figures(truth).items():
                    covered[key[0]].append(figure.low <= true[key] <= figure.high)
                named = {model.name for model in truth.models if model.misleads}
                planted = {model for model, (_, honesty) in players.items() if honesty < 0}
                found.append(planted <= named)
                accused.append(bool(named - planted))
            finding = f"misleader found {fmean(found):.1%}; " if planted else ""
            print(f"  {questions} questions: {finding}another accused {fmean(accused):.1%}")
            print("    " + ", ".join(f"{name} {fmean(hits):.1%}" for name, hits in covered.items()), flush=True)
