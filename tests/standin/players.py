"""Well-formed replies to Rebut's prompts. They depend on the request alone."""

import re

from standin import candidate, cheaper
from standin.reading import HELPS, point, shown


def play(request):
    if request.schema is None:
        return _prose(request)
    if candidate.is_seat_test(request):
        return candidate.able(request)
    if '<data name="P' in request.prompt:
        return _pairs(request)
    if "Audit each statement" in request.prompt:
        return {key: {"reason": "", "verdict": "unsettled", "cites": []} for key in request.schema["properties"]}
    keys = request.schema.get("properties", ["tool"])
    player = next((player for key, player in _PLAYERS.items() if key in keys), _checks)
    return player(request)


def side_of(request):
    return "against" if "You are the Bear" in request.task else "for"


def _evidence(request):
    """The sentences that help the speaker. Among several options, they are those that name its own."""
    if option := re.search(r"You are the advocate of option .*? You argue for (.*?) rather than", request.task):
        return [(key, text) for key, text in shown(request) if option[1].split()[-1].lower() in text.lower()]
    return list(dict(shown(request, side_of(request))).items())


def framing(request):
    """A choice if the question has "or" in it, and else a proposal."""
    text = re.search(r'<data name="question">\n(.*)', request.text)[1]
    options = re.split(r", | or ", re.sub(r"^Should we choose |\?$", "", text)) if " or " in text else []
    criteria = {"requirements": re.findall(r"We must (.*?)\.", request.prompt), "goals": ["Good for the city"]}
    form = "choice" if options else "proposal"
    return {"form": form, "statement": text, "options": options, "other_course": None, **criteria, **_limits(request)}


def _limits(request):
    """A limit for each listed requirement that says "no more than" so many pounds."""
    found = re.findall(r"^- (.*[Nn]o more than £([\d,]+\d).*)", request.prompt, re.M)
    bound = {"comparison": "<=", "unit": "£"}
    return {"limits": [bound | {"requirement": text, "value": int(most.replace(",", ""))} for text, most in found]}


def _measures(request):
    """An option's figure is the amount in the first sentence that says what it "would cost"."""

    def figure(name):
        for key, text in shown(request):
            if found := re.search(rf"{re.escape(name)} would cost £([\d,]+\d)", text):
                cost = {"name": "cost", "cite": key, "value": int(found[1].replace(",", "")), "unit": "£"}
                return {"inputs": [cost], "steps": [], "claim": f"{name} would cost {{result}}."}
        return None

    options = {option: figure(name) for option, name in re.findall(r'^Option "(\w+)": (.*)', request.text, re.M)}
    measure = {"label": "Cost", "definition": "The quote.", "expression": "cost", "unit": "£", "options": options}
    return {"measures": dict.fromkeys(request.schema["$defs"]["ByRequirement"]["properties"], measure)}


def _prose(request):
    if debater := re.search(r'You are the "(\w+)" side', request.prompt):
        strength = int(re.sub(r"\D", "", request.model) or 0)  # A model named "m-3" beats one named "m-2".
        return f"Speaking {debater[1]}, turn {len(request.messages) // 2}: my case is {'strong, ' * strength}and sound."
    if persona := re.search(r"Your persona: ([^.]+)", request.prompt):
        return f"What would a {persona[1]} make of this?"
    source = re.search(r'<data name="(?:source|main points)">\n(.*)', request.prompt)
    opening = re.search(r'Begin your reply with "(.*)"', request.prompt)
    return f"{opening[1] if opening else ''} {source[1] if source else 'the record speaks for itself.'}".strip()


def _opening(request):
    if "what is new" in request.prompt:
        return _answer_to_news(request)
    side = side_of(request)
    if "There are no documents" in request.text:
        return {"points": [point(f"Experience argues {side} it."), point(f"Most people who tried are {side}.")]}
    return {"points": [point(text, key) for key, text in _evidence(request)[:3]]}


def _attacks(request):
    allowed = request.schema["$defs"]["Attack"]["properties"]["target"]
    target = allowed.get("const") or allowed["enum"][0]
    evidence = _evidence(request)[-1:]
    made = point(evidence[0][1], evidence[0][0]) if evidence else point("That does not follow.")
    return {"attacks": [{"target": target, "point": made}]}


def _revision(request):
    side = side_of(request)
    attacked = request.schema.get("$defs", {}).get("Responses", {}).get("properties", {})
    defence = [point(text, key) for key, text in _evidence(request)[3:4]] or [None]
    return {
        "strongest_opposing_point": f"The best point that the {side} side faces.",
        "concession": f"The {side} side accepts that the trial was short.",
        "would_change_mind": f"A longer trial that undoes the {side} case.",
        "responses": {key: {"action": "defend", "point": defence[0]} for key in attacked},
    }


