"""Challenging a finished run: without some of what it rests on, or in the light of new documents."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from rebut import keyless
from rebut.blocking import in_thread
from rebut.case.case import Case
from rebut.case.claims import SIDES, Claim
from rebut.case.copies import copies_of
from rebut.case.entries import Struck
from rebut.case.sources import file_name, named_by
from rebut.engine.format import Contestable, Format
from rebut.errors import InputError, nearest
from rebut.record.documents import by_source
from rebut.record.events import Notice
from rebut.record.files import load_files
from rebut.record.journal import Journal
from rebut.record.results import Result
from rebut.record.store import Store
from rebut.remedies import Message, Remedy
from rebut.runner.assembly import Assembly
from rebut.runner.config import given, load_config
from rebut.runner.inputs import checked_context
from rebut.runner.lifecycle import execute, store_unplayed
from rebut.runner.origins import Origin, derive, find_origin
from rebut.runner.preparation import choose_encoders, new_spec, with_settings
from rebut.runner.registry import find_format
from rebut.runner.results import read_result
from rebut.runner.settings import Settings, listener_of
from rebut.runner.sources import add_sources, read_documents
from rebut.sources.candidates import as_list
from rebut.text import counted


def strike_from(store: Store, name: str, names: Sequence[str]) -> Result:
    """Store a linked run without some sources or claims. No model is called, but code weighs what is left."""
    origin = find_origin(store, name, "strike")
    format, basis = _contestable(store, origin)
    run = derive(origin, format, origin.spec)
    run.case.enter(_struck(store, origin, basis, names))
    if not keyless.rule_again(run.case):
        run.notes.append(Message("To have the judge rule without what was struck", Remedy.REJUDGE(run=run.id)))
    return store_unplayed(store, run, format)


async def challenge_with_documents(store: Store, name: str, settings: Settings) -> Result:
    """Play a linked run in which the clerk reads new documents against the claims that stood."""
    origin = find_origin(store, name, "contest")
    format, basis = _contestable(store, origin)
    assembly = await in_thread(lambda: _document_test(store, origin, format.judge, basis, settings))
    result = await execute(store, assembly, settings)
    if getattr(result, "reopen", False):
        remedy = Remedy.REOPEN if "reopen" in format.continuations else Remedy.START_FROM
        Journal(store, result.id, result.id).add_event(Notice(text=remedy(run=result.id)))
        return read_result(store, result.id)
    return result


def _document_test(store: Store, origin: Origin, judge: str | None, basis: Contestable, settings: Settings) -> Assembly:
    earlier, config = origin.spec, load_config(settings.get("config"))
    if not (settings.get("model") or settings.get("roles")):  # Then the clerk is the run's own, or else its judge.
        clerk = earlier.cast.get("clerk") or earlier.cast[judge or next(iter(earlier.cast))]
        own = {"roles": {"clerk": clerk}, "models": earlier.models, "encoders": earlier.encoders}
        config = config.model_copy(update=own | ({"clerk": earlier.clerk} if "clerk" in earlier.cast else {}))
    shared: Any = {"language": earlier.language, "seed": earlier.seed, **given(settings)}
    config = with_settings(config, shared).model_copy(update={"web": None})

    sides = {*SIDES, *(claim.side for claim in basis.claims)}
    options = {
        "winner": basis.verdict if basis.verdict in sides else None,
        "claims": _without_evidence(basis.claims),
        "conditions": _without_evidence(basis.conditions),
    }
    job, context = find_format("contest"), checked_context(settings.get("context") or earlier.context)
    run = derive(origin, job, new_spec(job, earlier.question, context, options, shared, config, sourced=True))
    reading = read_documents(store, as_list(settings.get("docs")), listener_of(settings))
    add_sources(store, run, reading, told=settings.get("replaces"))
    choose_encoders(run, config)
    return run


def _without_evidence(claims: Sequence[Claim]) -> list[Claim]:
    return [Claim(id=claim.id, side=claim.side, text=claim.text) for claim in claims]


def _contestable(store: Store, origin: Origin) -> tuple[Format[Any, Any], Contestable]:
    format = origin.format
    if not (format and format.contestable):
        raise InputError(f"A {origin.run.format} run cannot be contested. Name a decide, solo, panel or research run.")
    origin.require_finished()
    return format, format.contestable(origin.result(store))


def _struck(store: Store, origin: Origin, basis: Contestable, names: Sequence[str]) -> Struck:
    """Work out what the names stand for. Each is a claim's id, a source or a file, or the end of its path."""
    case, struck = origin.case, Struck()
    claims = {claim.id: [claim.id] for claim in basis.claims} | dict(basis.findings)
    documents = by_source(load_files(store, case.sources.files.values()))
    texts = {name: document.text for name, document in documents.items()}
    recalled = {evidence.source for claim in basis.claims for evidence in claim.evidence}
    sources = {*texts, *case.sources.files, *recalled}
    for name in dict.fromkeys(map(str.strip, names)):
        if name not in sources and name.upper() in claims:
            struck.named.append(name.upper())
            struck.claims += claims[name.upper()]
        elif name.upper() not in case.struck_names:  # Otherwise it is a claim that was struck earlier.
            source = _source(name, sources, claims)
            if source not in case.sources.struck:
                struck.named.append(source)
                struck.sources += [source, *_copies(source, texts, case)]
    if not struck.named:
        raise InputError(f"That is already struck from run {origin.run.id}. Name another source or claim.")
    return struck


def _copies(source: str, texts: Mapping[str, str], case: Case) -> list[str]:
    """Return the other sources that have the same text, and the cited ones that have nearly the same."""
    if source not in texts:
        return []
    cited = {evidence.source for claim in case.claims for evidence in claim.evidence}
    others = {name: text for name, text in texts.items() if name != source and (name in cited or text == texts[source])}
    return copies_of(texts[source], others)


def _source(name: str, sources: Collection[str], claims: Collection[str]) -> str:
    fitting = named_by(name, sources)
    if len(fitting) > 1:
        raise InputError(f"'{name}' fits {counted(len(fitting), 'source')}: {', '.join(fitting[:3])}. Give more of it.")
    if not fitting:
        choices = [*claims, *sorted(map(file_name, sources))[:200]]
        raise InputError(f"'{name}' is no source of this run, and no claim that stands. {nearest(name, choices)}")
    return fitting[0]
