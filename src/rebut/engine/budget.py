"""Keeping a run within its caps: a request is charged the most that it can cost before it is sent."""

import asyncio
from typing import Any

from rebut.engine.pool import Pool
from rebut.errors import CANCELLED, Stopped
from rebut.record.journal import SEARCH, Journal, Reservation
from rebut.remedies import Remedy

_OTHER_WORKERS = 0.2  # Seconds between looks at what they have given back to the budget.


async def reserve(journal: Journal, pool: Pool, row: dict[str, Any], bound: float | None) -> Reservation:
    """Wait until the budget has room for a request's upper bound, or stop the run."""
    while (reservation := journal.reserve(row, bound)) is None:
        balance = journal.balance()
        if balance.cancelled:
            raise Stopped(CANCELLED)
        if row["role"] != SEARCH and balance.calls >= balance.max_calls:
            raise Stopped(f"The cap of {balance.max_calls:,} calls is reached. {Remedy.MORE_CALLS}")
        if await pool.next_settlement():
            continue
        if pool.shared and journal.awaits_settlement(pool.limits.timeout):
            await asyncio.sleep(_OTHER_WORKERS)
        elif reservation := journal.reserve(row, bound):  # One of them may have settled just now.
            break
        else:
            raise Stopped(
                f"The budget of ${balance.max_usd:g} is reached: ${balance.spent_usd:.4f} is spent, and the next "
                f"call could cost ${bound or 0:.4f}. {Remedy.MORE_BUDGET}"
            )
    return reservation
