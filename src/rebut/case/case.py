"""The case: all that is known about some related questions. Runs add entries to it, and the rest is a view of those."""

import secrets
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple, TypeVar

from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from rebut.case.claims import ERASED, JUDGE, Claim
from rebut.case.entries import (
    ABOUT_SOURCES,
    Added,
    Claimed,
    Conceded,
    Entry,
    Found,
    Framed,
    Inherited,
    Kept,
    News,
    Rechecked,
    Removed,
    Replaced,
    Reported,
    Revised,
    Steelman,
    Struck,
)
from rebut.case.question import Question
from rebut.case.sources import CaseSources
from rebut.errors import InputError
from rebut.options.reopen import Objection
from rebut.text import shorten

T = TypeVar("T")
_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)
ClaimKey = tuple[str, str]  # An inquiry, and a claim's id within it.
_ABOUT_CLAIMS = frozenset([Claimed, Found, Rechecked, Inherited, Revised, Struck])
_EVIDENCE = (Added, Removed, Replaced, Kept, Struck, Framed, Found, News)


class Commit(NamedTuple):
    """The entries that one run added.

    An inquiry is a question's first run together with the reopenings, strikes and rejudgings that carry it on.
    """

    inquiry: str
    entries: list[Entry]


class Case:
    """One state of a case, seen from the inquiry of its last commit. New entries go into that commit.

    `keep` stores them. It is given their position in the commit.
    """

    def __init__(
        self, commits: Sequence[Commit] = (), keep: Callable[[int, Sequence[Entry]], None] | None = None
    ) -> None:
        *earlier, last = commits or [Commit(new_inquiry(), [])]
        self.commits = [*earlier, Commit(last.inquiry, list(last.entries))]
        self.inquiry = last.inquiry
        self._keep = keep

    @property
    def own_entries(self) -> list[Entry]:
        """Return the entries of the last commit."""
        return self.commits[-1].entries

    @property
    def adds_evidence(self) -> bool:
        """Tell whether the last commit adds anything besides a judge's work."""
        return any(
            isinstance(entry, _EVIDENCE) or (isinstance(entry, Claimed) and entry.claim.author != JUDGE)
            for entry in self.own_entries
        )

    def enter(self, *entries: Entry) -> None:
        if not entries:
            return
        if self._keep:
            self._keep(len(self.own_entries), entries)
        self.own_entries.extend(entries)
        outdated = ["claims", "struck_ids", "_recorded"]
        if any(type(entry) in ABOUT_SOURCES for entry in entries):
            outdated.append("sources")
        for view in outdated:
            vars(self).pop(view, None)

    def about(self, inquiry: str) -> "Case":
        """Return the same state, seen from this inquiry and ready for its next commit."""
        return Case([*self.commits, Commit(inquiry, [])])

    def until(self, entry: Entry) -> "Case":
        """Return the state just after this entry was entered."""
        for number, commit in reversed(list(enumerate(self.commits))):
            for position, entered in enumerate(commit.entries):
                if entered is entry:
                    return Case([*self.commits[:number], Commit(commit.inquiry, commit.entries[: position + 1])])
        raise ValueError("The entry is not in this case.")

    def all(self, kind: type[T]) -> list[T]:
        """Return this inquiry's entries of one kind."""
        own = (commit for commit in self.commits if commit.inquiry == self.inquiry)
        return [entry for commit in own for entry in commit.entries if type(entry) is kind]

    def everywhere(self, kind: type[T]) -> list[T]:
        """Return every inquiry's entries of one kind."""
        return [entry for commit in self.commits for entry in commit.entries if type(entry) is kind]

    def last(self, kind: type[T]) -> T | None:
        return next(reversed(self.all(kind)), None)

    def since(self, earlier: "Case", kind: type[T]) -> list[T]:
        """Return this inquiry's entries of one kind that an earlier state did not have."""
        return self.all(kind)[len(earlier.all(kind)) :]

    def changed_since(self, entry: Entry) -> list[str]:
        """Name what has been struck, edited, replaced or removed since this entry was entered."""
        then = self.until(entry)
        moved = self.sources.since(then.sources)
        sources = [*moved.edited, *moved.removed, *(replacement.old for replacement in moved.replaced)]
        return [*self.struck_names[len(then.struck_names) :], *sources]

    def report(self, name: str, value: object) -> None:
        """Enter a part of a result that only its own format understands."""
        self.enter(Reported(name=name, value=to_jsonable_python(value)))

    def reported(self, name: str, kind: type[T]) -> list[T]:
        """Return all that this inquiry reported under a name, oldest first."""
        return [_adapter(kind).validate_python(entry.value) for entry in self.all(Reported) if entry.name == name]

    @property
    def question(self) -> Question:
        framed = self.last(Framed)
        assert framed, "The question has not been framed."
        return framed.question

    @property
    def steelmen(self) -> list[Steelman]:
        return list({entry.steelman.side: entry.steelman for entry in self.all(Conceded)}.values())

    @property
    def struck_names(self) -> list[str]:
        """List all that challengers struck, as they named it."""
        return [name for entry in self.everywhere(Struck) for name in entry.named]

    @cached_property
    def struck_ids(self) -> set[str]:
        return {claim_id for entry in self.everywhere(Struck) for claim_id in entry.claims}

    @cached_property
    def sources(self) -> CaseSources:
        return CaseSources(entry for commit in self.commits for entry in commit.entries if type(entry) in ABOUT_SOURCES)

    @cached_property
    def claims(self) -> list[Claim]:
        """Return this inquiry's claims, each as it now stands."""
        return [self.mark(claim) for claim in self._recorded.of(self.inquiry)]

    def recorded(self, claim_id: str) -> Claim:
        """Return one of this inquiry's claims as the clerk last marked it, whatever has happened to its sources."""
        return self._recorded.claim((self.inquiry, claim_id))

    def claim_called(self, name: str) -> Claim:
        """Find the claim that a person means by an id."""
        claims = {claim.id: claim for claim in self.claims}
        if found := claims.get(name.strip().upper()):
            return found
        raise InputError(f"'{shorten(name, 40)}' is no claim of this run. It has {', '.join(claims) or 'none'}.")

    def objection(self, objection: Objection) -> Objection:
        """Return a person's objection with its claim's exact id. Raises `InputError` if no such claim counts."""
        claim = self.claim_called(objection.claim)
        if claim.stale:
            raise InputError(f"{claim.id} already weighs nothing. {claim.note}")
        return objection.model_copy(update={"claim": claim.id})

    def mark(self, claim: Claim) -> Claim:
        """Return the claim, marked as stale if it was struck or if any text that it cites is no longer evidence."""
        if claim.original:
            claim = claim.model_copy(update={"original": self.mark(claim.original)})
        was_named = claim.text in self._recorded.struck_texts
        reasons = (self.sources.why_stale(evidence) for evidence in claim.evidence)
        reason = next(filter(None, reasons), "It was struck." if was_named else "")
        if not reason:
            return claim
        struck = was_named or any(map(self.sources.is_struck, claim.evidence))
        return claim.model_copy(update={"status": "unsupported", "note": reason, "stale": True, "struck": struck})

    @cached_property
    def _recorded(self) -> "_RecordedClaims":
        return _RecordedClaims(self.commits)


