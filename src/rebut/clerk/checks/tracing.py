"""Tracing the figures and quotations in a model's prose, before a reader sees it."""

import json
import re
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any, Self, TypeVar, cast

from pydantic import BaseModel

from rebut.case.claims import Claim
from rebut.clerk.checks.citations import CITED_IN_TEXT, Citations
from rebut.clerk.checks.quotes import flag_misquotations, misquotations
from rebut.clerk.checks.scales import figures_of
from rebut.clerk.numbers.match import untraced
from rebut.clerk.numbers.parse import Figure
from rebut.clerk.numbers.sources import SourceFigure, figures_with_open_scale, labels, names_of, source_path
from rebut.clerk.search.source_search import Dossier, SourceSearch
from rebut.engine.calls import CallFailed
from rebut.engine.debate import Debate
from rebut.engine.seat import Seat
from rebut.engine.templates import Prompt, Prompts

T = TypeVar("T", bound=BaseModel)
prompts = Prompts("rebut.clerk")

FIGURE_NOT_FOUND = " [figure not found]"
_REST_OF_WORD = re.compile(r"(?:-?[a-z])*", re.IGNORECASE)


class Known:
    """All that some prose may take a figure or a quotation from: texts, and the evidence and sums of claims.

    What others `said` may be quoted, as may a claim that is unverified, but saying a figure does not make it so.
    """

    def __init__(self, texts: Iterable[str] = (), claims: Iterable[Claim] = (), *, said: Iterable[str] = ()) -> None:
        claims = list(claims)
        self._texts = [*texts, *(sentence.quote for claim in claims for sentence in claim.evidence)]
        self._texts += [claim.text for claim in claims if claim.status == "supported"]
        self._said = [*said, *(text for claim in claims if not claim.failed for text in (claim.text, claim.reasoning))]
        self._given = [figure for claim in claims if claim.calculation for figure in figures_of(claim.calculation)]
        self._given += [label for claim in claims for cited in claim.evidence for label in labels(source_path(cited))]

    @classmethod
    def to_reader_of(
        cls,
        shown: Dossier,
        library: SourceSearch | None,
        debate: Debate,
        claims: Iterable[Claim] = (),
        said: Iterable[str] = (),
        texts: Iterable[str] = (),
    ) -> Self:
        """Collect the user's words and all that a seat was shown, including its sources' names, dates and scales."""
        citations = Citations.in_run(shown, library, debate)
        sources = list({sentence.source: sentence for sentence in shown.sentences.values()}.values())
        known = cls(
            [*texts, *citations.user_words, *(citations.document(source).title for source in sources)],
            claims,
            said=said,
        )
        known._said += shown.texts()
        rows = [sentence.model_copy(update={"columns": []}) for sentence in shown.sentences.values()]
        known._given += citations.figures(rows)
        known._given += {figure for row in rows for figure in names_of(citations.document(row), row)}
        return known

    def untraced_figures(self, prose: str) -> list[str]:
        return list(dict.fromkeys(prose[figure.start : figure.end] for figure in self._untraced(prose)))

    def untraced(self, prose: str) -> list[str]:
        """List the figures and quotations in some prose that are not known."""
        return [*self.untraced_figures(prose), *misquotations(prose, [*self._texts, *self._said])]

    def mark(self, prose: str) -> str:
        """Add a warning to the prose after each figure or quotation that is not known."""
        prose = flag_misquotations(prose.replace(FIGURE_NOT_FOUND, ""), [*self._texts, *self._said])
        for figure in reversed(self._untraced(prose)):
            prose = prose[: figure.end] + _REST_OF_WORD.sub(rf"\g<0>{FIGURE_NOT_FOUND}", prose[figure.end :], count=1)
        return prose

    def _untraced(self, prose: str) -> list[Figure]:
        return untraced(CITED_IN_TEXT.sub(lambda cite: " " * len(cite.group()), prose), self._figures)

    @cached_property
    def _figures(self) -> list[SourceFigure]:
        return [*self._given, *(figure for text in self._texts for figure in figures_with_open_scale(text))]


async def ask_traced(
    seat: Seat,
    prompt: Prompt,
    kind: type[T],
    known: Known,
    *,
    prose: Collection[str],
    tokens: int,
    remember: bool = True,
) -> T:
    """Ask for a reply and trace its `prose` fields, at any depth.

    If anything is untraced, ask once more, and mark what remains.
    """
    reply = await seat.ask(prompt, kind, tokens=tokens, remember=remember)
    if found := _untraced_in(reply, known, prose):
        note = prompts("untraced", answer=json.dumps(reply.model_dump(mode="json"), ensure_ascii=False), untraced=found)
        again = replace(note, name=f"{prompt.name}_again").after(prompt)  # So the seat needs no memory of it.
        with suppress(CallFailed):  # The first reply is still an answer.
            reply = await seat.ask(again, kind, tokens=tokens, remember=remember)
    return marked(reply, known, prose)


def marked(reply: T, known: Known, prose: Collection[str]) -> T:
    """Copy a reply with warnings added to its `prose` fields, at any depth."""
    return reworded(reply, known.mark, prose)


def reworded(reply: T, change: Callable[[str], str], prose: Collection[str]) -> T:
    def visit(value: Any, is_prose: bool) -> Any:
        if isinstance(value, BaseModel):
            return value.model_copy(update={name: visit(child, name in prose) for name, child in value})
        if isinstance(value, dict):
            return {key: visit(child, is_prose) for key, child in value.items()}
        if isinstance(value, list):
            return [visit(child, is_prose) for child in value]
        return change(value) if is_prose and isinstance(value, str) else value

    return cast(T, visit(reply, False))


def _untraced_in(reply: BaseModel, known: Known, prose: Collection[str]) -> list[str]:
    found: list[str] = []

    def look(text: str) -> str:
        found.extend(known.untraced(text))
        return text

    reworded(reply, look, prose)
    return list(dict.fromkeys(found))
