"""Reopening a decision with something new, as a linked run."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any

from pydantic import Field, StringConstraints

from rebut.blocking import in_thread
from rebut.case.entries import News, Replaced
from rebut.case.question import distinct
from rebut.clerk.framing import Phrase
from rebut.engine.flags import Flag
from rebut.engine.format import Options
from rebut.engine.pauses import Objections
from rebut.errors import InputError
from rebut.record import shelf
from rebut.record.documents import by_source
from rebut.record.results import Result
from rebut.record.store import Store
from rebut.remedies import Remedy
from rebut.runner import casting
from rebut.runner.assembly import Assembly, checked_context, choose_encoders, joined_context
from rebut.runner.cases import inheritance_from
from rebut.runner.config import load_config
from rebut.runner.lifecycle import execute
from rebut.runner.origins import Origin
from rebut.runner.registry import find_format, installed
from rebut.runner.settings import MAX_CONTEXT, RunSettings
from rebut.sources.corpus import Corpus
from rebut.sources.editions.replacements import settle
from rebut.sources.files import Given, Reading, Upload, read_paths
from rebut.text import storable

Statement = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=5_000)]
STATEMENT = "Statement {} by the person who asked.txt"


class Additions(Options):
    """What a person can add to a decision, besides documents."""

    facts: Annotated[list[Statement], Flag("--fact TEXT")] = Field(
        default=[], max_length=20, description="Facts that you know. Each becomes a source, marked as your statement."
    )
    objections: Objections = []
    context: Annotated[str, Flag("--context TEXT")] = Field(
        default="", max_length=MAX_CONTEXT, description="More goals and constraints. They override the earlier ones."
    )
    options: Annotated[list[Phrase], Flag("--option TEXT")] = Field(default=[], description="Further options.")
    require: Annotated[list[Phrase], Flag("--require TEXT")] = Field(
        default=[], max_length=8, description="Further requirements."
    )
    replaces: Annotated[list[Statement], Flag("--replaces NEW=OLD")] = Field(
        default=[], description="One source replaces another, which then weighs nothing."
    )


async def reopen(store: Store, name: str, docs: Sequence[Given], added: Additions, settings: RunSettings) -> Result:
    return await execute(store, await in_thread(lambda: _assembled(store, name, docs, added, settings)), settings)


def _assembled(store: Store, name: str, docs: Sequence[Given], added: Additions, settings: RunSettings) -> Assembly:
    origin = Origin.find(store, name)
    run, case = origin.run, origin.case
    format = find_format(run.format) if run.format in installed() else None
    if not (format and "reopen" in format.sequels):
        raise InputError(
            f"Only a decision can be reopened, and this is a {run.format} run. {Remedy.START_FROM(run=name)}"
        )
    if run.status != "complete":
        raise InputError(f"Run {run.id} is not finished. {Remedy.RESUME_FIRST(run=run.id)}")

    reading = _read(store, origin, docs, added.facts)
    files, new_files, replaced = origin.joined(reading.files)
    config, spec = load_config(settings.get("config")), origin.spec
    if had_no_sources := bool(files) and "clerk" not in spec.cast:
        spec.cast["clerk"] = spec.cast[format.judge or ""]
    spec = casting.recast(spec, casting.named_roles(list(spec.cast), settings), settings, config)
    spec.sequel, spec.rejudges, spec.context = "reopen", None, joined_context(spec.context, added.context)
    corpus = Corpus(files) if files else None
    spec.skipped = [*spec.skipped, *(each for each in reading.skipped if each not in spec.skipped)]
    spec.replaced = settle(corpus, added.replaces, earlier=replaced)

    question = case.question
    known: Any = [each.text for each in question.requirements]
    news = News(
        sources=list(by_source(new_files)),
        objections=[each.model_copy(update={"claim": case.claim_called(each.claim).id}) for each in added.objections],
        context=checked_context(added.context),
        options=[each.text for each in question.with_options(added.options).options[len(question.options) :]],
        requirements=distinct([*known, *added.require])[len(known) :],
    )
    newly_replaced = [Replaced(old=e.old, new=e.new) for e in spec.replaced if case.replaced.get(e.old) != e.new]
    if news == News() and not newly_replaced:
        raise InputError(f"Nothing here is new to run {run.id}. {Remedy.ADD_NEWS}")
    case.enter(news, *newly_replaced)

    inheritance = inheritance_from(store, run, case)
    assembly = Assembly(format, spec, files, corpus, pages=origin.pages, parent=run.id, inheritance=inheritance)
    if had_no_sources or settings.get("model") or "clerk" in (settings.get("roles") or {}):
        spec.clerk = "model"
        choose_encoders(assembly, config)
    return assembly


def _read(store: Store, origin: Origin, docs: Sequence[Given], facts: Sequence[str]) -> Reading:
    """Documents and facts are read apart, so that a fact cannot hide that no document was readable."""
    extracted = partial(shelf.stored_documents, store)
    reading = read_paths(docs, extracted) if docs else Reading()
    taken = {each.name for each in origin.files}
    names = (name for n in range(1, len(taken) + len(facts) + 1) if (name := STATEMENT.format(n)) not in taken)
    statements = [Upload(name, storable(fact).encode()) for name, fact in zip(names, facts, strict=False)]
    reading.files += read_paths(statements, extracted).files if statements else []
    return reading
