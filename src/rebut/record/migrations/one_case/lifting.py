"""Entries in the form of revision 0004, for what a run kept only in its outcome.

The first release stored no case at all. The second stored no judgement for `solo` and `panel`.
"""

from rebut.record.migrations.one_case.old_runs import Json, OldRun

_SIDES = ("for", "against")
_GROUNDS = ("answer", "conditions", "assessments", "reasons", "missing", "next_step", "would_reverse")


def lifted_case(run: OldRun) -> list[Json]:
    """Build the case of a run that stored none. What the outcome of another format holds is no part of a case."""
    if run.format not in ("decide", "solo", "panel", "research"):
        return []
    outcome = run.outcome
    entries: list[Json] = []
    if question := lifted_question(run):
        entries.append({"type": "framed", "question": question})
    entries += [{"type": "claimed", "claim": claim} for claim in outcome.get("claims", [])]
    entries += [{"type": "conceded", "steelman": steelman} for steelman in outcome.get("steelmen", [])]
    if outcome.get("evidence_score"):
        entries.append({"type": "surveyed", "score": outcome["evidence_score"]})
    recalled = [entry for key, step in run.steps.items() if key.startswith("ledger/") for entry in step["value"]]
    entries += [{"type": "researched", "entry": entry, "recalled": True} for entry in recalled]
    entries += [{"type": "researched", "entry": entry, "recalled": False} for entry in outcome.get("ledger", [])]

    judged = [_decide_judgement(outcome)] if run.format == "decide" and outcome.get("verdict") else []
    struck = [run.spec["struck"] | {"type": "struck"}] if is_struck(run) else []
    return [*entries, *struck, *judged] if run.spec.get("rejudges") else [*entries, *judged, *struck]


def is_struck(run: OldRun) -> bool:
    return bool(run.spec.get("struck", {}).get("named"))


def lifted_question(run: OldRun) -> Json | None:
    """Frame the question as the first release did: a yes or a no, or a choice between two."""
    text, outcome = run.spec["question"], run.outcome
    sides = [outcome["sides"][side] for side in _SIDES] if outcome.get("sides") else None
    has_stances = any(brief["stance"] for brief in outcome.get("briefs", []))
    if not (sides or has_stances or outcome.get("frame") or outcome.get("verdict")):
        return None
    if sides is None or sides == ["For", "Against"]:
        yes_or_no, statement, sides = True, text, ["Yes", "No"]
    else:
        yes_or_no, statement = False, f"{sides[0]} is a better choice than {sides[1]}."
    options = [{"id": side, "text": name} for side, name in zip(_SIDES, sides, strict=True)]
    return {"text": text, "kind": "choice", "yes_or_no": yes_or_no, "statement": statement, "options": options}


def solo_or_panel_judgement(run: OldRun) -> Json | None:
    outcome = run.outcome
    if run.format not in ("solo", "panel") or not outcome.get("verdict"):
        return None
    verdict = outcome["verdict"]
    if verdict == "chosen":
        verdict = next(option["id"] for option in outcome["options"] if option["text"] == outcome["choice"])

    if run.format == "solo":
        grounds = {"answer": outcome["answer"], "would_reverse": outcome["would_reverse"]}
        # A table's weights were not kept, so code cannot add them up again.
        decided_by = "model" if outcome["decided_by"] == "model" else "evidence_score"
    else:
        grounds, decided_by = {"missing": outcome["not_covered"]}, "judge"
        if advice := outcome["recommendation"]:
            reasons = [{"text": advice["text"], "claims": advice["claims"]}] if advice["claims"] else []
            grounds |= {"answer": advice["text"], "reasons": reasons}
    return {"type": "judgement", "verdict": verdict, "decided_by": decided_by, "grounds": grounds}


def _decide_judgement(outcome: Json) -> Json:
    rulings = outcome["rulings"]
    agreed = len({ruling["verdict"] for ruling in rulings}) == 1
    return {
        "type": "judgement",
        "verdict": outcome["verdict"],
        "decided_by": outcome["decided_by"],
        "grounds": {key: rulings[0][key] for key in _GROUNDS if key in rulings[0]} if agreed else {},
        "rulings": rulings,
    }
