"""Blocks as Markdown. Text is escaped, so that it can hold no link, image, HTML or structure of its own."""

import re
from collections.abc import Iterable, Iterator

from rebut.case.claims import Claim, Evidence
from rebut.record.blocks import Block, Claims, Heading, Items, Quotes, Table
from rebut.report import text_plots
from rebut.report.document import claim_tags
from rebut.report.footnotes import Footnotes, Note, Notes, cells, notes_of
from rebut.text import one_line

# Only what could be markup where it stands, so that quotations stay easy to find in their files.
_MARKUP = re.compile(r"[\\`*|~]|(?<![^\W_])_|_(?![^\W_])|\](?=[(\[:])|(?<=\])\(|&(?=#?\w+;)|^[#>+=-]|(?<= )#+$")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")


def render(title: str, summary: str, blocks: Iterable[Block], *, dateline: str = "") -> str:
    dated = [f"*{escape(dateline)}*"] if dateline else []
    answer = [f"**{escape(summary)}**"] if summary else []
    notes = Footnotes(blocks)
    drawn = (paragraph for part in notes.parts for paragraph in _draw(part, notes))
    return "\n\n".join([f"# {escape(title)}", *dated, *answer, *drawn]) + "\n"


def escape(text: str) -> str:
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", one_line(text))).replace("<", "&lt;")


def _draw(block: Block | Notes, notes: Footnotes) -> Iterator[str]:
    if isinstance(block, Heading):
        yield f"## {escape(block.text)}"
    elif isinstance(block, Notes):
        yield "\n".join(f"{number}. {_note(note)}" for number, note in enumerate(block.notes, 1))
    elif isinstance(block, Claims):
        yield from (part for claim in block.claims for part in _claim(claim))
    elif isinstance(block, Quotes):
        yield from (f"*{escape(block.label)}*", *map(_quotation, block.evidence))
    elif isinstance(block, Items):
        yield "\n".join(f"- {escape(item)}" for item in block.items)
    elif isinstance(block, Table):
        if plot := text_plots.draw(block):
            # No line of a plot can close the fence, since a model's name always follows a number.
            yield "\n".join(["```text", *plot, "```"])
        marked = ([escape(text) + notes.mark(cited) for text, cited in row] for row in cells(block))
        head, *rows = (f"| {' | '.join(row)} |" for row in (map(escape, block.columns), *marked))
        yield "\n".join([head, "|---" * len(block.columns) + "|", *rows])
    else:
        label = f"**{escape(block.label)}:** " if block.label else ""
        paragraphs = "\n\n".join(escape(paragraph) for paragraph in re.split(r"\n\s*\n", block.text))
        yield (label + paragraphs).strip() + notes.mark(notes_of(block))


def _note(note: Note) -> str:
    if isinstance(note, Evidence):
        return f"“{escape(note.quote)}” — {_place(note)}"
    inputs = [": ".join([escape(given.text), *map(_note, given.evidence)]) for given in note.inputs]
    return "\n     - ".join([f"Working: {escape(note.text)}", *inputs])


def _claim(claim: Claim) -> Iterator[str]:
    head = f"**{escape(claim.id)}.** {escape(claim.text)} *({escape(claim_tags(claim))})*"
    clerk = f"**Clerk:** {escape(claim.note)}" if claim.failed else ""
    argument = f"Argument: {escape(claim.reasoning)}" if claim.reasoning else ""
    working = f"Working: {escape(claim.calculation.working)}" if claim.calculation else ""
    yield "  \n".join(filter(None, [head, working, argument, clerk]))
    yield from map(_quotation, claim.evidence)


def _quotation(evidence: Evidence) -> str:
    return f"> “{escape(evidence.quote)}”\n>\n> — {_place(evidence)}"


def _place(evidence: Evidence) -> str:
    return f"{escape(evidence.path or evidence.source)}, {escape(evidence.location)}"
