"""From a tournament file to a stored tournament: a new one, or the one that this file began, with any new models."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from rebut.case.case import Case
from rebut.engine.format import Job
from rebut.engine.spec import Spec
from rebut.errors import InputError
from rebut.formats import match
from rebut.options.match import MatchOptions
from rebut.record import runs
from rebut.record.runs import StoredRun
from rebut.record.store import Store
from rebut.remedies import Message, Remedy
from rebut.report.document import usage_line
from rebut.runner.assembly import Assembly
from rebut.runner.config import Config, given
from rebut.runner.preparation import assemble
from rebut.runner.settings import Settings
from rebut.studies.caps import carry_on, has_same_sources, named_caps
from rebut.studies.tournament.file import Entries, read_tournament
from rebut.studies.tournament.schedule import Schedule
from rebut.text import counted, digest


def assemble_tournament(
    job: Job[Any, Any], file: str, options: Mapping[str, Any], settings: Settings, config: Config, store: Store
) -> Assembly:
    """Assemble a new or continued tournament. If the options hold the `entries`, then `file` is only its name."""
    name, entries = file, options.get("entries")
    if entries is None:
        read = read_tournament(Path(file).expanduser(), config)
        name, entries, config = Path(file).stem, read.entries, read.config
    if settings.get("model") or set(settings.get("roles") or {}) - {"clerk"}:
        raise InputError("A tournament takes its debaters and jurors from its file. Only --role clerk=MODEL applies.")
    # One match with every model on its jury checks and reads all that the matches have in common.
    roles = {"for": entries.models[0], "against": entries.models[1], **(settings.get("roles") or {})}
    shared: Settings = {"docs": entries.docs, "context": entries.context, **given(settings), "roles": roles}  # type: ignore[typeddict-item]
    jury = {
        "jurors": list(dict.fromkeys(entries.models + entries.jurors)),
        "rotate_personas": entries.rotate_personas or None,
    }
    sample = assemble(match.FORMAT, entries.motions[0], jury, shared, config, store)

    rules = MatchOptions.model_validate(sample.spec.options).model_dump(mode="json", exclude={"jurors", "rotation"})
    setting = sample.spec.model_dump(include={"context", "language", "seed", "guidance", "web"})

    def identity_with(case: Case) -> str:
        files = [file.digest for file in case.sources.files.values()]
        return digest(rules, setting, files, entries.motions, entries.jurors, entries.swap_sides)

    # A file's digest names its reader too, so an earlier tournament is compared under the digests that it had.
    alike = (
        run
        for run in runs.of_format(store, job.name)
        if run.spec["options"]["identity"] == identity_with(runs.case_of(store, run))
        and has_same_sources(store, run, sample)
    )
    identity, earlier = identity_with(sample.case), None if options.get("new") else _earlier(alike, entries)
    cast = dict(earlier.spec["cast"]) if earlier else given({"clerk": sample.spec.cast.get("clerk")})
    schedule = Schedule.model_validate(
        earlier.spec["options"] if earlier else {"identity": identity, "motions": entries.motions, "match": rules}
    )
    _seat(cast, schedule, entries)

    question = f"{name}: {len(entries.models)} models in {counted(len(schedule.fixtures), 'debate')}"
    update = {"question": question, "cast": cast, "options": schedule.model_dump(mode="json")}
    study = replace(sample, job=job, spec=sample.spec.model_copy(update=update))
    usage = study.estimate.usage
    costs_money = usage.priced_cost_usd or usage.possible_cost_usd
    if costs_money and "budget" not in named_caps(config, settings) and not _was_priced(earlier):
        raise InputError(
            Message("A tournament on priced models ", Remedy.SET_BUDGET, f" The estimate is {usage_line(usage)}.")
        )
    return carry_on(study, earlier, config, settings)


def _was_priced(earlier: StoredRun | None) -> bool:
    """Say whether an earlier tournament had a priced model, and so was given a budget that it keeps."""
    spec = Spec.model_validate(earlier.spec) if earlier else None
    return bool(spec and any(spec.card(role).charge(1, 1) for role in spec.cast))


def _earlier(tournaments: Iterable[StoredRun], entries: Entries) -> StoredRun | None:
    """Return the first of these whose models are all still entered."""
    for run in tournaments:
        entered = {model for role, model in run.spec["cast"].items() if role.startswith("model-")}
        if entered <= set(entries.models):
            return run
    return None


def _seat(cast: dict[str, str], schedule: Schedule, entries: Entries) -> None:
    """Give each new model the next role, and its fixtures."""
    debaters = [role for role in cast if role.startswith("model-")]
    for model in entries.models:
        if model not in (cast[role] for role in debaters):
            debaters.append(f"model-{len(debaters) + 1}")
            cast[debaters[-1]] = model
    jurors = {f"juror-{n}": model for n, model in enumerate(entries.jurors, 1)}
    cast |= jurors
    schedule.jurors = list(jurors) or debaters
    schedule.extend(debaters, entries)
