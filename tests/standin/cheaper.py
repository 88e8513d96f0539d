"""Well-formed replies for `panel`, `solo` and direct answers."""

import re

from standin.reading import HELPS, point, shown

TITLES = {"expert_1": "Transport planner", "expert_2": "Shopkeeper", "expert_3": "Economist"}


def _leaning(counts):
    return "insufficient_evidence" if not any(counts.values()) else max(counts, key=counts.get)


def convene(request):
    keys = [key for key in request.schema["properties"] if key.startswith("expert_")]
    if not request.wants("yes_or_no"):
        return {key: TITLES.get(key, "Resident") for key in keys}
    seats = {key: {"title": TITLES.get(key, "Resident"), "queries": ["improves", "harms"]} for key in keys}
    return seats | {"yes_or_no": True}


def brief(request):
    """The shopkeeper is against, and the others are for."""
    side = "against" if "Your role: Shopkeeper" in request.prompt else "for"
    points = [point(text, key) for key, text in shown(request, side)[:3]]
    words = {"position": f"I am {side} it.", "blind_spots": ["Fares."], "confidence_reason": "Few studies."}
    return {"points": points, "confidence": 70, "stance": side if points else "undecided", **words}


def synthesis(request):
    camps = {side: re.findall(rf'name="(expert-\d)">\n.*\nPosition \({side}', request.prompt) for side in HELPS}
    said = {side: {"experts": each, "claims": [], "text": f"It is {side}."} for side, each in camps.items() if each}
    verdict = _leaning({side: len(each) for side, each in camps.items()})
    everyone = {"experts": re.findall(r'name="(expert-\d)"', request.prompt), "claims": [], "text": "It is unclear."}
    return {
        "agreement": [each for each in said.values() if each["experts"][1:]],
        "disagreement": list(said.values()) if len(said) > 1 else [],
        "not_covered": ["Noise."],
        "recommendation": said.get(verdict, everyone),
        "verdict": verdict,
    }


def cases(request):
    return {f"case_{side}": [point(text, key) for key, text in shown(request, side)[:4]] for side in HELPS}


def answer(request):
    """A direct answer or a soloist's ruling. The side with more sentences wins."""
    if request.wants("reason"):
        return {"reason": "So the sources say.", "verdict": _leaning({s: len(shown(request, s)) for s in HELPS})}
    if not request.wants("answer"):
        return {"verdict": "yes"}
    counts = {side: len(re.findall(rf"^{side[0].upper()}\d+ \[(?:supp|unv)", request.prompt, re.M)) for side in HELPS}
    return {"answer": "One case is stronger.", "verdict": _leaning(counts), "would_reverse": "A larger study."}


def cause(request):
    fresh = [each for each in shown(request, "against") if request.prompt.count(each[1]) == 1]
    return point(fresh[0][1], fresh[0][0]) if fresh else point("Nobody will ride it.")


PLAYERS = {"expert_3": convene, "blind_spots": brief, "not_covered": synthesis, "case_for": cases, "cites": cause}
