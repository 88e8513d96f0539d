"""The blocks that make up a run's memo and transcript. The renderers only have to draw them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from rebut.case.claims import PERSON, Claim
from rebut.record.blocks import Block, Heading, Items, Table, Text
from rebut.record.events import Phase, StoredEvent, Turn
from rebut.record.results import Call, Estimate, Result, Sources
from rebut.remedies import Message, Remedy
from rebut.report.footnotes import before_appendix
from rebut.report.sources import REPLACED, left_out_lines, sources_section, with_short_names
from rebut.report.usage import estimate_line, health_line, models_line, usage_line

WORDS = 450  # The most before an appendix.
_DATELINE = 5  # Words.
_LISTED_BESIDE_VERDICT = 8
_LISTED_FAILURES = 20


def memo(result: Result, marks: Sequence[Block] = ()) -> list[Block]:
    """Build all that goes under the question: the format's own memo, then the sources, notices and cost.

    `marks` come first, and say that it is not the current answer.
    """
    given: list[Block] = [Heading(text="Goals and constraints given"), Text(text=result.context)]
    return [
        *_findings(result, marks),
        *(given if result.context else []),
        *sources_section(result.sources),
        *_account(result),
    ]


def brief(result: Result) -> tuple[list[Block], list[Block]]:
    """Return the memo without its appendix, if it has one, and the notices and cost that must be seen all the same."""
    findings = _findings(result)
    if (page := before_appendix(findings)) == findings:
        return memo(result), []
    rest = Text(label="Appendix", text=f"`rebut export {result.id}` adds every claim and source. Try -o memo.pdf.")
    return page, [*_account(result), rest]


def opening(result: Result) -> list[Block]:
    """Return what the format's own memo has before its first heading."""
    return with_short_names(_lead(result.memo), result.sources)


def _findings(result: Result, marks: Sequence[Block] = ()) -> list[Block]:
    blocks = list(marks)
    if result.status != "complete":
        reason = result.stop_reason or "It has not finished yet."
        blocks.append(Text(label="Needs your answer" if result.needs_answer else result.status.title(), text=reason))
    if result.what_if:
        blocks.append(
            Text(label="What-if", text="It starts from an older state of its case, and is not the current answer.")
        )
    own = with_short_names(result.memo, result.sources)
    page, lead = before_appendix(own), _lead(own)
    if page == own:  # With no appendix, it need not fit one page.
        return [*blocks, *lead, *_left_out_within(result.sources, WORDS), *own[len(lead) :]]

    heads: list[Block] = [Heading(text=result.question), Text(text=result.summary), Heading(text="Appendix")]
    left_out = _left_out_within(result.sources, WORDS - _DATELINE - word_count([*heads, *blocks, *page]))
    # What the verdict ignores follows the answer. What was only replaced can wait for the foot of the page.
    beside = [line for line in left_out if lead and line.label != REPLACED]
    foot = [line for line in left_out if line not in beside]
    return [*blocks, *lead, *beside, *page[len(lead) :], *foot, *own[len(page) :]]


def _left_out_within(sources: Sources, words: int) -> list[Text]:
    """Say what the verdict leaves out, naming as many files as this many words allow."""
    for most in range(_LISTED_BESIDE_VERDICT, -1, -1):
        lines = list(left_out_lines(sources, most))
        if word_count(lines) <= words:
            break
    return lines


def _lead(blocks: Iterable[Block]) -> list[Block]:
    return list(takewhile(lambda block: not isinstance(block, Heading), blocks))


def word_count(blocks: Iterable[Block]) -> int:
    """Count the words in some blocks, including the bars and bullets of Markdown, as a word counter would."""
    lines: list[str] = []
    for block in blocks:
        if isinstance(block, Table):
            lines += [f"| {' | '.join(row)} |" for row in (block.columns, *block.rows)] + ["|---|"]
        elif isinstance(block, Items):
            lines += [f"- {item}" for item in block.items]
        elif isinstance(block, Text | Heading):
            lines.append(f"{block.label if isinstance(block, Text) else '#'} {block.text}")
    return sum(len(line.split()) for line in lines)


def _account(result: Result) -> list[Block]:
    blocks: list[Block] = []
    failures = [Message(f"{failure.call} ({failure.model}) failed: ", failure.reason) for failure in result.failures]
    if len(failures) > _LISTED_FAILURES:
        failures[_LISTED_FAILURES:] = [
            Message(f"{len(failures) - _LISTED_FAILURES:,} more failures ", Remedy.LIST_FAILURES)
        ]
    if notes := result.notices + failures:
        blocks += [Heading(text="Notes"), Items(items=notes)]
    linked = f", linked to {result.parent}" if result.parent else ""
    return [
        *blocks,
        Heading(text="This run"),
        Text(label="Models", text=models_line(result.cast, result.usage.calls, "not called in this run")),
        Text(label="Cost", text=usage_line(result.usage)),
        Text(label="Health", text=health_line(result.health)),
        Text(
            label="Id",
            text=f"{result.id}{linked}, in case {result.case}, started {result.created_at:%Y-%m-%d %H:%M} UTC",
        ),
    ]


def transcript(events: Iterable[StoredEvent], result: Result) -> Iterator[Block]:
    for event in events:
        if isinstance(event, Phase):
            yield Heading(text=event.title)
        elif isinstance(event, Turn):
            yield Text(label=event.speaker, text="")
            yield from with_short_names(event.blocks, result.sources)


def raw_calls(calls: Iterable[Call]) -> Iterator[Block]:
    for call in calls:
        yield Heading(text=f"{call.call} on {call.model}: {call.state}")
        yield from (Text(label=message["role"], text=message["content"]) for message in call.request["messages"])
        parts = {"reasoning": call.reasoning, "reply": call.reply, "error": call.error}
        yield from (Text(label=label, text=text) for label, text in parts.items() if text)


def estimate(estimate: Estimate) -> list[Block]:
    notes: list[Block] = [Heading(text="Notes"), Items(items=estimate.notices)] if estimate.notices else []
    return [
        Text(label="Estimate", text=estimate_line(estimate)),
        Text(label="Models", text=models_line(estimate.cast, estimate.usage.calls, "not to be called")),
        Text(text="Nothing was sent to a model. The range allows for thinking, but not for retries."),
        *sources_section(estimate.sources),
        *notes,
    ]


def claim_tags(claim: Claim) -> str:
    """Say whose a claim is, what it answers and how it stands, as in "against, attacks F1, supported"."""
    tags = ["from the person who asked" if claim.author == PERSON else claim.side]
    if claim.attacks:
        tags.append(f"attacks {claim.attacks}")
    elif claim.defends:
        tags.append(f"defends {claim.defends}")
    if claim.struck:
        tags.append("struck")
    else:
        tags.append("stale" if claim.stale else claim.status)
    tags.append(claim.revision)
    if claim.caveat:
        tags.append("repeats a withdrawn figure")
    return ", ".join(filter(None, tags))
