"""From a question and settings to a run that is ready to start. Whatever can be refused is refused here."""

from collections.abc import Mapping
from typing import Any

from rebut.case.case import Case, Commit
from rebut.case.entries import Framed
from rebut.case.inheritance import conclusion
from rebut.clerk.framing import as_options
from rebut.engine.format import Job
from rebut.engine.spec import Spec
from rebut.errors import InputError
from rebut.models import embedded
from rebut.readers.masking import masked
from rebut.record import runs
from rebut.record.cases import read_case
from rebut.record.history import history_of
from rebut.record.store import Store
from rebut.runner import casting, drafts
from rebut.runner.assembly import Assembly, is_in_english
from rebut.runner.config import Config, given, merged, validated
from rebut.runner.inputs import checked_context, checked_question, joined_context
from rebut.runner.origins import Origin, derive, find_origin
from rebut.runner.settings import Settings, listener_of
from rebut.runner.sources import add_sources, load_corpus, read_documents
from rebut.sources.candidates import as_list
from rebut.sources.intake import watched
from rebut.text import listed

_FEW_PASSAGES = 32  # A capable model is shown this many, so ranking them by meaning would change nothing.


def assemble(
    job: Job[Any, Any], question: str, options: Mapping[str, Any], settings: Settings, config: Config, store: Store
) -> Assembly:
    """Prepare a run on a question of its own: in a new case, or in the one that `from_run` names."""
    config = with_settings(config, settings)
    origin = find_origin(store, name, "from") if (name := settings.get("from_run")) else None
    context, options = checked_context(settings.get("context") or ""), given(options)
    draft = None
    if job.name == "check" and (given_draft := options.get("draft")):
        if question or options.get("claims"):
            raise InputError("Give a draft or claims to check, and not both.")
        draft = drafts.read_draft(store, given_draft, listener_of(settings))
        question, options["draft"] = drafts.question_about(draft), draft.name
    elif job.name == "check":
        options["draft"] = ""  # A configuration file cannot name one.
    if origin:
        question, context = question or _question_from(origin, job), joined_context(origin.spec.context, context)
        options = {**_options_from(origin, job, question), **options}
    docs = as_list(settings.get("docs"))
    sourced = bool(docs or config.web or (origin and (origin.case.sources.files or origin.tested)))
    spec = new_spec(job, question, context, options, settings, config, sourced=sourced)

    run = derive(origin, job, spec) if origin else Assembly(job, spec)
    run.settle_cast()
    run.review()
    reading = read_documents(store, docs, listener_of(settings))
    if origin:
        reading.files += origin.tested
        spec.skipped = origin.spec.skipped
    if draft:
        reading = drafts.without_copies(reading, draft, run)
    intake = add_sources(store, run, reading, watched(docs), settings.get("replaces"))
    if intake.still_struck:
        run.notes.append(f"Not read, since it was struck from this case: {listed(intake.still_struck)}.")
    if draft:
        drafts.enter_draft(store, run, draft, config)
    choose_encoders(run, config)
    return run


def reassemble(store: Store, run_id: str, job: Job[Any, Any], spec: Spec) -> Assembly:
    """Prepare a stored run to be played again from its first line, on the case as it stood when the run began."""
    stored = runs.find(store, run_id)
    history = history_of(store, stored.case)
    state = history.states[stored.id]
    *earlier, own = read_case(store, history, stored.id).commits
    case = Case([*earlier, Commit(own.inquiry, own.entries[: state.given])])
    run = Assembly(job, spec, case=case, state=state, parent=stored.parent)
    load_corpus(store, run)
    return run


def with_settings(config: Config, settings: Settings) -> Config:
    overrides = given(settings, "language", "seed", "retrieval", "clerk", "lookups", "web", "web_url")
    return validated(Config, dict(config) | overrides)


def new_spec(
    job: Job[Any, Any],
    question: str,
    context: str,
    options: Mapping[str, Any],
    settings: Settings,
    config: Config,
    *,
    sourced: bool,
) -> Spec:
    chosen = validated(job.options, merged(config.formats.get(job.name, {}), dict(options)))
    roles = job.roles(chosen)
    named = casting.named_roles(roles, settings).keys() | config.roles.keys()
    cast = job.expand_cast(chosen, casting.cast_roles(roles, settings, config), named)
    if not sourced:
        cast.pop("clerk", None)  # It would have nothing to check.
    models = casting.model_options(list(cast.values()), settings.get("base_url"), config)
    return Spec(
        question=checked_question(question, job.noun),
        context=context,
        language=config.language,
        seed=config.seed,
        cast=cast,
        models=models,
        served=casting.ask_servers(models, settings.get("keys")),
        guidance={role: masked(text) for role, text in config.guidance.items()},
        options=chosen.model_dump(mode="json"),
        limits=casting.limits(config.limits, settings),
        lookups=config.lookups,
        web=config.web,
        web_url=config.web_url,
        encoders=config.encoders,
    )


def choose_encoders(assembly: Assembly, config: Config) -> None:
    spec = assembly.spec
    if config.clerk != "auto":
        spec.clerk = config.clerk
    elif "clerk" in spec.cast and spec.card("clerk").small and (embedded.available() or spec.card("clerk").embedded):
        spec.clerk = "nli"
    assembly.may_embed = config.clerk != "model"
    assembly.settle_seats()
    if config.retrieval != "auto":
        spec.retrieval = config.retrieval
    elif assembly.draft and spec.clerk == "nli":
        spec.retrieval = "keyword"  # Code finds what the encoders read.
    elif assembly.corpus and embedded.available() and is_in_english(spec, assembly.files):
        worthwhile = assembly.corpus.size > _FEW_PASSAGES or spec.clerk == "nli"
        spec.retrieval = "semantic" if worthwhile else "keyword"


def _question_from(origin: Origin, job: Job[Any, Any]) -> str:
    """Say what a new run is about, if the user does not."""
    decision = conclusion(origin.case)
    return f"Carry out this decision: {decision.verdict}" if job.noun == "task" and decision else origin.run.question


def _options_from(origin: Origin, job: Job[Any, Any], question: str) -> dict[str, Any]:
    """Return what else makes up the earlier question, if it is asked again: its options and criteria, or its claims."""
    if question != origin.run.question:
        return {}
    if job.name == origin.run.format == "check":
        return {"claims": origin.spec.options["claims"]}
    framed = origin.case.last(Framed)
    carried = as_options(framed.question) if framed else {}
    return {name: value for name, value in carried.items() if name in job.options.model_fields and value}
