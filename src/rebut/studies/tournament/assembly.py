"""From a tournament file to a stored tournament: a new one, or the one that this file began, with any new models."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from rebut.case.case import Case
from rebut.case.claims import SIDES
from rebut.engine.format import Job
from rebut.engine.spec import Spec
from rebut.errors import InputError
from rebut.formats import match
from rebut.options.base import READING
from rebut.options.match import MatchOptions
from rebut.record import runs
from rebut.record.runs import StoredRun
from rebut.record.store import Store
from rebut.remedies import Message, Remedy
from rebut.report.usage import estimate_line
from rebut.runner.assembly import Assembly
from rebut.runner.config import Config, given
from rebut.runner.preparation import assemble
from rebut.runner.settings import Settings
from rebut.sources.candidates import as_list
from rebut.studies.caps import carry_on, has_same_sources, named_caps
from rebut.studies.holdings import Documents, Holdings
from rebut.studies.questions import Question, unread_answers
from rebut.studies.tournament.file import Entries, check_entries, motions_of, read_tournament
from rebut.studies.tournament.schedule import Schedule
from rebut.text import counted, digest


def assemble_tournament(
    job: Job[Any, Any], file: str, options: Mapping[str, Any], settings: Settings, config: Config, store: Store
) -> Assembly:
    """Assemble a new or continued tournament. If the options hold the `entries`, then `file` is only its name."""
    if "entries" in options:
        name, entries, motions_file = file, options["entries"], None
        motions = motions_of(entries, "The tournament")
        check_entries(entries, motions, "The tournament")
    else:
        read = read_tournament(Path(file).expanduser(), config)
        name, entries, config = Path(file).stem, read.entries, read.config
        motions, motions_file = read.motions, read.motions_file
    if settings.get("model") or set(settings.get("roles") or {}) - {"clerk"}:
        raise InputError("A tournament takes its debaters and jurors from its file. Only --role clerk=MODEL applies.")
    sample, documents = _sample_match(entries, motions, motions_file, settings, config, store)
    holdings = documents.share_out(sample, [Path(file).name, motions_file.name if motions_file else ""])
    schedule = _schedule(motions, holdings, sample.spec)

    # A file's digest names its reader too, so an earlier tournament is compared under the digests that it had.
    alike = (
        run
        for run in runs.of_format(store, job.name)
        if run.spec["options"]["identity"] == _identity(schedule, entries, sample.spec, runs.case_of(store, run))
        and has_same_sources(store, run, sample)
    )
    earlier = None if options.get("new") else _earlier(alike, entries)
    if earlier:
        cast, schedule = dict(earlier.spec["cast"]), Schedule.model_validate(earlier.spec["options"])
    else:
        cast = given({"clerk": sample.spec.cast.get("clerk")})
        schedule.identity = _identity(schedule, entries, sample.spec, sample.case)
    _seat(cast, schedule, entries)

    question = f"{name}: {len(entries.models)} models in {counted(len(schedule.fixtures), 'debate')}"
    update = {"question": question, "cast": cast, "options": schedule.model_dump(mode="json")}
    study = replace(sample, job=job, spec=sample.spec.model_copy(update=update))
    if "budget" not in named_caps(config, settings) and not _was_priced(earlier):
        _require_free(study)
    return carry_on(study, earlier, config, settings)


def _sample_match(
    entries: Entries, motions: Sequence[Question], file: Path | None, settings: Settings, config: Config, store: Store
) -> tuple[Assembly, Documents]:
    """Assemble one match with every model on its jury. That checks and reads all that the matches have in common."""
    roles = {"for": entries.models[0], "against": entries.models[1], **(settings.get("roles") or {})}
    shared: Settings = {"docs": entries.docs, "context": entries.context, **given(settings), "roles": roles}  # type: ignore[typeddict-item]
    documents = Documents(motions, file, as_list(shared.get("docs")))
    chosen = {
        "options": motions[0].options,
        # The first of these that is not debating is the clerk, so a juror with no stake comes first.
        "jurors": sorted(dict.fromkeys(entries.models + entries.jurors), key=lambda model: model in entries.models),
        "rotate_personas": entries.rotate_personas or None,
    }
    sample = assemble(match.FORMAT, motions[0].text, chosen, {**shared, "docs": documents.to_read}, config, store)
    sample.notes += unread_answers(motions)
    return sample, documents


def _identity(schedule: Schedule, entries: Entries, sample: Spec, case: Case) -> str:
    """Hash all that a tournament must share with an earlier one to carry it on.

    Stored tournaments are found by this, so a setting that is new or unused must leave it as it was.
    """
    setting = sample.model_dump(include={"context", "language", "seed", "guidance", "web"})
    setting |= sample.model_dump(include={"lookups"}, exclude_defaults=True)
    files = [file.digest for file in case.sources.files.values()]
    identity = digest(schedule.match, setting, files, schedule.motions, entries.jurors, entries.swap_sides)
    if not schedule.particulars:
        return identity
    particulars = schedule.model_dump(mode="json", include={"particulars"})
    return digest(identity, particulars, schedule.holdings.files, [*schedule.holdings.tokens])


def _require_free(study: Assembly) -> None:
    """Refuse a tournament that would cost money. Only one with a budget may."""
    usage = study.estimate.usage
    if usage.priced_cost_usd or usage.possible_cost_usd:
        estimate = f" The estimate is {estimate_line(study.estimate)}."
        raise InputError(Message("A tournament on priced models ", Remedy.SET_BUDGET, estimate))


def _schedule(motions: Sequence[Question], holdings: Holdings, sample: Spec) -> Schedule:
    """Start a schedule, with no fixtures yet, whose matches have the rules of a sample one."""
    rules = MatchOptions.model_validate(sample.options)
    left_out = {"jurors", "rotation", "options", "answer"} | ({"reading"} if rules.reading == READING else set())
    return Schedule(
        identity="",
        motions=[motion.text for motion in motions],
        particulars={
            number: _as_debated(motion, sample.seed)
            for number, motion in enumerate(motions)
            if motion.model_dump(exclude={"id", "text"}, exclude_defaults=True)
        },
        holdings=holdings,
        match=rules.model_dump(mode="json", exclude=left_out),
    )


def _as_debated(motion: Question, seed: int | None) -> Question:
    """Draw lots for which option is the side for, since many files list the right one first."""
    options = sorted(motion.options, key=lambda option: digest(seed, motion.text, option))
    answer = SIDES[options.index(motion.choice)] if motion.choice else motion.answer
    context = "\n".join(filter(None, [motion.context, *(f"Requirement: {text}" for text in motion.require)]))
    return motion.model_copy(update={"options": options, "answer": answer, "context": context})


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
    jurors = {f"juror-{number}": model for number, model in enumerate(entries.jurors, 1)}
    cast |= jurors
    schedule.jurors = list(jurors) or debaters
    schedule.extend(debaters, entries)
