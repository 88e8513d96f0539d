"""Keeping a run within its caps: a request is charged the most that it can cost before it is sent."""

import asyncio
from typing import Any

from rebut.engine.pool import Pool
from rebut.errors import CANCELLED, Stopped
from rebut.record import reading
from rebut.record.journal import SEARCH, Journal, Reservation
from rebut.remedies import Message, Remedy

_OTHER_WORKERS = 0.2  # Seconds between checks on what other workers have given back to the budget.


async def reserve(journal: Journal, pool: Pool, row: dict[str, Any], bound: float | None) -> Reservation:
    """Wait until the budget has room for a request's upper bound, or stop the run."""
    while (reservation := journal.reserve(row, bound)) is None:
        balance = journal.balance()
        if balance.cancelled:
            raise Stopped(CANCELLED)
        if row["role"] != SEARCH and balance.calls >= balance.max_calls:
            raise Stopped(Message(f"The cap of {balance.max_calls:,} calls is reached. ", Remedy.MORE_CALLS))
        if await pool.next_settlement():
            continue
        if pool.shared and journal.awaits_settlement(pool.limits.timeout):
            await asyncio.sleep(_OTHER_WORKERS)
        elif reservation := journal.reserve(row, bound):  # Another worker's call may have settled just now.
            break
        else:
            raise Stopped(_why_stopped(journal, pool.limits.budget, bound or 0))
    return reservation


def _why_stopped(journal: Journal, budget: float, bound: float) -> str:
    usage = reading.usage(journal.store, journal.budget_id)
    doubt = f", up to ${usage.possible_cost_usd:.4f} more may have been" if usage.possible_cost_usd else ""
    return Message(
        f"The budget of ${budget:g} is reached: ${usage.priced_cost_usd:.4f} is known to be spent{doubt}, "
        f"and the next call could cost ${bound:.4f}. ",
        Remedy.MORE_BUDGET(needed=usage.priced_cost_usd + usage.possible_cost_usd + bound),
    )
