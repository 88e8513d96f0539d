"""The blocks that make up a run's memo and transcript. The renderers only have to draw them."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from rebut.case.claims import PERSON, Claim, Evidence
from rebut.case.sources import file_name, is_statement, short_names
from rebut.record.blocks import Block, Heading, Items, Table, Text
from rebut.record.events import Phase, StoredEvent, Turn
from rebut.record.results import Call, Estimate, FileRead, Result, Sources, Usage
from rebut.remedies import Message, Remedy, change_text
from rebut.report.footnotes import before_appendix, with_quotations
from rebut.report.sharing.private import UNCITED
from rebut.text import counted, listed, shorten

WORDS = 450  # The most before an appendix.
_DATELINE = 5  # Words.
_REPLACED = "Replaced"
_LISTED_FILES = 40
_LISTED_BESIDE_VERDICT = 8
_LISTED_UNSEEN = 500
_LISTED_FAILURES = 20


def memo(result: Result, marks: Sequence[Block] = ()) -> list[Block]:
    """Build all that goes under the question: the format's own memo, then the sources, notices and cost.

    `marks` come first, and say that it is not the current answer.
    """
    given: list[Block] = [Heading(text="Goals and constraints given"), Text(text=result.context)]
    return [*_findings(result, marks), *(given if result.context else []), *_sources(result.sources), *_account(result)]


def brief(result: Result) -> tuple[list[Block], list[Block]]:
    """Return the memo without its appendix, if it has one, and the notices and cost that must be seen all the same."""
    findings = _findings(result)
    if (page := before_appendix(findings)) == findings:
        return memo(result), []
    rest = Text(label="Appendix", text=f"`rebut export {result.id}` adds every claim and source. Try -o memo.pdf.")
    return page, [*_account(result), rest]


def opening(result: Result) -> list[Block]:
    """Return what the format's own memo has before its first heading."""
    return _shortened(_lead(result.memo), result.sources)


def _findings(result: Result, marks: Sequence[Block] = ()) -> list[Block]:
    blocks = list(marks)
    if result.status != "complete":
        reason = result.stop_reason or "It has not finished yet."
        blocks.append(Text(label="Needs your answer" if result.needs_answer else result.status.title(), text=reason))
    if result.what_if:
        blocks.append(
            Text(label="What-if", text="It starts from an older state of its case, and is not the current answer.")
        )
    own = _shortened(result.memo, result.sources)
    heads: list[Block] = [Heading(text=result.question), Text(text=result.summary), Heading(text="Appendix")]
    page = before_appendix(own)
    room = WORDS - _DATELINE - word_count([*heads, *blocks, *page]) if page != own else WORDS
    choices = [list(_left_out(result.sources, most)) for most in range(_LISTED_BESIDE_VERDICT, -1, -1)]
    left_out = next((choice for choice in choices if word_count(choice) <= room), choices[-1])
    # What the verdict ignores follows the answer. What was only replaced can wait for the foot of a first page.
    lead = _lead(own)
    if page == own:
        return [*blocks, *lead, *left_out, *own[len(lead) :]]
    beside = [line for line in left_out if lead and line.label != _REPLACED]
    foot = [line for line in left_out if line not in beside]
    return [*blocks, *lead, *beside, *page[len(lead) :], *foot, *own[len(page) :]]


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
        Text(label="Models", text=_models(result.cast, result.usage.calls, "not called in this run")),
        Text(label="Cost", text=usage_line(result.usage)),
        Text(label="Health", text=_health(result)),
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
            yield from _shortened(event.blocks, result.sources)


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
        Text(label="Models", text=_models(estimate.cast, estimate.usage.calls, "not to be called")),
        Text(text="Nothing was sent to a model. The range allows for thinking, but not for retries."),
        *_sources(estimate.sources),
        *notes,
    ]


def claim_tags(claim: Claim) -> str:
    relation = f"attacks {claim.attacks}" if claim.attacks else f"defends {claim.defends}" if claim.defends else None
    whose = "from the person who asked" if claim.author == PERSON else claim.side
    mark = "struck" if claim.struck else "stale" if claim.stale else claim.status
    caution = "repeats a withdrawn figure" if claim.caveat else None
    return ", ".join(filter(None, [whose, relation, mark, claim.revision, caution]))


