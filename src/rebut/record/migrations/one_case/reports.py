"""The parts of a panel's or a piece of research's outcome that are now entered in the case."""

from rebut.record.migrations.one_case.old_runs import Json


def report(name: str, value: object) -> Json:
    return {"type": "reported", "name": name, "value": value}


def panel_reports(outcome: Json) -> list[Json]:
    if not outcome.get("briefs"):
        return []
    reports = [report("experts", outcome["experts"])]
    reports += [report("brief", brief | {"claims": []}) for brief in outcome["briefs"]]
    if outcome["memo"]:  # It was written once the chair had spoken.
        parts = ("agreement", "disagreement", "not_covered", "recommendation")
        reports.append(report("synthesis", {part: outcome[part] for part in parts}))
    return reports


def research_reports(outcome: Json) -> list[Json]:
    """Return all but the verdict, with the numbers by which readers know the beliefs."""
    if not outcome.get("frame"):
        return []
    numbers = {finding: int(belief["id"][1:]) for belief in outcome["beliefs"] for finding in belief["observations"]}
    reports = [
        report("frame", outcome["frame"]),
        *(report("editions", editions) for editions in outcome.get("editions", [])),
        *(report("round", played) for played in outcome["rounds"]),
        {"type": "numbered", "numbers": numbers},
    ]
    if outcome["ended_because"]:
        reports.append(report("ending", outcome["ended_because"]))
    return reports
