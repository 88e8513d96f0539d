"""The clerk's reading, by a language model."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, Literal, Self

from pydantic import Field, create_model, model_validator

from rebut.case.claims import Claim, Evidence
from rebut.case.ledger import Relation
from rebut.case.question import Question
from rebut.case.score import Finding
from rebut.clerk.checks.citations import asides, look_up, user_words
from rebut.clerk.meaning.reader import Answers, Check, Quotation, Verification
from rebut.clerk.meaning.relations import identical, same_figures
from rebut.clerk.numbers.sources import source_path
from rebut.clerk.numbers.tables import row_at, row_in_words, table_in_view
from rebut.clerk.search.source_search import Dossier, SourceSearch
from rebut.engine.debate import Debate
from rebut.engine.replies import Reply, keyed
from rebut.engine.templates import Prompts
from rebut.models.embedded.encoders import Pair
from rebut.models.schemas import HOLDS_IDS
from rebut.sources.corpus import Passage

prompts = Prompts("rebut.clerk")

_PAIRS_A_CALL = 40
_MOST_LISTED_IDS = 150


class Confirmation(Reply):
    reason: str = Field(description="One sentence.")
    same_subject_place_and_time: bool
    could_both_be_true: bool


class ModelReader:
    settles_doubts = True

    def __init__(self, debate: Debate, library: SourceSearch, seat_name: str, role: str) -> None:
        self._library = library
        self._debate = debate
        rules = prompts("clerk_rules", spec=debate.spec)
        self._seat = debate.seat(f"clerk-{seat_name}", rules, role=role)
        self._confirmer = debate.seat(f"clerk-{seat_name}-confirm", rules, role=role)

    async def check(self, claims: Sequence[Claim]) -> list[Check]:
        kind = keyed("Checks", [claim.id for claim in claims], Check)
        known = partial(asides, documents=self._library.documents, own_words=user_words(self._debate))
        prompt = prompts(
            "clerk_check", claims=claims, surroundings=self._around_prose, tables=self._tables, asides=known
        )
        tokens = 100 + sum(180 if claim.doubts else 120 for claim in claims)
        reply = await self._seat.ask(prompt, kind, tokens=tokens, remember=False)
        return [getattr(reply, claim.id) for claim in claims]

    def _around_prose(self, evidence: Sequence[Evidence]) -> list[str]:
        documents = self._library.documents
        prose = [sentence for sentence in evidence if not row_at(documents[sentence.source], sentence.start)]
        return self._library.surroundings(prose)

    def _tables(self, evidence: Sequence[Evidence]) -> list[tuple[str, str]]:
        """Write each table that has a cited row, and pair it with its file's path."""
        return [
            (source_path(rows[0]), table)
            for source in dict.fromkeys(sentence.source for sentence in evidence)
            if (rows := [sentence for sentence in evidence if sentence.source == source])
            for table in table_in_view(self._library.documents[source], rows)
        ]

    async def sort(self, motion: Question, passages: Sequence[Passage]) -> list[Finding]:
        shown = _dossier(passages)

        class Sorting(Reply):
            helps_for: list[str] = _id_list(shown)
            helps_against: list[str] = _id_list(shown)

            @model_validator(mode="after")
            def _names_a_sentence(self) -> Self:
                found, unknown = look_up([*self.helps_for, *self.helps_against], shown)
                if unknown and not found:
                    raise ValueError("none of the ids is that of a sentence given")
                return self

        prompt = prompts("clerk_sort", motion=motion, passages=passages)
        reply = await self._seat.ask(prompt, Sorting, tokens=1_000, remember=False)
        pro, con = _ids(reply.helps_for, shown), _ids(reply.helps_against, shown)
        return [
            Finding(side="against" if name in con else "for", evidence=sentence)
            for name, sentence in shown.sentences.items()
            if name in pro ^ con
        ]

    async def read(self, statement: str, passages: Sequence[Passage], *, condition: bool) -> Verification:
        shown = _dossier(passages)

        class Bearings(Reply):
            reason: str = Field(description="One sentence.")
            supporting: list[str] = _id_list(shown)
            refuting: list[str] = _id_list(shown)

            @model_validator(mode="after")
            def _has_one_meaning(self) -> Self:
                if unknown := look_up([*self.supporting, *self.refuting], shown)[1]:
                    raise ValueError(f"{', '.join(unknown)} is not the id of a sentence given")
                if both := _ids(self.supporting, shown) & _ids(self.refuting, shown):
                    raise ValueError(f"{', '.join(sorted(both))} is in both lists")
                return self

        readable = list(map(self._with_headings, passages))
        prompt = prompts("clerk_condition" if condition else "clerk_read", claim=statement, passages=readable)
        reply = await self._seat.ask(prompt, Bearings, tokens=300, remember=False)
        supporting, refuting = _ids(reply.supporting, shown), _ids(reply.refuting, shown)
        evidence = [
            Quotation(**dict(sentence), bearing="supports" if name in supporting else "refutes")
            for name, sentence in shown.sentences.items()
            if name in supporting | refuting
        ]
        if evidence:
            return Verification(evidence=evidence)
        return Verification(reason=reply.reason, nearest=passages[0].sentences)

    def _with_headings(self, passage: Passage) -> Passage:
        """Reword a passage's rows so that each cell has its headings, which may lie in another passage."""
        document = self._library.documents[passage.source]
        rows = [row.model_copy(update={"quote": row_in_words(document, row)}) for row in passage.sentences]
        return passage.model_copy(update={"sentences": rows})

    async def relate(self, pairs: Sequence[Pair]) -> list[Relation | None]:
        relations: dict[Pair, Relation] = {pair: "same" for pair in pairs if identical(*pair)}
        unsettled = [pair for pair in pairs if pair not in relations]
        for start in range(0, len(unsettled), _PAIRS_A_CALL):
            batch = unsettled[start : start + _PAIRS_A_CALL]
            asked = {f"P{number}": pair for number, pair in enumerate(batch, start + 1)}
            kind = keyed("Relations", list(asked), Literal["same", "conflict", "neither"])
            prompt = prompts("clerk_compare", pairs=asked)
            said = dict(await self._seat.ask(prompt, kind, tokens=100 + 15 * len(asked), remember=False))
            relations |= {pair: "same" for key, pair in asked.items() if said[key] == "same" and same_figures(*pair)}
            if proposed := {key: pair for key, pair in asked.items() if said[key] == "conflict"}:
                relations |= await self._confirm(proposed)
        return [relations.get(pair) for pair in pairs]

    async def _confirm(self, proposed: Mapping[str, Pair]) -> dict[Pair, Relation]:
        """Check proposed conflicts again, with a fresh seat, another question and the statements swapped."""
        prompt = prompts("clerk_confirm", pairs={key: pair[::-1] for key, pair in proposed.items()})
        kind = keyed("Confirmations", list(proposed), Confirmation)
        checks = dict(await self._confirmer.ask(prompt, kind, tokens=100 + 100 * len(proposed), remember=False))
        return {
            pair: "possible" if checks[key].could_both_be_true else "contradicts"
            for key, pair in proposed.items()
            if checks[key].same_subject_place_and_time
        }

    async def answer(self, questions: Mapping[str, str], statements: Mapping[str, str], goal: str) -> Answers:
        question_of = {f"G{number}": name for number, name in enumerate(questions, 1)}
        statement_of = {f"N{number}": name for number, name in enumerate(statements, 1)}
        fields: Any = {"answered_by": (keyed("Answers", list(question_of), list[str]), ...)} if questions else {}
        kind = create_model("Review", __base__=Reply, **fields, new_gaps=(list[str], ...))
        prompt = prompts(
            "clerk_answer",
            goal=goal,
            gaps={key: questions[name] for key, name in question_of.items()},
            statements={key: statements[name] for key, name in statement_of.items()},
        )
        reply: Any = await self._seat.ask(prompt, kind, tokens=500, remember=False)
        answered = {}
        for key, name in question_of.items():
            cited = {statement.upper() for statement in getattr(reply.answered_by, key)}
            answered[name] = sorted(statement_of[statement] for statement in cited & statement_of.keys())
        return Answers({name: by for name, by in answered.items() if by}, list(filter(None, reply.new_gaps)))


def _dossier(passages: Sequence[Passage]) -> Dossier:
    shown = Dossier()
    shown.add(passages)
    return shown


def _id_list(shown: Dossier) -> Any:
    """Build a field for sentence ids.

    A server that enforces schemas keeps a small model from inventing ids, or listing them without end.
    """
    ids: list[Any] = list(shown.sentences)
    held: Any = {"items": {"type": "string", "enum": ids, **HOLDS_IDS}, "maxItems": len(ids)}
    return Field(description="Sentence ids.", json_schema_extra=held if 0 < len(ids) <= _MOST_LISTED_IDS else None)


def _ids(cites: Sequence[str], shown: Dossier) -> set[str]:
    return {sentence.id for sentence in look_up(cites, shown)[0]}