def _health(result: Result) -> str:
    health = result.health
    lost = f", {health.lost} lost in an interruption" if health.lost else ""
    return f"{counted(health.valid, 'valid call')}, {health.retried} retried, {health.failed} failed{lost}"


def _dollars(amount: float) -> str:
    return f"${amount:,.2f}" if amount >= 0.1 or not amount else f"${amount:.4f}"


def estimate_line(estimate: Estimate) -> str:
    usage = estimate.usage
    if estimate.low_usd == estimate.high_usd:
        return usage_line(usage)
    money = f"{_dollars(estimate.low_usd)} to {_dollars(estimate.high_usd)}"
    if unpriced := ", ".join(usage.unpriced_models):
        money += f", with {unpriced} unpriced"
    return f"{money}; {_work(usage)}"


def usage_line(usage: Usage) -> str:
    amount = usage.priced_cost_usd
    money = _dollars(amount)
    if usage.unpriced_models:
        unpriced = f"unpriced ({', '.join(usage.unpriced_models)})"
        money = f"{money} plus {unpriced}" if amount else unpriced
    if possible := usage.possible_cost_usd:
        money += f", perhaps up to {_dollars(amount + possible)} in all"
    return f"{money}; {_work(usage)}"


def _work(usage: Usage) -> str:
    searches = f"{counted(usage.searches, 'web search', 'web searches')}; " if usage.searches else ""
    return f"{searches}{counted(usage.calls, 'call')}, {usage.input_tokens:,} tokens in and {usage.output_tokens:,} out"


def _models(cast: dict[str, str], calls: int, idle: str) -> str:
    """Name the cast, unless it is only the embedded language model that a keyless run never calls."""
    if calls or not cast:
        return _cast(cast)
    if all(model.startswith("local:") for model in cast.values()):
        return "No model writes any text in this run."
    return f"{_cast(cast)}, {idle}"


def _cast(cast: dict[str, str]) -> str:
    roles = {model: [role for role in cast if cast[role] == model] for model in cast.values()}
    return "; ".join(f"{model} ({', '.join(names)})" for model, names in roles.items())


def _left_out(sources: Sources, most: int) -> Iterator[Text]:
    """List what the verdict does not take into account. Hidden files and lock files appear only with the sources."""
    folder = _shared_folder(sources)
    skipped = [file.source for file in sources.skipped if not file.is_clutter]
    unseen = [name for name in sources.unseen if all(name != replacement.old for replacement in sources.replaced)]
    groups = {"Not read": skipped, "Shown to no model": unseen, _REPLACED: _replaced(sources)}
    for label, names in groups.items():
        if names:
            named = _listed([name.removeprefix(folder) for name in names], most)
            yield Text(label=label, text=named if most else f"{counted(len(names), 'file')}, named under Sources")
    if in_part := _seen_in_part(sources, most):
        yield Text(label="Seen in part", text=in_part)
    if sources.proposed:
        short = short_names({file.source: file.path for file in sources.read})
        asked = [
            f"Does {short.get(pair.new, pair.new)} replace {short.get(pair.old, pair.old)}?"
            for pair in sources.proposed
        ]
        text = _listed(asked, most) if most else f"{counted(len(asked), 'replacement')} to confirm, under Notes"
        yield Text(label="Both stand until you say", text=text)
    if sources.unnamed:
        for label, count in {"Not read": sources.unnamed.skipped, "Shown to no model": sources.unnamed.unseen}.items():
            if count:
                yield Text(label=label, text=counted(count, "file"))


def _replaced(sources: Sources) -> list[str]:
    """List the replacements. An export does not name a file that nothing cites."""
    folder = _shared_folder(sources)

    def name(source: str, if_uncited: str) -> str:
        return if_uncited if source.startswith(UNCITED) else source.removeprefix(folder)

    return [f"{name(pair.old, 'an earlier file')} (by {name(pair.new, 'a later file')})" for pair in sources.replaced]


