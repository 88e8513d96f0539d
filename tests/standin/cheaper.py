"""Well-formed replies for `panel`, `solo` and direct answers."""

import re

from standin.reading import HELPS, point, shown

TITLES = {"expert_1": "Transport planner", "expert_2": "Shopkeeper", "expert_3": "Economist"}


def _leaning(counts):
    return "insufficient_evidence" if not any(counts.values()) else max(counts, key=counts.get)


def _options(request):
    """Each id with its text, if there are more than two."""
    return dict(re.findall(r'^Option "([A-H])": (.*)', request.text, re.M))


def _helping(request):
    """By option, the sentences that help it. Among several, they are the favourable ones that name it."""
    named = {
        key: [e for e in shown(request, "for") if text.lower() in e[1].lower()]
        for key, text in _options(request).items()
    }
    return named or {side: shown(request, side) for side in HELPS}


def convene(request):
    keys = [key for key in request.schema["properties"] if key.startswith("expert_")]
    if not request.wants("calls_for_verdict"):
        return {key: TITLES.get(key, "Resident") for key in keys}
    seats = {key: {"title": TITLES.get(key, "Resident")} for key in keys}
    return seats | {"calls_for_verdict": not re.search(r'"question">\n(How|Why)', request.text)}


def brief(request):
    """The shopkeeper is against, or for the second-best option, and the others are for the first."""
    helping = _helping(request)
    ranked = sorted(helping, key=lambda side: -len(helping[side])) if _options(request) else list(HELPS)
    side = ranked["Your role: Shopkeeper" in request.prompt]
    points = [point(text, key) for key, text in helping[side][:3]]
    words = {"position": f"I am {side} it.", "blind_spots": ["Fares."], "confidence_reason": "Few studies."}
    return {"points": points, "confidence": 70, "stance": side if points else "undecided", **words}


def synthesis(request):
    sides = _options(request) or HELPS
    camps = {side: re.findall(rf'name="(expert-\d)">\n.*\nPosition \({side}', request.prompt) for side in sides}
    said = {side: {"experts": each, "claims": [], "text": f"It is {side}."} for side, each in camps.items() if each}
    verdict = _leaning({side: len(each) for side, each in camps.items()})
    everyone = {"experts": re.findall(r'name="(expert-\d)"', request.prompt), "claims": [], "text": "It is unclear."}
    return {
        "agreement": [each for each in said.values() if each["experts"][1:]],
        "disagreement": list(said.values()) if len(said) > 1 else [],
        "not_covered": ["Noise."],
        "recommendation": said.get(verdict, everyone),
    }


def cases(request):
    return {f"case_{side}": [point(text, key) for key, text in found[:4]] for side, found in _helping(request).items()}


def answer(request):
    """A direct answer. The side with more sentences wins."""
    if request.wants("reason"):
        return {"reason": "So the sources say.", "verdict": _leaning({s: len(e) for s, e in _helping(request).items()})}
    return {"verdict": request.schema["properties"]["verdict"]["enum"][0]}


def cause(request):
    fresh = [each for each in shown(request, "against") if request.prompt.count(each[1]) == 1]
    return point(fresh[0][1], fresh[0][0]) if fresh else point("Nobody will ride it.")


PLAYERS = {
    "expert_3": convene,
    "blind_spots": brief,
    "not_covered": synthesis,
    "case_for": cases,
    "case_A": cases,
    "cites": cause,
}
