"""Reopening a decision, with something new or with what has changed in its folders."""

from collections.abc import Sequence
from functools import partial
from itertools import count

from rebut.blocking import in_thread
from rebut.case.case import Case
from rebut.case.entries import Framed, Inherited, News, Reported, Watched
from rebut.case.question import distinct
from rebut.case.rulings import Judgement
from rebut.case.sources import STATEMENT
from rebut.errors import InputError
from rebut.options.reopen import Additions
from rebut.record.events import Listener
from rebut.record.files import stored_documents
from rebut.record.results import Result
from rebut.record.store import Store
from rebut.remedies import Message, Remedy
from rebut.runner import casting
from rebut.runner.assembly import Assembly
from rebut.runner.config import load_config
from rebut.runner.inputs import checked_context, joined_context
from rebut.runner.lifecycle import execute, store_unplayed
from rebut.runner.origins import Origin, derive, find_origin
from rebut.runner.preparation import choose_encoders
from rebut.runner.registry import find_format
from rebut.runner.settings import RunSettings, listener_of
from rebut.runner.sources import add_sources, read_documents
from rebut.sources.candidates import Given, Upload
from rebut.sources.files import LoadedFiles, try_paths
from rebut.sources.intake import folders_to_read, watched
from rebut.text import listed, storable


async def reopen_run(store: Store, name: str, docs: Sequence[Given], added: Additions, settings: RunSettings) -> Result:
    run = await in_thread(lambda: _assembled(store, name, docs, added, settings))
    if _is_worth_arguing(run.case):
        return await execute(store, run, settings)
    run.notes.append("Both sources stand, as they did for the judge, so no model was called.")
    return await in_thread(lambda: store_unplayed(store, run, find_format(run.job.name)))


def _assembled(store: Store, name: str, docs: Sequence[Given], added: Additions, settings: RunSettings) -> Assembly:
    origin = find_origin(store, name, "reopen")
    format = origin.format
    if not (format and format.judge and "reopen" in format.continuations):
        raise InputError(
            Message(
                f"Only a decision can be reopened, and this is a {origin.run.format} run. ", Remedy.START_FROM(run=name)
            )
        )
    origin.require_finished()

    reading, folders = _read(store, origin, docs, added, listener_of(settings))
    config, spec = load_config(settings.get("config")), origin.spec
    needs_clerk = bool(reading.files or origin.case.sources.files) and "clerk" not in spec.cast
    if needs_clerk:
        spec.cast["clerk"] = spec.cast[format.judge]
    spec = casting.recast(spec, casting.named_roles(list(spec.cast), settings), settings, config)
    spec.context = joined_context(spec.context, added.context)

    run = derive(origin, format, spec)
    run.settle_cast()
    intake = add_sources(store, run, reading, folders, added.replaces)
    run.case.enter(_news(run, added))
    if not _is_worth_arguing(run.case) and run.case.sources.proposed == origin.case.sources.proposed:
        struck = f" {listed(intake.still_struck)} stays struck." if intake.still_struck and docs else ""
        raise InputError(
            Message(f"Nothing here is new to run {origin.run.id}, so nothing was spent.{struck} ", Remedy.ADD_NEWS)
        )
    if needs_clerk or settings.get("model") or "clerk" in (settings.get("roles") or {}):
        spec.clerk = "model"
        choose_encoders(run, config)
    return run


def _read(
    store: Store, origin: Origin, docs: Sequence[Given], added: Additions, listener: Listener
) -> tuple[LoadedFiles, list[Watched]]:
    """Read what the user brings or, if that is nothing at all, the case's folders again."""
    known = origin.case.sources
    if not (docs or origin.tested) and added == Additions():
        folders = [Watched(folder=folder, named=named) for folder, named in known.folders.items()]
        return try_paths(folders_to_read(known), partial(stored_documents, store), listener), folders

    # Documents and facts are read apart, so that a fact cannot hide that no document was readable.
    reading = read_documents(store, docs, listener)
    names = (name for number in count(1) if (name := STATEMENT.format(number)) not in known.files)
    statements = [Upload(name, storable(fact).encode()) for fact, name in zip(added.facts, names, strict=False)]
    reading.files += [*origin.tested, *read_documents(store, statements).files]
    return reading, watched(docs)


def _news(run: Assembly, added: Additions) -> News:
    case = run.case
    moved = case.sources.since(_when_answered(case).sources)
    changed = [*moved.added, *moved.edited, *moved.restored]
    news = News(
        sources=[source.name for name in changed for source in run.corpus.parts_of(name)] if run.corpus else [],
        objections=[case.objection(objection) for objection in added.objections],
        context=checked_context(added.context),
        options=distinct(added.options),
        requirements=distinct(added.require),
        goals=distinct(added.goals),
    )
    if framed := case.last(Framed):
        question = framed.question
        required = [criterion.text for criterion in question.requirements]
        news.options = [option.text for option in question.with_options(added.options).options[len(question.options) :]]
        news.requirements = distinct([*required, *added.require])[len(required) :]
        if news.goals == [criterion.text for criterion in question.goals]:
            news.goals = []
    return news


def _is_worth_arguing(case: Case) -> bool:
    """Tell whether there is news, or anything has been added, changed or struck since the last answer."""
    then = _when_answered(case)
    return (
        case.last(News) != News()
        or any(case.sources.since(then.sources))
        or case.struck_names != then.struck_names
        or bool(case.since(then, Inherited))
    )


def _when_answered(case: Case) -> Case:
    """Return the case as it stood at its last ruling or, for a panel that gave none, at its last report."""
    answer = case.last(Judgement) or case.last(Reported)
    return case.until(answer) if answer else case
