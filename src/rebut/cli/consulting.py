"""Asking the person at the terminal: to correct the framing, or to join in after the openings."""

from collections.abc import Callable

from rebut.case.entries import Replacement
from rebut.case.question import MOST_OPTIONS, distinct
from rebut.engine.pauses import Pause
from rebut.options.reopen import Interjection, Objection
from rebut.sources.editions.replacements import NONE
from rebut.text import one_line, shorten

Ask = Callable[[str], str]  # It shows a prompt and returns the line that was typed.


def consult(pause: Pause, ask: Ask) -> Interjection:
    if pause.moment != "framing":
        return _openings(pause, ask)
    replaces = [pair for proposal in pause.proposed if (pair := _replacement(proposal, ask))]
    return _framing(pause, ask).model_copy(update={"replaces": replaces})


def _replacement(proposal: Replacement, ask: Ask) -> str | None:
    why = f"A source says: “{proposal.evidence.quote}”" if proposal.evidence else "They share a name."
    question = one_line(f"Does {proposal.new} replace {proposal.old}? {shorten(why, 220)}")
    typed = ask(f"{question}\n  Type y or n, or press Enter to say later. Until then both stand: ").strip().lower()
    if typed in ("y", "yes"):
        return f"{proposal.new}={proposal.old}"
    return f"{NONE}={proposal.old}" if typed in ("n", "no") else None


def _framing(pause: Pause, ask: Ask) -> Interjection:
    question = pause.question
    options = [option.text for option in question.options]
    offer = ", a to add the other course as an option" if question.offered else ""
    typed = ask(f"Debate it so? Press Enter to go on{offer}, or type e to edit: ").strip().lower()
    if typed in ("", "y", "yes"):
        return Interjection()
    if typed == "a" and question.offered:
        return Interjection(options=[*options, question.offered])
    options = _edited("Option", options, ask)
    while not 2 <= len(distinct(options)) <= MOST_OPTIONS:
        options = _edited(f"There must be 2 to {MOST_OPTIONS} different options. Option", options, ask)
    require = _edited("Requirement", [criterion.text for criterion in question.requirements], ask)
    return Interjection(
        options=options, require=require, goals=_edited("Goal", [goal.text for goal in question.goals], ask)
    )


def _edited(noun: str, texts: list[str], ask: Ask) -> list[str]:
    typed = (ask(f"{noun}: {one_line(text)}\n  Enter keeps it, - drops it, or reword it: ").strip() for text in texts)
    kept = [new or old for old, new in zip(texts, typed, strict=True) if new != "-"]
    while added := ask(f"{noun} to add, or Enter: ").strip():
        kept.append(added)
    return kept


def _openings(pause: Pause, ask: Ask) -> Interjection:
    answer, ids = Interjection(), {claim.id for claim in pause.claims}
    while line := ask("A question for the advocates, an objection as CLAIM=REASON, or Enter to go on: ").strip():
        claim, _, reason = (part.strip() for part in line.partition("="))
        if reason and claim.upper() in ids:
            answer.objections.append(Objection(claim=claim, reason=reason))
        else:
            answer.questions.append(line)
    return answer
