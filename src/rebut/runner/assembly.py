"""From a question and settings to a run that is ready to start. Whatever can be refused is refused here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import islice
from typing import Any

from rebut.clerk.framing import ChoiceOptions
from rebut.engine.approval import Supervisor
from rebut.engine.estimates import add_calls
from rebut.engine.format import Job
from rebut.engine.inheritance import Inheritance
from rebut.engine.pool import Pool
from rebut.engine.spec import Spec
from rebut.errors import InputError
from rebut.models import embedded
from rebut.models.catalog import EMBEDDED_DEFAULT
from rebut.models.embedded.hub import fetch
from rebut.record import runs, shelf
from rebut.record.documents import WEB, SourceFile, reader_notices
from rebut.record.results import Estimate, FileRead, Sources, Usage
from rebut.record.store import Store
from rebut.runner import casting
from rebut.runner.config import Config, given, merged, validated
from rebut.runner.origins import Origin
from rebut.runner.settings import MAX_CONTEXT, Settings
from rebut.sources.corpus import Corpus
from rebut.sources.editions.replacements import settle
from rebut.sources.files import Reading, as_list, read_paths
from rebut.sources.readers.masking import MASK, masked
from rebut.sources.web import services
from rebut.text import estimate_tokens, looks_english, one_line, printable, storable

MAX_QUESTION = 2_000  # Characters.
_WEB_TOKENS = 100_000  # For estimates: more than any prompt takes.
_FEW_PASSAGES = 32  # A capable model is shown this many, so ranking them by meaning would change nothing.


@dataclass
class Assembly:
    """A run that is ready to be played."""

    job: Job[Any, Any]
    spec: Spec
    files: list[SourceFile] = field(default_factory=list)
    corpus: Corpus | None = None
    supervisor: Supervisor = field(default_factory=Supervisor)
    id: str = field(default_factory=runs.new_id)
    notes: list[str] = field(default_factory=list)  # For the reader, besides what the spec calls for.
    pages: list[SourceFile] = field(default_factory=list)  # What an earlier run found on the web.
    parent: str | None = None
    inheritance: Inheritance | None = None

    @cached_property
    def options(self) -> Any:
        return self.job.options.model_validate(self.spec.options)

    def handed_to(
        self, format: Job[Any, Any], question: str = "", options: Mapping[str, Any] | None = None
    ) -> "Assembly":
        """A run of another format with these sources and settings, and with those of this cast that it needs."""
        chosen = validated(format.options, options or {})
        cast = {role: self.spec.cast[role] for role in format.roles(chosen) if role in self.spec.cast}
        update = {"question": question or self.spec.question, "options": chosen.model_dump(mode="json")}
        return replace(self, job=format, notes=[], spec=self.spec.model_copy(update=update | {"cast": cast}))

    @cached_property
    def warnings(self) -> list[str]:
        spec = self.spec
        notes = self.notes + self.job.review(spec, self.options) + casting.warnings(spec)
        if spec.clerk == "nli" and "clerk" in spec.cast:
            notes.append("The clerk's reading is done by embedded entailment models, not by a language model.")
        if spec.struck.named:
            notes.append(f"A challenger struck {', '.join(spec.struck.named)}.")
        uses_embedded = spec.clerk == "nli" or any(spec.card(role).embedded for role in spec.cast)
        if (uses_embedded or spec.retrieval == "semantic") and not _in_english(spec, self.files):
            notes.append("The default embedded models are English only. For other languages, use a hosted model.")
        if MASK in spec.model_dump_json(include={"question", "context", "options", "guidance"}):
            notes.append("Keys or passwords were masked in what you typed.")
        return notes + reader_notices(self.files)

    def get_ready(self, pool: Pool, roles: list[str] | None = None) -> None:
        """Check keys and download models, for all roles or for some."""
        self.job.review(self.spec, self.options)
        self.job.inspect(self.options, self.supervisor)
        if roles is None and self.spec.web:
            services.address(self.spec.web, self.spec.web_url)
        cards = {role: self.spec.card(role) for role in roles or self.spec.speaking_roles()}
        for role, card in sorted(cards.items(), key=lambda each: each[1].embedded):  # Keys before long downloads.
            if card.embedded:
                embedded.require(f"The embedded model, cast as {role},")
            # The default is known to exist, so it need not be downloaded for a run that will never call it.
            if card.name != EMBEDDED_DEFAULT or self.estimate.usage.calls:
                pool.admit(card)
        if roles is None and self.spec.clerk == "nli" and "clerk" in self.spec.cast:
            self._fetch(self.job.encoders, "The embedded clerk", "--clerk model")
        if roles is None and self.spec.retrieval == "semantic" and (self.corpus or self.spec.web):
            self._fetch(("embedding", "reranker"), "Semantic retrieval", "--retrieval keyword")

    def _fetch(self, encoders: Sequence[str], purpose: str, otherwise: str) -> None:
        try:
            embedded.require(purpose)
            for key in encoders:
                fetch(getattr(self.spec.encoders, key))
        except InputError as error:
            raise InputError(f"{error} Or do without it: {otherwise}.") from error

    @cached_property
    def estimate(self) -> Estimate:
        texts = (document.text for file in self.files for document in file.documents)
        usage, web = Usage(), self.spec.web
        if web:
            usage.searches = self.job.searches(self.options)
            usage.priced_cost_usd = usage.searches * services.SERVICES[web].price
        source_tokens = sum(map(estimate_tokens, texts)) + _WEB_TOKENS * bool(web)
        add_calls(usage, self.spec, self.job.estimate(self.spec, self.options, source_tokens))
        usage.cost_usd = None if usage.unpriced_models else usage.priced_cost_usd
        read_files = [FileRead.of(file) for file in self.files]
        return Estimate(
            format=self.job.name,
            question=self.spec.question,
            cast=self.spec.cast,
            sources=Sources(read=read_files, skipped=self.spec.skipped, replaced=self.spec.replaced),
            notices=self.warnings,
            usage=usage,
        )


def assemble(
    format: Job[Any, Any],
    question: str,
    options: Mapping[str, Any],
    settings: Settings,
    config: Config,
    store: Store,
) -> Assembly:
    config = validated(
        Config, dict(config) | given(settings, "language", "seed", "retrieval", "clerk", "web", "web_url")
    )
    origin = Origin.find(store, name) if (name := settings.get("from_run")) else None
    context, options = checked_context(settings.get("context") or ""), given(options)
    if origin:
        origin.without_struck()
        question, context = question or origin.question_for(format.noun), joined_context(origin.spec.context, context)
        options = {**origin.framing(question), **options} if issubclass(format.options, ChoiceOptions) else options
    chosen = validated(format.options, merged(config.formats.get(format.name, {}), options))
    paths = as_list(settings.get("docs"))
    roles = format.roles(chosen)
    named = casting.named_roles(roles, settings).keys() | config.roles.keys()
    cast = format.expand_cast(chosen, casting.cast_roles(roles, settings, config), named)
    if not (paths or config.web or (origin and (origin.files or origin.pending))):
        cast.pop("clerk", None)  # It would have nothing to check.
    spec = Spec(
        question=checked_question(question, format.noun),
        context=context,
        language=config.language,
        seed=config.seed,
        cast=cast,
        models=casting.model_options(list(cast.values()), settings.get("base_url"), config),
        guidance={role: masked(text) for role, text in config.guidance.items()},
        options=chosen.model_dump(mode="json"),
        limits=casting.limits(config.limits, settings),
        web=config.web,
        web_url=config.web_url,
        encoders=config.encoders,
    )
    format.review(spec, chosen)
    reading = read_paths(paths, partial(shelf.stored_documents, store)) if paths else Reading()
    files, _, replaced = origin.joined(reading.files) if origin else (reading.files, [], [])
    assembly = Assembly(format, spec, files, Corpus(files) if files else None)
    spec.skipped, spec.replaced = reading.skipped, settle(assembly.corpus, settings.get("replaces"), replaced)
    if origin:
        spec.skipped += [each for each in origin.spec.skipped if each not in spec.skipped]
        assembly.inheritance, assembly.notes = origin.handover()
        assembly.parent, assembly.pages = origin.run.id, origin.pages
    choose_encoders(assembly, config)
    return assembly


def reassemble(store: Store, run_id: str, job: Job[Any, Any], spec: Spec) -> Assembly:
    """A new run on the text that a stored one pinned, whatever has become of the files."""
    pinned = shelf.pinned_files(store, run_id)
    files, pages = ([file for file in pinned if file.digest.endswith(WEB) == found] for found in (False, True))
    return Assembly(job, spec, files, Corpus(files, spec.replaced) if files else None, pages=pages)


def checked_question(question: str, noun: str = "motion") -> str:
    question = one_line(masked(storable(question)))
    if not any(character.isalnum() for character in question):
        raise InputError(f"The {noun} is empty. Write it in words.")
    if len(question) > MAX_QUESTION:
        raise InputError(f"The {noun} is over {MAX_QUESTION:,} characters. Put its background in --context or --docs.")
    return question


def joined_context(earlier: str, later: str) -> str:
    later = checked_context(later)
    if not (earlier and later) or later in earlier:
        return earlier or later
    return checked_context(f"{earlier}\n\nAdded later, and overriding what is above: {later}")


def checked_context(context: str) -> str:
    if len(context) > MAX_CONTEXT:
        raise InputError(f"The context is over {MAX_CONTEXT:,} characters. Pass long material with --docs.")
    return masked(printable(storable(context))).strip()


def choose_encoders(assembly: Assembly, config: Config) -> None:
    spec = assembly.spec
    if config.clerk != "auto":
        spec.clerk = config.clerk
    elif "clerk" in spec.cast and spec.card("clerk").small and (embedded.available() or spec.card("clerk").embedded):
        spec.clerk = "nli"
    if config.retrieval != "auto":
        spec.retrieval = config.retrieval
    elif assembly.corpus and embedded.available() and _in_english(spec, assembly.files):
        worthwhile = assembly.corpus.size > _FEW_PASSAGES or spec.clerk == "nli"
        spec.retrieval = "semantic" if worthwhile else "keyword"


def _in_english(spec: Spec, files: list[SourceFile]) -> bool:
    sample = " ".join(islice((document.text[:1_000] for file in files for document in file.documents), 50))
    return looks_english(spec.question) and looks_english(sample) and (spec.language or "en").lower().startswith("en")
