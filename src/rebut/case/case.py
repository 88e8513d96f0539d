"""The case: all that is known about a question. Formats and people add to it, and judges and memos only read it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal, NamedTuple, TypeVar

from rebut.case.entries import (
    Claimed,
    Conceded,
    Entry,
    Framed,
    Replaced,
    Researched,
    Revised,
    Steelman,
    Struck,
    Surveyed,
)
from rebut.case.graph import Graph
from rebut.case.question import Question
from rebut.case.rulings import Judgement
from rebut.case.score import EvidenceScore
from rebut.case.table import Appraisal, Effect
from rebut.errors import InputError
from rebut.record.blocks import Claim, Evidence
from rebut.text import shorten

T = TypeVar("T")


class Link(NamedTuple):
    claim: str
    kind: Literal["attacks", "defends"]
    target: str


class Case:
    """Entries are only ever added. `keep` is given the new ones, with the position of the first."""

    def __init__(
        self, entries: Iterable[Entry] = (), keep: Callable[[int, Sequence[Entry]], None] = lambda start, new: None
    ) -> None:
        self.entries: list[Entry] = []
        self._keep = keep
        self.enter(*entries)

    def enter(self, *entries: Entry) -> None:
        if entries:
            self._keep(len(self.entries), entries)
            self.entries += entries

    def all(self, kind: type[T]) -> list[T]:
        return [each for each in self.entries if isinstance(each, kind)]

    def last(self, kind: type[T]) -> T | None:
        return next((each for each in reversed(self.entries) if isinstance(each, kind)), None)

    def split(self, kind: type) -> tuple["Case", "Case"]:
        """The case as it stood before its last entry of this kind, and the rest from that entry on."""
        at = max((n for n, each in enumerate(self.entries) if isinstance(each, kind)), default=0)
        return Case(self.entries[:at]), Case(self.entries[at:])

    @property
    def question(self) -> Question:
        framed = self.last(Framed)
        assert framed, "The question has not been framed."
        return framed.question

    @property
    def claims(self) -> list[Claim]:
        """Those of the debate, each as it now stands."""
        claims: dict[str, Claim] = {}
        for entry in self.entries:
            if isinstance(entry, Revised):
                claims[entry.claim] = claims[entry.claim].model_copy(update={"revision": entry.revision})
            elif isinstance(entry, Claimed):
                claims[entry.claim.id] = _amended(claims.get(entry.claim.id), entry.claim)
        return self.with_strikes(claims.values())

    @property
    def ruled_claims(self) -> list[Claim]:
        """Those of the debate, and those that the latest judge added."""
        judgement, claims = self.last(Judgement), self.claims
        entered = {claim.id for claim in claims}  # One that a person objected to has since joined the debate.
        return claims + self.with_strikes(e for e in (judgement.claims if judgement else []) if e.id not in entered)

    @property
    def links(self) -> list[Link]:
        claims = self.claims
        attacks = [Link(each.id, "attacks", each.attacks) for each in claims if each.attacks]
        return [*attacks, *(Link(each.id, "defends", each.defends) for each in claims if each.defends)]

    @property
    def steelmen(self) -> list[Steelman]:
        return list({each.steelman.side: each.steelman for each in self.all(Conceded)}.values())

    @property
    def replaced(self) -> dict[str, str]:
        """From each replaced source to the one that replaces it."""
        return {each.old: each.new for each in self.all(Replaced)}

    @property
    def weightless(self) -> set[str]:
        """The sources that were replaced, and those that were struck, with their copies."""
        struck, survey = {name for each in self.all(Struck) for name in each.sources}, self.last(Surveyed)
        return (survey.score.with_copies(struck) if survey else struck) | self.replaced.keys()

    @property
    def score(self) -> EvidenceScore | None:
        """A struck claim takes with it the sentences that it cites."""
        if not ((survey := self.last(Surveyed)) and self.question.two_sided):
            return None
        if not (self.all(Struck) or self.replaced):
            return survey.score
        struck = self._struck_claims()
        sentences = [each.quote for claim in self.claims if claim.id in struck for each in claim.evidence]
        return survey.score.without(self.weightless, sentences)

    @property
    def is_out_of_date(self) -> bool:
        """Whether something was struck after the latest judgement."""
        return bool(self.split(Judgement)[1].all(Struck))

    def effects_left(self, appraisal: Appraisal) -> list[Effect]:
        """Without what rests on a struck or replaced source, or on a struck claim's sentences."""
        struck, gone = self._struck_claims(), self.weightless
        claims = [*self.claims, *(claim for each in self.all(Judgement) for claim in each.claims)]
        sentences = {each.quote for claim in claims if claim.id in struck for each in claim.evidence}

        def stands(evidence: Sequence[Evidence]) -> bool:
            return not any(each.source in gone or each.quote in sentences for each in evidence)

        return [
            each if stands(each.withdrawn_by) else each.model_copy(update={"withdrawn_by": []})
            for each in appraisal.effects
            if stands(each.evidence)
        ]

    def claim_called(self, name: str) -> Claim:
        """The claim that a person means by an id."""
        claims = {claim.id: claim for claim in self.ruled_claims}
        if found := claims.get(name.strip().upper()):
            return found
        raise InputError(f"'{shorten(name, 40)}' is no claim of this run. It has {', '.join(claims) or 'none'}.")

    def graph(self, trust: Mapping[str, float]) -> Graph:
        graph = Graph(trust)
        graph.apply(each.entry for each in self.all(Researched))
        return graph.without(self.weightless, self._struck_claims())

    def _struck_claims(self) -> set[str]:
        return {name for each in self.all(Struck) for name in each.claims}

    def with_strikes(self, claims: Iterable[Claim]) -> list[Claim]:
        """A claim falls with any struck source that it cites, and with replaced ones if it cites no other."""
        named, replaced = self._struck_claims(), self.replaced
        struck = self.weightless - replaced.keys()

        def marked(claim: Claim) -> Claim:
            cited = {each.source for each in claim.evidence}
            if claim.id in named or cited & struck:
                return claim.model_copy(update={"struck": True})
            if cited and cited <= replaced.keys() and not claim.failed:
                note = f"Its source is replaced by {replaced[min(cited)]}."
                return claim.model_copy(update={"status": "unsupported", "note": note})
            return claim

        return list(map(marked, claims))


def _amended(earlier: Claim | None, claim: Claim) -> Claim:
    if earlier is None:
        return claim
    return claim.model_copy(update={"revision": "amended", "original": earlier, "attacks": earlier.attacks})
