"""The stored run that a new one starts from: its sources, and the case that it hands over."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

from rebut.case.case import Case
from rebut.case.entries import Framed
from rebut.case.handover import MOST_CLAIMS, conclusion, handed_over, standing_claims
from rebut.engine.inheritance import Inheritance
from rebut.engine.spec import Spec
from rebut.record import runs, shelf
from rebut.record.blocks import Claim
from rebut.record.documents import WEB, SourceFile
from rebut.record.replacements import Replacement
from rebut.record.runs import StoredRun
from rebut.record.store import Store
from rebut.runner.cases import case_of
from rebut.sources.files import named_apart

_ASIDES = ("ask", "contest")  # Runs about another run, which add nothing to its case.


@dataclass
class Origin:
    run: StoredRun
    case: Case
    files: list[SourceFile]
    pages: list[SourceFile]
    pending: list[SourceFile] = field(default_factory=list)  # Documents that a contest tested against it.

    @classmethod
    def find(cls, store: Store, name: str) -> Self:
        """A follow-up question or a test of documents stands for the run that it was about."""
        named = run = runs.find(store, name)
        if run.format in _ASIDES and run.parent:
            run = runs.get(store, run.parent) or run
        pinned = shelf.pinned_files(store, run.id)
        files, pages = ([each for each in pinned if each.digest.endswith(WEB) == found] for found in (False, True))
        pending = shelf.pinned_files(store, named.id) if named.format == "contest" else []
        return cls(run, case_of(store, run), files, pages, pending)

    @cached_property
    def spec(self) -> Spec:
        return Spec.model_validate(self.run.spec)

    @cached_property
    def claims(self) -> list[Claim]:
        return standing_claims(self.case, self.run.question, self.spec.options.get("trust", {}))

    def question_for(self, noun: str) -> str:
        """What a new run is about if the user does not say."""
        decided = conclusion(self.case)
        return f"Carry out this decision: {decided.verdict}" if noun == "task" and decided else self.run.question

    def framing(self, question: str) -> Mapping[str, Any]:
        """The options and criteria, if the same question is asked again."""
        if not self.case.last(Framed) or question != self.run.question:
            return {}
        framed = self.case.question
        criteria = {"require": framed.requirements, "goals": framed.goals}
        return {"options": framed.choice or [], **{name: [e.text for e in each] for name, each in criteria.items()}}

    def joined(self, new: Sequence[SourceFile]) -> tuple[list[SourceFile], list[SourceFile], list[Replacement]]:
        """All of the files, those that are added, and the replacements so far.

        A file that it already has is not added again. One that has changed replaces its earlier text, which stays
        under its old name because claims quote it.
        """
        known = {each.digest for each in self.files}
        unknown = list({each.digest: each for each in (*self.pending, *new) if each.digest not in known}.values())
        files = named_apart([*self.files, *unknown])
        added, names = files[len(self.files) :], {each.name for each in self.files}
        replaced = {each.old: each.new for each in self.spec.replaced}

        def latest(name: str) -> str:
            return latest(replaced[name]) if name in replaced else name

        changed = [
            Replacement(old=latest(given.name), new=renamed.name)
            for given, renamed in zip(unknown, added, strict=True)
            if given.name in names
        ]
        return files, added, [*self.spec.replaced, *changed]

    def without_struck(self) -> None:
        """A new case leaves out the files that a challenger struck from this one."""
        struck = self.case.weightless - self.case.replaced.keys()
        self.files = [each for each in self.files if each.name not in struck]
        self.spec.replaced = [each for each in self.spec.replaced if struck.isdisjoint((each.old, each.new))]

    def handover(self) -> tuple[Inheritance, list[str]]:
        """What a run of any format inherits from it, and notes for that run's reader."""
        entries = handed_over(self.case, self.run.question, self.spec.options.get("trust", {}), self.run.format)
        notes = [f"It starts from the case of {self.run.format} run {self.run.id}."]
        if len(self.claims) > MOST_CLAIMS:
            notes.append(f"Of that case's {len(self.claims)} standing claims, the best {MOST_CLAIMS} are carried over.")
        return Inheritance(case=list(entries)), notes
