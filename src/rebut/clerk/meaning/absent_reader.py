"""The clerk's reading when its model has failed the clerk's test, and no other can read. Nothing is vouched for."""

from collections.abc import Mapping, Sequence

from rebut.case.claims import Claim
from rebut.case.ledger import Relation
from rebut.case.question import Question
from rebut.case.score import Finding
from rebut.clerk.meaning.reader import Answers, Check, Verification
from rebut.clerk.meaning.relations import identical
from rebut.models.embedded.encoders import Pair
from rebut.sources.corpus import Passage

_UNREAD = "No model that passed the clerk's test has read it against its source."


class AbsentReader:
    settles_doubts = False

    async def check(self, claims: Sequence[Claim]) -> list[Check]:
        # A model may not answer "unverified", so the type of its replies lacks that status.
        return [Check.model_construct(reason=_UNREAD, status="unverified") for _ in claims]  # type: ignore[arg-type]

    async def sort(self, motion: Question, passages: Sequence[Passage]) -> list[Finding]:
        return []

    async def read(self, statement: str, passages: Sequence[Passage], *, condition: bool) -> Verification:
        return Verification(reason=_UNREAD, nearest=passages[0].sentences)

    async def relate(self, pairs: Sequence[Pair]) -> list[Relation | None]:
        return ["same" if identical(*pair) else None for pair in pairs]

    async def answer(self, questions: Mapping[str, str], statements: Mapping[str, str], goal: str) -> Answers:
        return Answers({}, [])