def new_inquiry() -> str:
    return secrets.token_hex(6)


class _RecordedClaims:
    """Every inquiry's claims with their amendments, before anything is marked as stale."""

    def __init__(self, commits: Iterable[Commit]) -> None:
        self._claims: dict[ClaimKey, Claim | Inherited] = {}
        # A struck claim stays struck if another seat or another inquiry says it again.
        self.struck_texts = {ERASED}
        for commit in commits:
            for entry in commit.entries:
                if type(entry) in _ABOUT_CLAIMS:
                    self._apply(commit.inquiry, entry)

    def _apply(self, inquiry: str, entry: Entry) -> None:
        if isinstance(entry, Claimed) and (inquiry, entry.claim.id) in self._claims:
            earlier = self.claim((inquiry, entry.claim.id))
            amendment = {"revision": "amended", "original": earlier, "attacks": earlier.attacks}
            self._claims[inquiry, earlier.id] = entry.claim.model_copy(update=amendment)
        elif isinstance(entry, Claimed | Found | Rechecked):
            self._claims[inquiry, entry.claim.id] = entry.claim
        elif isinstance(entry, Inherited):
            self._claims[inquiry, entry.id] = entry
        elif isinstance(entry, Revised):
            key = (inquiry, entry.claim)
            self._claims[key] = self.claim(key).model_copy(update={"revision": entry.revision})
        elif isinstance(entry, Struck):
            keys = [(inquiry, claim_id) for claim_id in entry.claims]
            self.struck_texts.update(self.claim(key).text for key in keys if key in self._claims)
            worked = [(claim.text, claim.calculation.uses) for claim in self.of(inquiry) if claim.calculation]
            self.struck_texts.update(text for text, uses in worked if set(uses) & set(entry.claims))

    def of(self, inquiry: str) -> list[Claim]:
        return [self.claim(key) for key in self._claims if key[0] == inquiry]

    def claim(self, key: ClaimKey) -> Claim:
        """Look a claim up. An inherited one has no side or argument, since the new inquiry may ask something else."""
        found = self._claims[key]
        if isinstance(found, Claim):
            return found
        origin = self.claim((found.inquiry, found.claim))
        argument = dict.fromkeys(["side", "option", "criterion", "attacks", "defends", "original"])
        revision = "withdrawn" if origin.revision == "withdrawn" else None
        return origin.model_copy(update={"id": found.id, "reasoning": "", "revision": revision, **argument})
