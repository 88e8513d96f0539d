"""A run as a file."""

import json
import re
from collections.abc import Callable

from rebut.record import events
from rebut.record.blocks import Block
from rebut.record.results import Record, RunSummary
from rebut.report import document, html, markdown
from rebut.report.audience import dateline, for_readers, readers_memo
from rebut.report.sharing.passages import Excerpts

_LONGEST_NAME = 55  # Characters of a question. Each may take four bytes of the 255 that a file's name can have.


def to_markdown(record: Record) -> str:
    return markdown.render(*_memo(record), dateline=dateline(record))


def to_html(record: Record, excerpts: Excerpts | None = None) -> str:
    debate = for_readers(document.transcript(record.events, record.result))
    return html.render(*_memo(record), debate, dateline=dateline(record), excerpts=excerpts)


def to_docx(record: Record) -> bytes:
    from rebut.report import word  # Slow to import, as are the next two.

    return word.render(*_memo(record), dateline=dateline(record))


def to_pdf(record: Record) -> bytes:
    from rebut.report import pdf

    return pdf.render(*_memo(record), dateline=dateline(record))


def to_xlsx(record: Record) -> bytes:
    from rebut.report import workbook

    return workbook.render(record.result, dateline(record))


def to_json(record: Record) -> str:
    """Write the result's own fields as JSON, then the events and raw calls behind them."""
    rest = {"record_version": events.VERSION, **record.model_dump(mode="json", exclude={"result"})}
    return json.dumps(record.result.model_dump(mode="json") | rest, indent=2) + "\n"


def file_name(run: RunSummary, suffix: str, *, superseded: bool = False) -> str:
    """Name a download after its question and its date, as in "where-should-we-move-2026-12-03.pdf"."""
    name = re.sub(r"[\W_]+", "-", run.question.casefold()).strip("-")
    if len(name) > _LONGEST_NAME:
        name = name[: _LONGEST_NAME + 1].rsplit("-", 1)[0][:_LONGEST_NAME]
    name = f"{name or 'memo'}-{run.created_at:%Y-%m-%d}"
    if run.what_if:
        name += "-what-if"
    elif superseded:
        name += "-superseded"
    return f"{name}.{suffix}"


def _memo(record: Record) -> tuple[str, str, list[Block]]:
    return record.result.question, record.result.summary, readers_memo(record)


EXPORTS: dict[str, Callable[[Record], str | bytes]] = {
    "markdown": to_markdown,
    "md": to_markdown,
    "html": to_html,
    "docx": to_docx,
    "pdf": to_pdf,
    "xlsx": to_xlsx,
    "json": to_json,
}
