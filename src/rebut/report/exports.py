"""A run as a file."""

import json
from collections.abc import Callable

from rebut.record import events
from rebut.record.results import Record
from rebut.report import document, html, markdown


def to_markdown(record: Record) -> str:
    return markdown.render(record.result.question, record.result.summary, document.memo(record.result))


def to_html(record: Record) -> str:
    result = record.result
    debate = document.transcript(record.events, result)
    return html.render(result.question, result.summary, document.memo(result), debate)


def to_docx(record: Record) -> bytes:
    from rebut.report import word  # Slow to import, as is the next.

    return word.render(record.result.question, record.result.summary, document.memo(record.result))


def to_pdf(record: Record) -> bytes:
    from rebut.report import pdf

    return pdf.render(record.result.question, record.result.summary, document.memo(record.result))


def to_xlsx(record: Record) -> bytes:
    from rebut.report import workbook

    return workbook.render(record.result)


def to_json(record: Record) -> str:
    """Write the result's own fields as JSON, then the events and raw calls behind them."""
    rest = {"record_version": events.VERSION, **record.model_dump(mode="json", exclude={"result"})}
    return json.dumps(record.result.model_dump(mode="json") | rest, indent=2) + "\n"


EXPORTS: dict[str, Callable[[Record], str | bytes]] = {
    "markdown": to_markdown,
    "md": to_markdown,
    "html": to_html,
    "docx": to_docx,
    "pdf": to_pdf,
    "xlsx": to_xlsx,
    "json": to_json,
}
