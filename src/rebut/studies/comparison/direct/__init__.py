"""A direct answer, or a vote among several: the baselines that `compare` sets the other formats against."""

import math
from collections import Counter
from contextlib import suppress
from typing import Any

from pydantic import Field, create_model

from rebut.case.motion import parse_motion
from rebut.case.question import Question, choice_among, yes_or_no
from rebut.case.rulings import Answered, answered
from rebut.clerk.arguing import headline
from rebut.clerk.checks.tracing import Known
from rebut.clerk.search.shared_prefix import SharedPrefix, shared_tokens
from rebut.clerk.search.source_search import Dossier, SourceSearch
from rebut.engine.debate import Debate
from rebut.engine.format import Expected, Format
from rebut.engine.replies import Reply, one_of
from rebut.engine.spec import Spec
from rebut.engine.templates import Prompt, Prompts
from rebut.errors import InputError
from rebut.options.base import ChoiceOptions
from rebut.record.blocks import Text
from rebut.record.results import Outcome, Result
from rebut.sources.corpus import Passage
from rebut.sources.passages import PASSAGE_TOKENS

prompts = Prompts("rebut.studies.comparison.direct", "rebut.clerk")

MOST_VOTES = 25
_PASSAGES, _SMALL_PASSAGES = 32, 3  # Of a folder that is not given whole.


class DirectOptions(ChoiceOptions):
    votes: int = Field(default=1, ge=1, le=MOST_VOTES)


class Answer(Outcome, Answered):
    votes: dict[str, int] = Field(default={}, description="By an option's id, or by the reason for choosing none.")


class DirectResult(Answer, Result):
    """The result of a direct answer or a vote."""


async def direct(debate: Debate, options: DirectOptions) -> Answer:
    question, small = _question(debate.spec.question, options), debate.card("solo").small
    library = SourceSearch(debate) if debate.sourced else None
    debate.phase("Answers")
    shared, passages, dossier = await _reading(debate, library, question, options, small=small)
    values = {"spec": debate.spec, "question": question, "passages": passages, "sourced": debate.sourced}
    meanings = (
        _small_answers(question) if small else {label: label for label in _labels(question, sourced=debate.sourced)}
    )
    fields: Any = {} if small else {"reason": (str, Field(description="Two or three sentences."))}
    kind = create_model("Answer", __base__=Reply, **fields, verdict=(one_of(list(meanings)), ...))
    rules, ask = (prompts(f"small_{name}" if small else name, **values) for name in ("rules", "answer"))

    async def answer(number: int) -> Any:
        temperature = 0.8 if options.votes > 1 else 0
        seat = debate.seat(f"solo-{number}", rules, role="solo", temperature=temperature, shared=shared)
        return await seat.ask(ask, kind, tokens=150 if small else 400, remember=False)

    need = math.ceil(2 * options.votes / 3)
    replies = list(filter(None, await debate.quorum(map(answer, range(1, options.votes + 1)), need=need, of="answers")))
    votes = Counter(meanings[reply.verdict] for reply in replies)
    (label, most), *rest = votes.most_common()
    if any(count == most for _, count in rest):
        label = "too_close"
    known = Known.to_reader_of(dossier, library, debate)
    names = {option: question.name(option) for option in question.ids}
    memo = [
        Text(label=names.get(reply.verdict, reply.verdict), text=known.mark(getattr(reply, "reason", "")))
        for reply in replies
    ]
    summary = headline(label, question, sourced=debate.sourced, by="a vote's" if options.votes > 1 else "one model's")
    return Answer(**answered(question, label), votes=votes, summary=summary, memo=[*memo])


def _question(text: str, options: DirectOptions) -> Question:
    """Parse the question by code. No model frames it, since the baseline is one call."""
    question = choice_among(text, options.options) if options.options else yes_or_no(text, text, "choice")
    if not options.options:
        with suppress(InputError):
            question = parse_motion(text)
    return question.with_criteria(options.require, options.goals)


async def _reading(
    debate: Debate, library: SourceSearch | None, question: Question, options: DirectOptions, *, small: bool
) -> tuple[Prompt | None, list[Passage] | None, Dossier]:
    """Return the voters' shared text, the prompt's passages and the dossier. A lone call skips the costlier cache."""
    dossier = Dossier()
    if library is None:
        return None, None, dossier
    folder = SharedPrefix(debate, library, [] if small else ["solo"], options.reading)
    if small or folder.needs_search:
        found = await library.search(question.neutral_queries(), _SMALL_PASSAGES if small else _PASSAGES)
        whole = library.everything() if folder.whole and not small else []
        return None, dossier.add(whole) + dossier.add(found), dossier
    if options.votes > 1:
        return folder.shared, None, folder.dossier()
    return None, dossier.add(library.everything()), dossier


def _labels(question: Question, *, sourced: bool) -> list[str]:
    """Return the verdicts that a model may give. With no sources it cannot plead that they hold too little."""
    labels = [*question.ids, "too_close"]
    if question.requirements and not question.two_sided:
        labels.append("none_fits")
    return [*labels, "insufficient_evidence"] if sourced else labels


def _small_answers(question: Question) -> dict[str, str]:
    """Map each word that a small model may answer with to its verdict."""
    words = ("yes", "no") if question.yes_or_no else question.choice or ()
    return dict(zip(words, question.ids, strict=True)) | {"unknown": "insufficient_evidence"}


def estimate(spec: Spec, options: DirectOptions, source_tokens: int) -> list[Expected]:
    if spec.card("solo").small:
        return [Expected("solo", options.votes, 80 + min(source_tokens, _SMALL_PASSAGES * PASSAGE_TOKENS), 8)]
    tokens, whole = shared_tokens(spec, ["solo"], options.reading, source_tokens)
    if whole and options.votes > 1:
        return [Expected("solo", options.votes, 350, 90, tokens)]
    read = tokens if whole else min(source_tokens, _PASSAGES * PASSAGE_TOKENS)
    return [Expected("solo", options.votes, 350 + read, 90)]


FORMAT = Format(
    name="direct",
    offered=False,
    protocol=direct,
    options=DirectOptions,
    result=DirectResult,
    roles=lambda _: ("solo",),
    estimate=estimate,
    searches=lambda _: 3,
)
