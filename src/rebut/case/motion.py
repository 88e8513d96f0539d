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
# An "or" after one of these joins parts of a condition or a description, and offers no choice.
_CLAUSE = re.compile(
    r"\b(?:if|unless|when(?:ever)?|while|until|once|before|after|because|since|(?:al)?though|in case|as long as|given"
    r"|provided|despite|without|whether|either|where|which|who(?:se|m)?|that|wenn|falls|weil|ob|dass) ",
    re.IGNORECASE,
)
_NOT = re.compile(r"(?:not|no|nicht|should\w* \w+ not|shouldn['’]t \w+)\b\W*$", re.IGNORECASE)
_CHOICE_LEAD = re.compile(
    r"(?:(?:which|what)\b[^:,]*[:,]|[^:]+:|(?:should|shall) (?:we|i)|do we|is it (?:better|best|wiser) to"
    r"|(?:sollen|sollten) wir) ",
    re.IGNORECASE,
)
_ASKED_AGAIN = re.compile(r"(?:should|shall|do) (?:we|i) ", re.IGNORECASE)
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
    return yes_or_no(text, statement, "choice" if asks_what_to_do(statement) else "fact")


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


def asks_what_to_do(text: str) -> bool:
    return bool(_OUGHT.search(text))


def is_open(text: str) -> bool:
    return bool(_OPEN.match(text))


def offers_more_than_two(text: str) -> bool:
    try:
        _choice(text)
    except InputError:
        return True
    return False


def _choice(text: str) -> tuple[str, str] | None:
    whole = text.rstrip("?？ ")
    body = _main_clause(whole)
    lead = _CHOICE_LEAD.match(body)
    asked = whole != text or re.fullmatch(r"(?:\S+ ){1,4}(?:vs\.?|versus)(?: \S+){1,4}|\S+ or \S+", text, re.IGNORECASE)
    options = _alternatives(body[lead.end() :] if lead else body)
    if not asked or len(options) < 2 or _NOT.match(options[-1]) or (not lead and _OPEN.match(text)):
        return None
    if not lead and _YES_OR_NO.match(body) and not _asks_which(body, options):
        return None  # "Does smoking or vaping cause cancer?" still wants a yes or a no.
    if len(options) > 2 or (re.search(r"\w, \w", options[0]) and len(options[0].split()) <= 4):
        raise InputError('A debate has two sides, and this question offers more. Ask "A or B?" for two at a time.')
    first, second = (option.strip() for option in options)
    if again := _ASKED_AGAIN.match(second):
        second = second[again.end() :]
    if (verb := _CHOOSE.match(first)) and len(second.split()) < len(first.split()):
        first = first[verb.end() :]
    elif not lead and body.lower().startswith("should "):
        first = first[len("should ") :]
    return (first, second) if first and second else None


def _main_clause(question: str) -> str:
    """Drop what comes before the question itself, as in "If rents rise, should we move or stay"."""
    for comma in re.finditer(r"[,.] ", question):
        before, rest = question[: comma.start()], question[comma.end() :]
        if (_YES_OR_NO.match(rest) or _CHOICE_LEAD.match(rest)) and not _YES_OR_NO.match(before):
            return rest
    return question


def _alternatives(text: str) -> list[str]:
    """Split a text at each "or" of its main clause. A comma before it, or asking again, ends any other clause."""
    found, start = [], 0
    for match in _OR.finditer(text):
        before, after = text[start : match.start()], text[match.end() :]
        clause = _CLAUSE.search(before)
        is_set_off = match[0].startswith(",") and "," not in before
        # In "before or after" and "that one or this one", the word opens an option and not a clause.
        if not (clause and clause.start()) or is_set_off or _ASKED_AGAIN.match(after):
            found.append(before)
            start = match.end()
    return [*found, text[start:]]


def _asks_which(body: str, options: list[str]) -> bool:
    """Tell "Should the firm buy or rent?" from "Should the rent or the rates be cut?", whose "or" is in its subject."""
    has_verb_later = "be" in options[-1].split()[1:] and "be" not in options[0].split()
    return bool(_OUGHT.match(body)) and len(options[0].split()) > 3 and not has_verb_later
