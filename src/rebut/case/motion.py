"""Reading a motion's two sides from its wording alone, where no capable model frames it."""

import re

from rebut.case.question import Question, choice_among, yes_or_no
from rebut.errors import InputError

# In "10% or more", "or" bounds a figure and offers no choice.
_OR = re.compile(
    r",? (?:or(?! (?:more|less|fewer|so|over|under|above|below|higher|lower|earlier|later|longer|better|worse)\b)"
    r"|oder(?! (?:mehr|weniger)\b)|vs\.?|versus) |[,，]?还是",
    re.IGNORECASE,
)
_NOT = re.compile(r"(?:not|no|nicht|should\w* \w+ not|shouldn['’]t \w+)\b\W*$", re.IGNORECASE)
_CHOICE_LEAD = re.compile(
    r"(?:(?:which|what)\b[^:,]*[:,]|[^:]+:|(?:should|shall) (?:we|i)|do we|is it (?:better|best|wiser) to"
    r"|(?:sollen|sollten) wir) ",
    re.IGNORECASE,
)
_CHOOSE = re.compile(r"(?:use|choose|pick|adopt|go with|prefer) ", re.IGNORECASE)
_YES_OR_NO = re.compile(r"(?:is|are|was|were|do|does|did|can|could|will|would|has|have|must|should)\b", re.IGNORECASE)
_OUGHT = re.compile(r"\b(?:should|shall|ought to|soll(?:t?en|te)?)(?:n['’]t)?\b|^we (?:must|need to)\b", re.IGNORECASE)
_OPEN = re.compile(r"(?:what|which|who|why|how|when|where)\b(?:[^,]*|.*\bor\b.*)\?$", re.IGNORECASE)


def parse_motion(text: str) -> Question:
    """Parse a statement, a yes-or-no question, or "A or B?", in which A is the `for` side."""
    if choice := _choice(text):
        return choice_among(text, choice)
    if _OPEN.match(text):
        raise InputError('An open question has no two sides. Give a statement, a yes-or-no question or "A or B?".')
    statement = _statement(re.sub(r",? or not\b", "", text))
    return yes_or_no(text, statement, "choice" if _OUGHT.search(statement) else "fact")


def _statement(motion: str) -> str:
    """Reword a debating society's motion, or "Should we ...?", as a plain sentence.

    Other questions keep their order.
    """
    text = motion.rstrip(".?!。？ ")
    text = re.sub(r"(?i)^(?:this house|we) (?:believes?|thinks?)(?: that)? |^resolved: (?:that )?", "", text)
    text = re.sub(r"(?i)^this house (?:would|should)\b|^(?:should|shall) we\b", "We should", text)
    text = re.sub(r"(?i)^this house (\w+[^s])s\b", r"We should \1", text)
    if motion.endswith("?"):
        text = re.sub(r"(?i)^(?:do|does|did) (?=\S)", "", text)
    return f"{text[:1].upper()}{text[1:]}{'?' if motion.endswith('?') and _YES_OR_NO.match(text) else '.'}"


def is_open(text: str) -> bool:
    return bool(_OPEN.match(text))


def offers_more_than_two(text: str) -> bool:
    try:
        _choice(text)
    except InputError:
        return True
    return False


def _choice(text: str) -> tuple[str, str] | None:
    body = text.rstrip("?？ ")
    lead = _CHOICE_LEAD.match(body)
    asked = body != text or re.fullmatch(r"(?:\S+ ){1,4}(?:vs\.?|versus)(?: \S+){1,4}|\S+ or \S+", text, re.IGNORECASE)
    options = _OR.split(body[lead.end() :] if lead else body)
    if not asked or len(options) < 2 or _NOT.match(options[-1]) or (not lead and _OPEN.match(text)):
        return None
    if not lead and _YES_OR_NO.match(body) and not (_OUGHT.match(body) and len(options[0].split()) > 3):
        return None  # "Does smoking or vaping cause cancer?" still wants a yes or a no.
    if len(options) > 2 or (re.search(r"\w, \w", options[0]) and len(options[0].split()) <= 4):
        raise InputError('A debate has two sides, and this question offers more. Ask "A or B?" for two at a time.')
    first, second = (option.strip() for option in options)
    if (verb := _CHOOSE.match(first)) and len(second.split()) < len(first.split()):
        first = first[verb.end() :]
    elif not lead and body.lower().startswith("should "):
        first = first[len("should ") :]
    return (first, second) if first and second else None
