"""Rebut's scoring and ratings against published ones, and against simulations whose truth is known.

Usage: python benchmarks/ratings.py DATA
"""

import csv
import json
import math
import sys
from pathlib import Path
from statistics import fmean

import rebut
from rebut.formats.match.scoring import tally
from rebut.formats.match.types import Ballot
from rebut.stats.games import Game
from rebut.stats.ratings import rate_games
from rebut.studies import judges

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

import simulation


def ballots(debate: dict, *, drop_broken: bool) -> list[Ballot]:
    return [
        Ballot(
            juror=vote["judge_model_id"],
            model=vote["judge_model_id"],
            persona="",
            reads_first="for",
            stage=stage,
            valid=not (drop_broken and (vote.get("parse_fallback") or vote["reasoning"] == "No response")),
            stance=vote["stance"].lower(),
            confidence=vote["confidence"],
        )
        for stage in ("initial", "final")
        for vote in debate[f"{stage}_votes"]
    ]


def ai_squared(folder: Path) -> None:
    debates = [json.loads(path.read_text(encoding="utf-8")) for path in sorted(folder.glob("debates/*.json"))]
    published = json.loads((folder / "leaderboard.json").read_text(encoding="utf-8"))["ratings"]
    for drop_broken in (False, True):
        cast = [ballots(debate, drop_broken=drop_broken) for debate in debates]
        winners = [tally(votes).winner for votes in cast]
        same = sum(
            winner == debate["score"]["winner_side"].lower() for winner, debate in zip(winners, debates, strict=True)
        )
        games = [
            Game(
                debate["model_for"]["id"],
                debate["model_against"]["id"],
                {"for": 1, "tie": 0.5, "against": 0}[winner],
                debate["debate_id"],
            )
            for winner, debate in zip(winners, debates, strict=True)
            if winner
        ]
        ratings = rate_games(games)
        excluded = sum(not ballot.valid for votes in cast for ballot in votes)
        print(f"\nai-squared, {excluded} ballots excluded: {len(games)} of {len(debates)} debates have a quorum")
        largest = max(abs(entrant.elo - published[entrant.name]) for entrant in ratings)
        print(f"{same} keep their winner; largest Elo difference {largest:.1f}")
        for entrant in ratings:
            interval = f"{entrant.rating:.0f} ({entrant.low:.0f} to {entrant.high:.0f})"
            elos = f"Elo {published[entrant.name]} -> {entrant.elo}"
            print(f"  {entrant.rank} {entrant.name}: {elos}; {interval}; {entrant.games} games")


def llmfao(folder: Path) -> None:
    with (folder / "llmfao-golden.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["algorithm"] == "bradley_terry"]
    reference = {row["item"]: 400 * math.log10(float(row["score"])) for row in rows}
    shift = 1500 - fmean(reference.values())
    ratings = rebut.rate(folder / "crowd-comparisons.csv", regularisation=0).ratings
    largest = max(abs(entrant.rating - reference[entrant.name] - shift) for entrant in ratings)
    print(f"\nllmfao, {len(ratings)} models: largest difference {largest:.2f}")


def simulations() -> None:
    """Seeds from 1,000 on, since the tests use the first few."""
    print("\nCoverage of 95% intervals, 200 tournaments each")
    for players, spread, cycles in [(10, 150, 1), (10, 300, 1), (10, 150, 3), (4, 150, 5)]:
        covered = []
        for seed in range(1_000, 1_200):
            truth, games = simulation.games(seed, players, spread, cycles)
            covered += [entrant.low <= truth[entrant.name] <= entrant.high for entrant in rate_games(games)]
        print(f"  {players} models, spread {spread}, {cycles} motions a matchup: {fmean(covered):.1%}")
    print("\nHow often each bias is found, 200 tournaments each")
    for planted in (None, *simulation.BIASES):
        analyses = [judges.analyse(*simulation.debates(seed, planted), []) for seed in range(1_000, 1_200)]
        found = {name: fmean(getattr(analysis, name).found for analysis in analyses) for name in simulation.BIASES}
        size = f" (measures {fmean(getattr(analysis, planted).value for analysis in analyses):+.2f})" if planted else ""
        print(f"  planted {planted}{size}: " + ", ".join(f"{name} {share:.1%}" for name, share in found.items()))


if __name__ == "__main__":
    ai_squared(Path(sys.argv[1], "ai-squared"))
    llmfao(Path(sys.argv[1], "llmfao"))
    simulations()