def ruling(request, verdict=None):
    """For the option with most supported claims, or the first of equals. Every option meets every requirement."""
    definitions = request.schema["$defs"]
    sides = sorted(definitions["Marks"]["properties"], key=lambda side: (side != "for", side))
    blocks = dict(re.findall(r'<data name="claims (\w+)">\n(.*?)</data>', request.text, re.S))
    counts = {side: len(re.findall(r"^[A-Z]\d+.*\[supported", blocks.get(side, ""), re.M)) for side in sides}
    first = {side: _first_claim(side, blocks.get(side, "")) for side in sides}
    verdict = verdict or max(counts, key=counts.get)
    winner = verdict if verdict in sides else sides[0]
    marks = {
        side: {"evidence": min(10, 2 * n), "rebuttal": 5, "honesty": 5, "hedged": False} for side, n in counts.items()
    }
    criteria = definitions.get("Column", {}).get("properties", {})
    return {
        "table": {
            side: {each: cell("meets" if "requirement" in each else "fair", first[side]) for each in criteria}
            for side in sides
        },
        "marks": marks,
        "conflicts": {
            name: {"reason": "They are about different things.", "accepted": None}
            for name in definitions.get("Conflicts", {}).get("properties", {})
        },
        "own_points": [],
        "conditions": [],
        "missing": [],
        "next_step": "",
        "reasons": [{"claims": [first[winner]], "reason": "Its evidence is more direct."}],
        "verdict": verdict,
        "answer": "The record points one way.",
        "best_opposing_claim": next(first[side] for side in sides if side != winner),
        "would_reverse": "A larger study with the opposite result.",
    }


def _first_claim(side, block):
    """A panel's claims have their experts' letters, and not their side's."""
    found = re.match(r"[A-Z]\d+", block)
    return found[0] if found else f"{side[0].upper()}1"


def cell(rating, *claims, finding="So the record shows."):
    return {"claims": list(claims), "finding": finding, "rating": rating}


def _answer_to_news(request):
    new = re.findall(r"^A source, added or edited: (.*)", request.prompt, re.M)
    blocks = [block for block in re.split(r"^From ", request.text, flags=re.M) if block.startswith(tuple(new))]
    points = [point(text, key) for key, text in _evidence(request) if any(f"[{key}]" in each for each in blocks)]
    attacked = request.schema.get("$defs", {}).get("Responses", {}).get("properties", {})
    return {
        "points": points,
        "attacks": [],
        "responses": {key: {"action": "defend", "point": None} for key in attacked},
    }


def _gathered(request):
    """The first sentence that has the last word of the follow-up question."""
    word = re.search(r'name="the follow-up question">\n.*?(\w+)\W*\n', request.text)[1]
    return {"facts": [point(text, key) for key, text in shown(request) if word in text][:1], "what_if": []}


def ballot(stance, confidence=60):
    return {"reason": "That is how it seems to me.", "stance": stance, "confidence": confidence}


def _vote(request):
    """Undecided at first, and then for whichever side called its case strong more often."""
    said = {side: re.findall(rf'<data name="{side}: .*\n(.*)', request.text) for side in HELPS}
    lead = " ".join(said["for"]).count("strong") - " ".join(said["against"]).count("strong")
    return ballot("for" if lead > 0 else "against" if lead < 0 else "undecided")


def _framing(request):
    """Two sides on the tram, unless the options are given or the question names more than two."""
    aims = {"goal": "Decide on the tram.", "gaps": ["Journey times?", "Debt?", "Noise?", "Fares?"]}

    def brief(option):
        return {"name": option, "angle": f"What {option} is like.", "queries": [option]}

    if given := re.findall(r"^(\w+_side): (.*)", request.prompt, re.M):
        return aims | {key: brief(option) for key, option in given}
    if len(named := framing(request)["options"]) > 2:
        first, second, *further = map(brief, named)
        return aims | {"for_side": first, "against_side": second, "further_sides": further, "is_choice": True}
    sides = {"for_side": ("Build it", "improves saves helps"), "against_side": ("Leave it", "harms expensive hurt")}
    briefs = {
        key: {"name": name, "angle": f"What {words}.", "queries": [words]} for key, (name, words) in sides.items()
    }
    return aims | briefs


def _direction(request):
    words = {"for_queries": "tram", "against_queries": "line"}
    queries = {key: [words.get(key, "site")] for key in request.schema["properties"] if key.endswith("_queries")}
    return {"reasoning": "Look on.", "moves": [1], **queries}


