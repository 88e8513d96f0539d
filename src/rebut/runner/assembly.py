"""A run that is ready to be played: its protocol, cast, case and sources."""

import threading
import time
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import islice
from typing import Any

from rebut import keyless
from rebut.case.case import Case
from rebut.case.entries import Added
from rebut.engine.approval import Supervisor
from rebut.engine.debate import Debate
from rebut.engine.estimates import usage_of, with_listed_options
from rebut.engine.format import Expected, Format, Job
from rebut.engine.pool import Pool
from rebut.engine.spec import Spec
from rebut.errors import InputError
from rebut.models import embedded
from rebut.models.catalog import EMBEDDED_DEFAULT
from rebut.models.embedded.hub import fetch
from rebut.options.base import ChoiceOptions
from rebut.readers.masking import MASK
from rebut.record import runs
from rebut.record.documents import SourceFile, reader_notices
from rebut.record.history import State
from rebut.record.journal import Step
from rebut.record.results import Estimate, FileRead, Outcome, Sources
from rebut.record.runs import NewRun
from rebut.remedies import Message, Remedy
from rebut.runner import casting
from rebut.runner.config import validated
from rebut.runner.seats.examination import expected_calls
from rebut.runner.seats.seating import Seating
from rebut.sources.corpus import Corpus
from rebut.sources.editions.replacements import open_questions
from rebut.sources.web import services
from rebut.text import estimate_tokens, looks_english

_CORPORA_KEPT = 64
_WEB_TOKENS = 100_000  # For estimates: more than any prompt takes.


