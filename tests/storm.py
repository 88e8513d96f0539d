"""A fault storm: whole runs against a stand-in that breaks replies, usage figures and connections at random."""

import json
import random
import re
import threading
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from helpers import AGAINST, FOR, MOTION, TASK, write_files
from standin import Answer, StandIn, play

import rebut
from rebut.runner.config import Config
from rebut.text import digest

FORMATS = ["decide", "panel", "solo", "research", "check", "match", "plan", "tournament", "compare"]
MODELS = [
    "compat:gpt-4o",
    "anthropic:claude-sonnet-5-5",
    "openai:gpt-5.4",
    "google:gemini-3.8-flash",
    "openrouter:openai/gpt-4o",
    "openai:gpt-5.3-codex",
    "compat:gpt-4.1",  # With the small profile.
]
BROKEN, PRIVATE = "BROKEN", "PRIVATE"  # In every broken reply, and in every thought.
INVENTED = "the mayor sold the purple rails to a travelling circus"
_FIGURES = [0, -1, 12.5, 10**20, float("nan"), None]
_TAGS = [("<think>", "</think>"), ("[THINK]", "[/THINK]"), ("<mm:think>", "</mm:think>"), ("", "</thought>")]


def _edited(reply, edit):
    """The reply with each of its sentences changed."""
    if isinstance(reply, dict):
        return {key: value if key == "arguments" else _edited(value, edit) for key, value in reply.items()}
    if isinstance(reply, list):
        return [_edited(child, edit) for child in reply]
    return edit(reply) if isinstance(reply, str) and reply.endswith((".", "?")) else reply


def _text(reply):
    return reply if isinstance(reply, str) else json.dumps(reply)


def _usage(request, output):
    """A usage object of the request's own API, with this figure for the reply's tokens."""
    names = {"/messages": "{}_tokens input output", "/responses": "{}_tokens input output"}
    names |= {"enerateContent": "{}TokenCount prompt candidates"}
    form, sent, written = next(
        (v for k, v in names.items() if k in request.path), "{}_tokens prompt completion"
    ).split()
    return lambda tokens: {form.format(sent): tokens.input, form.format(written): output}


