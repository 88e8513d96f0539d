"""The case of a run that stored none, built from the JSON of its result."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rebut.case.entries import Claimed, Conceded, Entry, Framed, Researched, Struck, Surveyed
from rebut.case.question import Question, choice_among, yes_or_no
from rebut.case.rulings import Grounds, Judgement, Ruling

Json = Mapping[str, Any]


def lift(spec: Json, outcome: Json, recalled: Sequence[Json]) -> Iterator[Entry]:
    """`recalled` is what a piece of research took from its namespace."""
    if "sides" in outcome and "steelmen" in outcome:
        yield Framed(question=_question(spec["question"], list(outcome["sides"].values())))
    elif outcome.get("frame"):
        yield Framed(question=yes_or_no(spec["question"], spec["question"], "choice"))
    for claim in outcome.get("claims", []):
        if isinstance(claim, Mapping) and {"id", "side", "text", "status"} <= claim.keys():
            yield Claimed.model_validate({"claim": claim})
    yield from (Conceded(steelman=each) for each in outcome.get("steelmen", []))
    if "steelmen" in outcome and outcome["evidence_score"]:
        yield Surveyed(score=outcome["evidence_score"])
    yield from (Researched.model_validate({"entry": each, "recalled": True}) for each in recalled)
    yield from (Researched(entry=each) for each in outcome.get("ledger", []))

    judged: list[Entry] = [_judgement(outcome)] if "steelmen" in outcome and outcome["verdict"] else []
    struck: list[Entry] = [Struck.model_validate(spec["struck"])] if spec.get("struck", {}).get("named") else []
    yield from [*struck, *judged] if spec.get("rejudges") else [*judged, *struck]


def _question(text: str, sides: list[str]) -> Question:
    return yes_or_no(text, text, "choice") if sides == ["For", "Against"] else choice_among(text, sides)


def _judgement(outcome: Json) -> Judgement:
    rulings = [Ruling.model_validate(each) for each in outcome["rulings"]]
    agreed = len({each.verdict for each in rulings}) == 1
    return Judgement(
        verdict=outcome["verdict"],
        decided_by=outcome["decided_by"],
        grounds=Grounds.model_validate(outcome["rulings"][0]) if agreed else Grounds(),
        rulings=rulings,
        narration=outcome["narration"],
    )