@dataclass
class Assembly:
    job: Job[Any, Any]
    spec: Spec
    files: list[SourceFile] = field(default_factory=list)  # Those that models may be shown.
    corpus: Corpus | None = None
    draft: SourceFile | None = None  # One that is to be audited, until it is stored.
    supervisor: Supervisor = field(default_factory=Supervisor)
    case: Case = field(default_factory=Case)  # As it stands before the protocol begins.
    state: State = field(default_factory=lambda: State(runs.new_id(), case_id=runs.new_id()))
    notes: list[str] = field(default_factory=list)  # For the reader, besides what the spec calls for.
    parent: str | None = None
    may_embed: bool = True  # Whether the embedded reader may replace a clerk that fails its test.
    _corpora: dict[tuple[str, ...], Corpus] = field(default_factory=dict)  # Of some of its files, oldest first.
    _indexing: threading.Lock = field(default_factory=threading.Lock)

    @property
    def id(self) -> str:
        return self.state.run_id

    @id.setter
    def id(self, run_id: str) -> None:
        self.state = replace(self.state, run_id=run_id)

    @property
    def protocol(self) -> Callable[[Debate, Any], Awaitable[Outcome]]:
        if self.spec.keyless:
            return keyless.protocol(self.job.name, self.state.link)
        continuations = self.job.continuations if isinstance(self.job, Format) else {}
        return continuations.get(self.state.link, self.job.protocol)

    @cached_property
    def options(self) -> Any:
        return self.job.options.model_validate(self.spec.options)

    def corpus_of(self, files: list[SourceFile]) -> Corpus:
        """Index some of the files, once for all the parts of a study that read just those."""
        names = tuple(file.name for file in files)
        with self._indexing:
            if names not in self._corpora:
                if len(self._corpora) == _CORPORA_KEPT:
                    del self._corpora[next(iter(self._corpora))]
                self._corpora[names] = Corpus(files, self.case.sources.replaced.values())
            return self._corpora[names]

    def handed_to(
        self, format: Job[Any, Any], question: str = "", options: Mapping[str, Any] | None = None
    ) -> "Assembly":
        """Return a run of another format with these sources and settings, and the part of this cast that it needs."""
        chosen = validated(format.options, options or {})
        cast = {role: self.spec.cast[role] for role in format.roles(chosen) if role in self.spec.cast}
        update = {"question": question or self.spec.question, "options": chosen.model_dump(mode="json")}
        part = replace(
            self, job=format, notes=[], parent=None, spec=self.spec.model_copy(update=update | {"cast": cast})
        )
        part.settle_cast()
        return part

    def settle_cast(self, roles: Collection[str] | None = None) -> None:
        """Decide whether the run is keyless, from the sizes of the models of all roles or of the given ones."""
        spec, judge = self.spec, self.job.judge if isinstance(self.job, Format) else None
        spec.keyless = keyless.applies(self.job, spec, roles or spec.cast)
        if judge and keyless.offers(self.job) and not spec.keyless and spec.card(judge).small:
            stand_in = next(model for role, model in spec.cast.items() if role != "clerk" and not spec.card(role).small)
            self.notes.append(f"{spec.cast[judge]} is too small to rule, so {stand_in} rules in its place.")
            spec.cast = spec.cast | {judge: stand_in}

    @property
    def seating(self) -> Seating:
        judge = self.job.judge if isinstance(self.job, Format) and not self.spec.keyless else None
        return Seating(self.spec, judge, judge_alone=self.state.link == "rejudge")

    def settle_seats(self) -> None:
        """Act on the results of the seat tests that have been taken so far."""
        self.notes += self.seating.settle(may_embed=self.may_embed)

    def review(self) -> list[str]:
        """Return warnings for the user. It raises `InputError` if the run makes no sense."""
        if self.spec.keyless:
            return keyless.review(self.job, self.spec, self.options, self.case)
        return self.job.review(self.spec, self.options)

    def as_new_run(self, *, study: str | None = None, steps: Sequence[Step] = ()) -> NewRun:
        entries = self.case.own_entries
        state = replace(self.state, inquiry=self.case.inquiry, given=len(entries), created_at=time.time())
        caps = None if study else self.spec.limits.caps
        spec = self.spec.model_dump(mode="json")
        added = {entry.digest for entry in entries if isinstance(entry, Added)}
        files = [file for file in self.files if file.digest in added] + ([self.draft] if self.draft else [])
        return NewRun(state, self.job.name, spec, entries, files, caps, self.parent, study, steps)

    @property
    def warnings(self) -> list[str]:
        spec = self.spec
        notes = [*self.notes, *self.seating.warnings(), *self.review(), *casting.warnings(spec)]
        if spec.clerk == "nli" and "clerk" in spec.cast and not spec.keyless:
            notes.append("The clerk's reading is done by embedded entailment models, not by a language model.")
        if struck := self.case.struck_names:
            notes.append(f"A challenger struck {', '.join(map(self.case.sources.path_of, struck))}.")
        uses_embedded = spec.clerk == "nli" or any(spec.card(role).embedded for role in spec.cast)
        if (uses_embedded or spec.retrieval == "semantic") and not is_in_english(spec, self.files):
            notes.append("The default embedded models are English only. For other languages, use a hosted model.")
        if MASK in spec.model_dump_json(include={"question", "context", "options", "guidance"}):
            notes.append("Keys or passwords were masked in what you typed.")
        return notes + reader_notices([*filter(None, [self.draft]), *self.files])

    def get_ready(self, pool: Pool, roles: list[str] | None = None) -> None:
        """Check keys and download models, for all roles or for some."""
        self.review()
        self.job.inspect(self.options, self.supervisor)
        if self.spec.web and roles is None:
            services.address(self.spec.web, self.spec.web_url)
        cards = {role: self.spec.card(role) for role in roles or self.spec.speaking_roles()}
        for role in sorted(cards, key=lambda role: cards[role].embedded):  # Check keys before long downloads.
            card = cards[role]
            if card.embedded:
                embedded.require(f"The embedded model, cast as {role},")
            # The default is known to exist, so it need not be downloaded for a run that will never call it.
            if card.name != EMBEDDED_DEFAULT or self.estimate.usage.calls:
                pool.admit(card)
        if roles is None:
            self._fetch_encoders()

    def _fetch_encoders(self) -> None:
        if self.spec.clerk == "nli" and "clerk" in self.spec.cast:
            is_appraised = self.spec.keyless and isinstance(self.options, ChoiceOptions)
            own = ("entailment",) if self.spec.options.get("draft") else self.job.encoders
            self._fetch(keyless.ENCODERS if is_appraised else own, "The embedded clerk", "--clerk model")
        if self.spec.retrieval == "semantic" and (self.corpus or self.spec.web):
            self._fetch(("embedding", "reranker"), "Semantic retrieval", "--retrieval keyword")

    def _fetch(self, encoders: Sequence[str], purpose: str, otherwise: str) -> None:
        try:
            embedded.require(purpose)
            for key in encoders:
                fetch(getattr(self.spec.encoders, key))
        except InputError as error:
            raise InputError(Message(str(error), " ", Remedy.DO_WITHOUT(flag=otherwise))) from error

    @cached_property
    def estimate(self) -> Estimate:
        expected = self._expected_calls(self.spec)
        without_lookups = self._expected_calls(self.spec.model_copy(update={"lookups": 0}))  # A seat need not use any.
        usage = usage_of(self.spec, expected)
        low, high = usage_of(self.spec, without_lookups, "low"), usage_of(self.spec, expected, "high")
        own_searches = self.job.searches(self.options) if self.spec.web else 0
        search_cost = own_searches * services.SERVICES[self.spec.web].price if self.spec.web else 0
        usage.searches += own_searches
        usage.priced_cost_usd += search_cost
        usage.cost_usd = None if usage.unpriced_models else usage.priced_cost_usd
        read_files = [FileRead.of(file) for file in self.files]
        return Estimate(
            format=self.job.name,
            question=self.spec.question,
            cast=self.spec.cast,
            sources=Sources(
                read=read_files,
                skipped=self.spec.skipped,
                replaced=list(self.case.sources.replaced.values()),
                proposed=list(self.case.sources.proposed.values()),
            ),
            notices=[*self.warnings, *open_questions(self.case.sources)],
            usage=usage,
            low_usd=search_cost + low.priced_cost_usd + low.possible_cost_usd,
            high_usd=search_cost + high.priced_cost_usd + high.possible_cost_usd,
        )

    def _expected_calls(self, spec: Spec) -> list[Expected]:
        texts = (document.text for file in self.files for document in file.documents)
        source_tokens = sum(map(estimate_tokens, texts)) + (_WEB_TOKENS if spec.web else 0)
        estimate = partial(keyless.estimate, self.job) if spec.keyless else self.job.estimate
        expected = estimate(spec, with_listed_options(self.options, spec.question), source_tokens)
        if spec.failed_as("clerk", "clerk"):
            expected = [share for share in expected if share.role != "clerk"]
        return expected + [share for role in self.seating.untested() for share in expected_calls(role)]


def is_in_english(spec: Spec, files: list[SourceFile]) -> bool:
    sample = " ".join(islice((document.text[:1_000] for file in files for document in file.documents), 50))
    return looks_english(spec.question) and looks_english(sample) and (spec.language or "en").lower().startswith("en")