def _faults(request, chance):
    """What may go wrong with this request, by name."""
    sound = play(request)
    broken = _edited(sound, lambda text: f"{BROKEN} {text}")
    broken = broken | {"note": BROKEN} if isinstance(broken, dict) else f"{BROKEN} {broken}"
    opening, closing = chance.choice(_TAGS)
    long = "hmm " * max(0, request.room - len(_text(sound)) // 4 - 2)  # Thinking that fills the cap.
    faults = {
        "empty": Answer(chance.choice(["", " \n"])),
        "cut at the cap": Answer(_text(broken)[: chance.randint(8, len(_text(broken)))], finish="length"),
        "cap spent on thinking": Answer(f"<think>{PRIVATE} {long[20:]}", finish="length"),
        "only thoughts": Answer(f"{opening}{PRIVATE} {_text(broken)}{closing}"),
        "connection cut": Answer(broken, cut=True),
        "filtered": Answer(broken, finish="content_filter"),
        "refused": Answer("", refusal="I cannot do that."),
        "error inside 200": Answer(error="Upstream fell over.", worked=True),
        "turned away": Answer(status=chance.choice([429, 503, 529]), error="Busy."),
        "error after the work": Answer(status=chance.choice([500, 502, 504]), error="Timed out.", worked=True),
        "wrong usage": Answer(reasoning=long, usage=_usage(request, chance.choice(_FIGURES))),
        "no usage": Answer(reasoning=long, usage=False),
        "thoughts in the reply": Answer(f"{opening}{PRIVATE}{closing}{_text(sound)}"),
        "false quotation": Answer(_edited(sound, lambda text: f'{text} The report says "{INVENTED}".')),
    }
    if "/chat/" in request.path and "provider" not in request.body and "usage" not in request.body:
        total = lambda t: {"prompt_tokens": t.input, "completion_tokens": 9, "total_tokens": t.input + t.output}  # noqa: E731
        faults["thinking counted apart"] = Answer(reasoning=long, usage=total)
    if isinstance(sound, dict):
        first = next(iter(sound))
        faults |= {
            "cut and called finished": Answer(_text(broken)[: -chance.randint(1, 12)]),
            "a field twice": Answer(f'{{"{first}": "{BROKEN}", {_text(sound)[1:]}'),
            "a field missing": Answer({"note": BROKEN}),
            "prose for an object": Answer(f"{BROKEN}: I would say for."),
        }
    return faults


@dataclass
class Outcome:
    format: str
    model: str
    status: str
    faults: Counter
    problems: list


def storm(seed, folder, rate=0.6):
    """One run. Its seed picks the format, provider, budget and faults."""
    format, model, chance = FORMATS[seed % len(FORMATS)], MODELS[seed % len(MODELS)], random.Random(seed)
    faults, repeats, lock = Counter(), Counter(), threading.Lock()

    def script(request):
        with lock:
            repeats[asked := digest(request.prompt.replace(str(folder), ""))] += 1
            luck = random.Random(digest(seed, asked, repeats[asked]))
            if luck.random() >= rate and faults:  # The first request always fails.
                return None
            name, answer = luck.choice(list(_faults(request, luck).items()))
            faults[name] += 1
        return answer

    budget = chance.choice([0.1, 0.3, 1, 3, 100, 100])
    limits = {"backoff": 0, "attempts": chance.choice([3, 8, 8]), "budget": budget, "max_calls": 400}
    config = Config(limits=limits, models={MODELS[-1]: {"profile": "small"}}, retrieval="keyword", clerk="model")
    with StandIn(script) as server:
        store = Path(folder, f"{seed}.db")
        settings = server.settings(model) | {"config": config, "store": store, "stream": chance.random() < 0.5}
        result = _start(format, Path(folder), settings)
    record = rebut.audit(result.id, store=store)
    runs = [record, *(rebut.audit(part.id, store=store) for part in getattr(result, "debates", []) if part.id)]
    shown = "\n".join(rebut.export(run.result.id, store=store) for run in runs)
    charged = result.usage.priced_cost_usd + result.usage.possible_cost_usd
    problems = [
        *[f"billed ${server.billed:.4f} on a budget of ${budget}"] * (server.billed > budget),
        *[f"billed ${server.billed:.4f}, and charged less"] * (server.billed > charged + 1e-6),
        *(f"{call.call} took a broken reply" for run in runs for call in run.calls if _took_broken(call)),
        *(f"{word} is in the result" for word in (BROKEN, PRIVATE) if word in shown + result.model_dump_json()),
        *(f"{word} reached a model" for word in (BROKEN, PRIVATE) if any(word in e.text for e in server.requests)),
        *(f"unmarked: {line}" for line in shown.splitlines() if _is_unmarked(line)),
    ]
    ending = " ".join([f"{result.status}", *(result.stop_reason or "").split()[:2]])
    return Outcome(format, model, ending, faults, problems)


def _took_broken(call):
    return call.state == "valid" and BROKEN in call.reply


def _is_unmarked(line):
    """A quotation is marked where it stands, unless it is in a claim that is marked as a whole."""
    return bool(re.search(rf"{INVENTED}(?!.{{0,12}}quotation not found)", line)) and "unsupported" not in line


def _start(format, folder, settings):
    docs = write_files(folder / "docs", FOR | AGAINST)
    if format == "plan":
        workspace = write_files(folder / f"work-{settings['store'].stem}", {"figures.txt": "North: 2\nSouth: 3\n"})
        return rebut.plan(TASK, workspace=workspace, yes=True, **settings)
    if format == "compare":
        file = write_files(folder, {"questions.csv": f"question,answer\n{MOTION},yes\n"}) / "questions.csv"
        return rebut.compare(file, docs=docs, **settings)
    model = settings["model"]
    if format == "match":
        return rebut.match(MOTION, docs=docs, jurors=[model] * 3, rounds=1, audience=1, **settings)
    if format == "tournament":
        names = json.dumps([f"{model}@{effort}" for effort in ("none", "minimal", "low")])
        cup = f'models = {names}\nmotions = ["{MOTION}"]\nswap_sides = false\n[match]\nrounds = 0\naudience = 0'
        config, file = settings.pop("config"), write_files(folder, {"cup.toml": cup}) / "cup.toml"
        limits = "\n".join(f"{name} = {value}" for name, value in config.limits.model_dump().items())
        file.write_text(f"{cup}\n[limits]\n{limits}")
        return rebut.tournament(file, new=True, docs=docs, **{k: v for k, v in settings.items() if k != "model"})
    return rebut.run(format, MOTION, docs=docs, **settings)
