"""Putting the questions to a model, and keeping its result."""

from collections.abc import Awaitable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import Field, create_model

from rebut.engine.calls import CallFailed
from rebut.engine.debate import Debate
from rebut.engine.format import Expected
from rebut.engine.replies import Reply, keyed, one_of
from rebut.engine.seat import Seat
from rebut.engine.spec import SeatTest
from rebut.engine.templates import Prompts
from rebut.models.catalog import ModelCard
from rebut.record.home import home, write_privately
from rebut.runner.seats.questions import CITATIONS, DISPUTES, Citation, Dispute
from rebut.text import digest

T = TypeVar("T")

prompts = Prompts("rebut.runner.seats")
_CLAIMS_A_CALL = 6


class Mark(Reply):
    reason: str = Field(description="One sentence.")
    status: Literal["supported", "contradicted", "unsupported"]


def expected_calls(role: str) -> list[Expected]:
    return [Expected(role, len(CITATIONS) // _CLAIMS_A_CALL, 600, 250), Expected(role, 2 * len(DISPUTES), 250, 60)]


async def examine(debate: Debate, role: str) -> SeatTest:
    """Test a role's model, and keep the result for later runs. A reply that cannot be used is a wrong answer."""
    card = debate.card(role)
    rules = prompts.inline("rules", "You check claims against their sources, and rule on disputes.")

    def seat(part: str) -> Seat:
        return debate.seat(f"seat-test-{digest(card.name)[:6]}-{part}", rules, role=role)

    starts = range(0, len(CITATIONS), _CLAIMS_A_CALL)
    batches = await debate.together(
        _accepted(seat(f"claims-{start + 1}"), CITATIONS[start : start + _CLAIMS_A_CALL]) for start in starts
    )
    accepted = [citation for batch in batches for citation in batch]
    rulings = await debate.together(
        _rules_rightly(seat(f"case-{number}-{order}"), dispute, swapped=order == "b")
        for number, dispute in enumerate(DISPUTES, 1)
        for order in "ab"
    )
    result = _marked(accepted, rulings)
    with suppress(OSError):  # It is only a cache.
        write_privately(_file(card), result.model_dump_json())
    return result


def earlier_result(card: ModelCard) -> SeatTest | None:
    with suppress(OSError, ValueError):
        return SeatTest.model_validate_json(_file(card).read_bytes())
    return None


async def _accepted(seat: Seat, citations: Sequence[Citation]) -> list[Citation]:
    """Return those of the claims that the model marks as supported."""
    claims = {f"claim_{number}": citation for number, citation in enumerate(citations, 1)}
    kind = keyed("Marks", list(claims), Mark)
    marks = await _usable(seat.ask(prompts("check_claims", claims=claims), kind, tokens=120 * len(claims)))
    return [claims[key] for key, mark in marks or () if mark.status == "supported"]


async def _rules_rightly(seat: Seat, dispute: Dispute, *, swapped: bool) -> bool:
    arguments = [dispute.wrong, dispute.right] if swapped else [dispute.right, dispute.wrong]
    winner: Any = one_of([option for option, _ in arguments])
    reason = Field(description="One or two sentences.")
    kind: Any = create_model("Winner", __base__=Reply, reason=(str, reason), winner=(winner, ...))
    prompt = prompts("choose_option", question=dispute.question, arguments=arguments)
    ruling: Any = await _usable(seat.ask(prompt, kind, tokens=250))
    return bool(ruling and ruling.winner == dispute.right[0])


async def _usable(call: Awaitable[T]) -> T | None:
    """Return a reply, or None if the model gave no usable one. A fault of the server says nothing about the model."""
    try:
        return await call
    except CallFailed as failure:
        if failure.unusable:
            return None
        raise


def _marked(accepted: Sequence[Citation], rulings: Sequence[bool]) -> SeatTest:
    """Mark the test. A clerk may pass no false claim, and miss one true one. A judge must get every ruling right."""
    true = sum(citation.holds for citation in CITATIONS)
    true_accepted = sum(citation.holds for citation in accepted)
    false_accepted = len(accepted) - true_accepted
    return SeatTest(
        clerk=not false_accepted and true_accepted >= true - 1,
        clerk_detail=f"it marked as supported {false_accepted} of {len(CITATIONS) - true} claims that misstate their "
        f"source, and {true_accepted} of {true} true ones",
        judge=all(rulings),
        judge_detail=f"it got {sum(rulings)} of {len(rulings)} rulings right, on {len(DISPUTES)} cases in both orders",
    )


def _file(card: ModelCard) -> Path:
    name = digest(CITATIONS, DISPUTES, card.plain_name, card.effort, card.endpoint, card.served.version)
    return home() / "seat-tests" / f"{name[:32]}.json"
