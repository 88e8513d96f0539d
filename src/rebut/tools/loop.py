"""A seat's use of tools, one move after another."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rebut.engine.seat import Seat
from rebut.engine.templates import Prompt
from rebut.tools.moves import ENDINGS, Move, Offer, move_schema
from rebut.tools.toolbox import Toolbox, ToolUse


class Cue(NamedTuple):
    """One turn of the loop: what the seat is told, what it may choose, and any step that code set for it."""

    prompt: Prompt
    offers: Sequence[Offer]
    step: int | None = None


async def use_tools(
    seat: Seat, toolbox: Toolbox, uses: list[ToolUse], cue: Callable[[], Cue], *, limit: int, tokens: int
) -> Move | None:
    """Add to `uses` until the model finishes or gives up, and return that move.

    Return None if the model wants more than `limit` uses.
    """
    while True:
        prompt, offers, step = cue()
        move = await seat.ask_loosely(prompt, Move, move_schema(offers, small=seat.small), tokens=tokens)
        if move.tool.lower() in ENDINGS:
            return move.model_copy(update={"tool": move.tool.lower()})
        if len(uses) >= limit:
            return None
        uses.append(await toolbox.use(len(uses) + 1, move.model_copy(update={"step": step or move.step})))