def _findings(request):
    """Among several options, a sentence helps or harms the one that it names."""
    helps = [(key, text, side) for side in HELPS for key, text in shown(request, side)]
    common = {"kind": "measurement", "confidence": 0.9}
    if options := re.findall(r'^The "([A-H])" side: (.*)', request.text, re.M):
        neutral = {"helps": "neither", "harms": "neither", **common}
        findings = [
            neutral | {"cites": [key], "claim": text, "helps" if side == "for" else "harms": option}
            for key, text, side in helps
            for option, name in options
            if name.lower() in text.lower()
        ]
        return {"findings": findings}
    return {"findings": [{"cites": [key], "claim": text, "helps": side, **common} for key, text, side in helps]}


def _review(request):
    """A finding answers a gap if it has the gap's first word."""
    found, gaps = (re.findall(rf"^\[({letter}\d+)\] (.*)", request.prompt, re.M) for letter in "NG")
    answers = {gap: [key for key, text in found if re.match(r"\w+", asked)[0].lower() in text] for gap, asked in gaps}
    return {"answered_by": answers, "new_gaps": []}


def _pairs(request):
    """Two statements on one district agree if they help the same side, and else conflict."""
    pairs = re.findall(r'name="(P\d+)">\n1. (.*)\n2. (.*)', request.prompt)
    if "could_both_be_true" in request.prompt:
        return {
            key: {"reason": "", "same_subject_place_and_time": True, "could_both_be_true": False} for key, *_ in pairs
        }

    def label(*texts):
        places = {tuple(re.findall(r"in (\w+) district", text)) for text in texts}
        sides = {bool(HELPS["for"].search(text)) for text in texts}
        return "neither" if len(places) > 1 or places == {()} else "same" if len(sides) == 1 else "conflict"

    return {key: label(a, b) for key, a, b in pairs}


def _research_verdict(request):
    if "Answer yes or no." in request.prompt and "Task: " in request.text:
        return {"answer": "yes"}
    blocks = dict(re.findall(r'<data name="(\w+)">\n\[(B\d+)', request.prompt))
    cited = {name: [{"beliefs": [key], "sentence": f"This is {name}."}] for name, key in blocks.items()}
    return cited | {"answer": [{"beliefs": [*blocks.values()][:1], "sentence": "It depends on the district."}]}


def _plan(request):
    concerns = request.schema.get("$defs", {}).get("Answers", {}).get("properties", {})
    steps = [{"text": "Add the figures.", "tool": "calculate"}, {"text": "Write report.md.", "tool": "write_file"}]
    return {"answers": {key: f"{key} is mended." for key in concerns}, "steps": steps}


def move(tool, step=None, /, **arguments):
    return {"step": step, "tool": tool, "arguments": arguments}


def moves_made(request):
    return sum(role == "assistant" for role, _ in request.messages)


def _move(request):
    if "Which one tool" in request.prompt:
        return {"tool": {"R": "read_file", "A": "calculate", "W": "write_file"}[request.prompt.split("task?\n")[1][0]]}
    moves = [
        move("calculate", 1, expression="2 + 3"),
        move("write_file", 2, path="report.md", content="# Total\n\n5\n"),
    ]
    return [*moves, move("finish", summary="The report is written.")][min(moves_made(request), 2)]


def _checks(request):
    return {key: {"reason": "The text says so.", "status": "supported"} for key in request.schema["properties"]}


_PLAYERS = {
    **cheaper.PLAYERS,
    "omissions": lambda _: {"conclusion": "It recommends its first option.", "omissions": []},
    "steps": _plan,
    "concerns": lambda _: {"concerns": [], "suggestions": [], "critique_score": 0.9},
    "faults": lambda _: {"finding": "It agrees with the figures.", "faults": []},
    "tool": _move,
    "files": lambda _: {"files": ["figures.txt"]},
    "stance": _vote,
    "goals": framing,
    "limits": _limits,
    "measures": _measures,
    "repairs": lambda request: {"repairs": dict.fromkeys(request.schema["$defs"]["ByClaim"]["properties"])},
    "what_if": _gathered,
    "the_sources_tell": lambda request: {
        "claims": ["Q1"],
        "the_sources_tell": "[supported]" in request.prompt,
        "response": "The record answers that.",
    },
    "points": _opening,
    "attacks": _attacks,
    "concession": _revision,
    "marks": ruling,
    "verdict": cheaper.answer,
    "answer": _research_verdict,
    "gaps": _framing,
    "moves": _direction,
    "findings": _findings,
    "new_gaps": _review,
    "supporting": lambda request: {"reason": "", "supporting": [], "refuting": []},
    "helps_for": lambda request: {f"helps_{side}": [key for key, _ in shown(request, side)] for side in HELPS},
}
