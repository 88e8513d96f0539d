"""A run's spec, outcome, events and steps in today's form."""

from collections.abc import Iterable

from rebut.record.migrations.one_case.history import State
from rebut.record.migrations.one_case.lifting import lifted_question
from rebut.record.migrations.one_case.links import is_replay
from rebut.record.migrations.one_case.old_runs import Json, OldRun, digest
from rebut.record.migrations.one_case.sources import Quotations

_NOW_IN_THE_CASE = ("replaced", "struck", "sequel", "rejudges")
_WITH_KEYLESS_PROTOCOL = ("decide", "solo", "panel", "research", "ask")
_REMEMBERED = 20  # Earlier follow-ups.


def new_spec(state: State, family: Iterable[OldRun]) -> Json:
    run = state.run
    spec = {key: value for key, value in run.spec.items() if key not in _NOW_IN_THE_CASE}
    options = spec["options"] = dict(spec["options"])
    roles = ["judge"] if state.link == "rejudge" else spec["cast"].keys() - {"clerk"}
    spec["keyless"] = run.format in _WITH_KEYLESS_PROTOCOL and all(_is_small(spec, role) for role in roles)

    if run.format == "ask":
        asks = (
            other for other in family if (other.format, other.status, other.parent) == ("ask", "complete", run.parent)
        )
        options["earlier"] = [ask.id for ask in asks if ask.created_at < run.created_at][-_REMEMBERED:]
    elif run.format == "contest":
        options |= {"claims": [], "conditions": []}
        for position in options.pop("positions"):
            kind = "conditions" if position["is_condition"] else "claims"
            options[kind].append({key: position[key] for key in ("id", "side", "text")})
    elif run.format == "compare":  # A comparison is now found by its spec itself.
        options.pop("identity")
    return spec


def _is_small(spec: Json, role: str) -> bool:
    model = spec["cast"][role]
    profile = spec["models"].get(model, {}).get("profile")
    return bool(profile == "small" if profile else model.startswith("local:"))


def new_outcome(run: OldRun) -> Json:
    """Return the outcome as it was, without the fields that results no longer have."""
    outcome = dict(run.outcome)
    if run.format in ("decide", "solo"):
        if "options" not in outcome and (question := lifted_question(run)):
            outcome["options"] = question["options"]
        outcome.pop("sides", None)
        narration = outcome.pop("narration", "")
        if narration and not any(narration in block.get("text", "") for block in outcome["memo"]):
            outcome["memo"] = [
                *outcome["memo"],
                {"type": "text", "label": "A small model's account", "text": narration},
            ]
    elif run.format == "plan" and outcome.get("done") and not outcome.get("says_done"):
        outcome["says_done"] = ["executor"]  # The first release had no reviews.
    return outcome


def new_events(state: State) -> list[Json]:
    """Number a run's own events, and name each as replay will, so that a resumed run does not store it again."""
    rows: dict[str, Json] = {}
    for event in state.events:
        body = event["body"]
        if body.get("speaker") == "The question" and state.run.format in ("solo", "panel"):
            body = body | {"speaker": "Framer", "by": "framer"}
        name = digest(body)
        rows.setdefault(name, event | {"digest": name, "position": len(rows)})
    return list(rows.values())


def new_steps(state: State, quotations: Quotations) -> list[Json]:
    """Return the steps that are the run's own. A failed one stays in any case, since its result lists it."""
    run, steps = state.run, []
    has_copies = state.link == "strike" or (state.link == "rejudge" and run.inheritance is None and not is_replay(run))
    for key, step in run.steps.items():
        is_own = not has_copies or (state.link == "rejudge" and step["role"] == "judge")
        if key == "inheritance" or not (is_own or step["failed"]):
            continue
        value = step["value"] if key.startswith("ledger/") else quotations.updated(step["value"])
        is_framing = step["role"] == "person" and key.startswith("framing/")
        if is_framing and not (run.spec["options"].get("confirm") or any(value.values())):
            value = None  # Nobody was asked. An empty answer would now confirm the framing.
        steps.append(step | {"value": value})
    return steps
