"""Reopening one case many times, for the test and the benchmark of what that costs."""

import random

from helpers import write_files
from marks import new_mark
from sqlalchemy import select

import rebut
from rebut.record.store import Store
from rebut.record.tables import metadata


def reopen_with_news(case, folder, number):
    """Reopen with a new fact or, every other time, a new file. An advocate makes a claim from it."""
    draw = random.Random(number)
    team, place = new_mark(draw), new_mark(draw)
    text = (
        f"The change {draw.choice(['improves', 'harms'])} the work of team {team} at {place}, by {100 + number} hours."
    )
    if number % 2:
        result = rebut.reopen(case, facts=text)
    else:
        write_files(folder, {f"note-{number}.txt": text})
        result = rebut.reopen(case)
    assert text in [claim.text for claim in result.claims if claim.status == "supported"]
    return result


def stored_bytes():
    """Measure the values in all of the store's rows. Its file grows by whole pages, which would hide small changes."""
    with Store() as store, store.reading() as connection:
        rows = (row for table in metadata.tables.values() for row in connection.execute(select(table)))
        return sum(len(str(value).encode()) for row in rows for value in row)
