"""Blocks as one self-contained HTML file, with no scripts and no outside requests."""

from collections.abc import Iterable

import jinja2

from rebut.record.blocks import Block
from rebut.report import plots
from rebut.report.document import claim_tags
from rebut.report.footnotes import Footnotes, cells
from rebut.text import printable

_PAGES = jinja2.Environment(
    loader=jinja2.PackageLoader("rebut.report"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_PAGES.globals.update(cells=cells, claim_tags=claim_tags, plots=plots)


def render(title: str, summary: str, blocks: Iterable[Block], transcript: Iterable[Block] = ()) -> str:
    values = {"title": title, "summary": summary, "memo": Footnotes(blocks), "transcript": Footnotes(transcript)}
    return printable(_PAGES.get_template("memo.html").render(values))


def page(template: str, **values: object) -> str:
    return printable(_PAGES.get_template(template).render(values))
