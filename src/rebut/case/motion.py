"""Reading a motion: what its two sides are, and what it is about."""

import re
from dataclasses import dataclass

from rebut.case.targets import Target, find_target, starts_with_verb, to_statement
from rebut.errors import InputError
from rebut.record.blocks import Side

_OR = re.compile(r",? (?:or|oder|vs\.?|versus) |[,，]?还是", re.IGNORECASE)
_NOT = re.compile(r"(?:not|no|nicht|should\w* \w+ not|shouldn['’]t \w+)\b\W*$", re.IGNORECASE)
_CHOICE_LEAD = re.compile(
    r"(?:(?:which|what)\b[^:,]*[:,]|[^:]+:|(?:should|shall) (?:we|i)|do we|is it (?:better|best|wiser) to"
    r"|(?:sollen|sollten) wir) ",
    re.IGNORECASE,
)
_CHOOSE = re.compile(r"(?:use|choose|pick|adopt|go with|prefer) ", re.IGNORECASE)
_YES_OR_NO = re.compile(r"(?:is|are|was|were|do|does|did|can|could|will|would|has|have|must|should)\b", re.IGNORECASE)
_OPEN = re.compile(r"(?:what|which|who|why|how|when|where)\b(?:[^,]*|.*\bor\b.*)\?$", re.IGNORECASE)


@dataclass(frozen=True)
class Motion:
    text: str
    statement: str  # What the `for` side holds, as a sentence.
    targets: tuple[Target, ...]  # What is being judged good or bad. Empty for a matter of fact.
    choice: tuple[str, str] | None = None

    def name(self, side: Side) -> str:
        return self.choice[side == "against"] if self.choice else side.capitalize()

    def case_title(self, side: Side) -> str:
        return f"The case for {self.name(side)}" if self.choice else f"The case {side}"

    def position(self, side: Side) -> str:
        """Completes "argues ..."."""
        if self.choice:
            first, second = self.choice if side == "for" else reversed(self.choice)
            return f"for {first} rather than {second}"
        if self.text.endswith(("?", "？")):
            return f"that the answer is {'yes' if side == 'for' else 'no'}"
        return f"{side} the motion"

    def neutral_queries(self) -> list[str]:
        """Searches that lean neither way."""
        angles = ("{}", "benefits of {}", "harms of {}")
        return [angle.format(target.text) for target in self.targets for angle in angles] or [self.statement]


def parse_motion(text: str) -> Motion:
    """A statement, a yes-or-no question, or "A or B?", in which A is the `for` side."""
    if choice := _choice(text):
        targets = (Target(choice[0], approved=True), Target(choice[1], approved=False))
        return Motion(text, f"{choice[0]} is a better choice than {choice[1]}.", targets, choice)
    if _OPEN.match(text):
        raise InputError('An open question has no two sides. Give a statement, a yes-or-no question or "A or B?".')
    statement = to_statement(re.sub(r",? or not\b", "", text))
    target = find_target(statement)
    return Motion(text, statement, (target,) if target else ())


def _choice(text: str) -> tuple[str, str] | None:
    body = text.rstrip("?？ ")
    lead = _CHOICE_LEAD.match(body)
    asked = body != text or re.fullmatch(r"(?:\S+ ){1,4}(?:vs\.?|versus)(?: \S+){1,4}|\S+ or \S+", text, re.IGNORECASE)
    options = _OR.split(body[lead.end() :] if lead else body)
    if not asked or len(options) < 2 or _NOT.match(options[-1]) or (not lead and _OPEN.match(text)):
        return None
    if not lead and _YES_OR_NO.match(body) and not starts_with_verb(options[-1]):
        return None  # "Does smoking or vaping cause cancer?" still wants a yes or a no.
    if len(options) > 2 or (re.search(r"\w, \w", options[0]) and len(options[0].split()) <= 4):
        raise InputError('A debate has two sides, and this question offers more. Ask "A or B?" for two at a time.')
    first, second = (option.strip() for option in options)
    if not starts_with_verb(second) and (verb := _CHOOSE.match(first)):
        first = first[verb.end() :]
    elif not lead and body.lower().startswith("should "):
        first = first[len("should ") :]
    return (first, second) if first and second else None
