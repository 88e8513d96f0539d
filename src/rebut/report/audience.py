"""A memo for people who do not use Rebut: dated, marked if it is not the current answer, and with no advice on use."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from rebut.record.blocks import Block, Items, Text
from rebut.record.results import Record
from rebut.remedies import without_advice
from rebut.report import document


def dateline(record: Record) -> str:
    day = _day(record.result.created_at)
    if record.result.what_if:
        return f"{day} · What-if"
    return f"{day} · Superseded" if record.superseded_at else day


def readers_memo(record: Record) -> list[Block]:
    marks: list[Block] = []
    if record.superseded_at:
        text = f"This was taken up again on {_day(record.superseded_at)}. Act on that memo instead."
        marks.append(Text(label="Superseded", text=text))
    return list(for_readers(document.memo(record.result, marks)))


def for_readers(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        if isinstance(block, Text) and block.text:
            if text := without_advice(block.text):
                yield block.model_copy(update={"text": text})
        elif isinstance(block, Items):
            if items := list(filter(None, map(without_advice, block.items))):
                yield Items(items=items)
        else:
            yield block


def _day(moment: datetime) -> str:
    return f"{moment.day} {moment:%B %Y}"