def _seen_in_part(sources: Sources, most: int) -> str:
    """Say how much models saw of each file that they saw only part of. It names `most` files at most."""
    replaced, folder = {replacement.old for replacement in sources.replaced}, _shared_folder(sources)
    shares = {name: share for name, share in sources.coverage.items() if 0 < share < 1 and name not in replaced}
    if not shares:
        return ""
    parts = [f"{_percent(share)} of {name.removeprefix(folder)}" for name, share in list(shares.items())[:most]]
    if rest := list(shares.values())[most:]:
        amount = " to ".join(dict.fromkeys([_percent(min(rest)), _percent(max(rest))]))
        parts.append(f"{amount} of {counted(len(rest), 'other file' if most else 'file')}")
    return f"the models saw {listed(parts)}"


def _percent(share: float) -> str:
    return "under 1%" if share < 0.01 else f"{min(share, 0.99):.0%}"


def _listed(names: list[str], most: int) -> str:
    return ", ".join(names[:most]) + (f", and {len(names) - most:,} more" if len(names) > most else "")


def _sources(sources: Sources) -> Iterator[Block]:
    uncited = sources.unnamed.read if sources.unnamed else 0
    if not (sources.read or uncited):
        return
    folder = _shared_folder(sources)
    names = [file.source.removeprefix(folder) + _particulars(file) for file in sources.read]
    yield Heading(text="Sources")
    if names:
        label = f"{'Cited' if sources.unnamed else 'Read'} {counted(len(names), 'source')}"
        label += f" in {folder}" if folder else ""
        yield Text(label=label, text=f"the first {_LISTED_FILES} are" if len(names) > _LISTED_FILES else "")
        yield Items(items=names[:_LISTED_FILES])
    if uncited:
        yield Text(label="Read, but not cited", text=counted(uncited, "file"))
    if replaced := _replaced(sources):
        yield Text(label=_REPLACED, text=_listed(replaced, _LISTED_UNSEEN))
    if in_part := _seen_in_part(sources, _LISTED_FILES):
        yield Text(label="Seen in part", text=in_part)
    if sources.unseen:
        unseen = [name.removeprefix(folder) for name in sources.unseen]
        yield Text(label="Shown to no model", text=_listed(unseen, _LISTED_UNSEEN))
    if sources.skipped:
        yield Items(items=[f"Skipped {file.source.removeprefix(folder)}: {file.reason}." for file in sources.skipped])


def _particulars(file: FileRead) -> str:
    told = [
        file.title and f"“{shorten(file.title, 80)}”",
        file.date,
        f"{file.documents:,} documents" if file.documents > 1 else "",
    ]
    return f" ({', '.join(filter(None, told))})" if any(told) else ""


def _shared_folder(sources: Sources) -> str:
    if sources.unnamed:  # An export's paths are already those within the folder.
        return ""
    # A web page is in no folder, and nor is a statement or a file that was uploaded alone.
    in_folders = [file.source for file in sources.read if file_name(file.source) != file.source]
    folder = re.sub(r"[^/\\]*$", "", os.path.commonprefix(in_folders))  # noqa: RUF071  Cut back to a folder.
    return "" if folder == "/" else folder


def _footnote_names(sources: Sources) -> dict[str, str]:
    """Name a web page by its title with its address, and a file by enough of its path."""
    names = short_names({file.source: file.path for file in sources.read})
    for file in sources.read:
        if file.title and file.source.startswith(("http://", "https://")):
            names[file.source] = f"{shorten(file.title, 80)} ({file.source})"
        elif is_statement(file.source):
            names[file.source] = file.source.removesuffix(".txt")
    return names


def _shortened(blocks: list[Block], sources: Sources) -> list[Block]:
    """Leave out the folder that the Sources section names. A quotation's `path` becomes what a reader calls it."""
    folder, names = _shared_folder(sources), _footnote_names(sources)

    def short(text: str) -> str:
        return change_text(text, lambda part: part.replace(f" {folder}", " "))

    def renamed(quoted: Evidence, _: str) -> Evidence:
        source = quoted.source.removeprefix(folder)
        return quoted.model_copy(update={"source": source, "path": names.get(quoted.source, source)})

    blocks = [with_quotations(block, renamed) for block in blocks]
    for block in blocks:
        if isinstance(block, Text):
            block.label, block.text = short(block.label), short(block.text)
        elif isinstance(block, Items):
            block.items = list(map(short, block.items))
        elif isinstance(block, Table):
            block.rows = [[short(cell).removeprefix(folder) for cell in row] for row in block.rows]
    return blocks
