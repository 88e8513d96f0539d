"""Finding, by English grammar alone, the thing that a motion calls good or bad.

An entailment model cannot tell whether a fact favours "we should ban X", but it can tell whether the fact makes X
sound good or harmful. So the embedded path needs X, and whether the motion approves of it.
"""

import re
from dataclasses import dataclass


def _any(words: str) -> str:
    return "(?:" + "|".join(word.replace("_", " ") for word in words.split()) + ")"


# Verbs by stem, so that they also match their participles.
_DOES_AWAY_WITH = _any(
    "abandon abolish abstain_from avoid ban block boycott cancel cap censor clos combat condemn criminali[sz] curb "
    "cut decreas defund demolish disband discourag dismantl divest_from drop eliminat end fight forbid get_rid_of "
    "give_up halt leav limit lower move_away_from oppos outlaw penali[sz] phas(?:e|ed)_out prevent prohibit punish "
    "quit reduc refus regret regulat reject remov repeal restrict revok sanction scrap sell shut_down stop suspend tax "
    "withdraw_from"
)
_FURTHERS = _any(
    "accept adopt allow approv back boost build built buy choos continu creat decriminali[sz] deploy deregulat develop "
    "embrac enact encourag enforc establish expand exploit extend favou?r fund grant have hir implement impos increas "
    "install institut introduc invest_in join keep launch legali[sz] maintain mandat migrate_to move_to offer open "
    "pass permit prefer preserv promot protect provid pursu rais reintroduc renew requir restor retain strengthen "
    "subsidi[sz] support switch_to unleash us"
)
_ENDING = r"(?:e|[a-z]?ed|den)?\b"
_GOOD = _any(
    r"acceptable advantageous benefi\w+ best better cheaper desirable effective essential ethical fair good helps? "
    r"helpful improves? just justified legal legitimate mandatory compulsory moral necessary positive right safer? "
    r"succe\w+ superior useful valuable wise worth\w*"
)
_BAD = _any(
    r"bad damag\w+ danger\w* destr\w+ detrimental evil fail\w* harm\w* hurts? illegal immoral ineffective inferior "
    r"mistake negative obsolete outdated threat\w* unacceptable undermines? unethical unfair unjust\w* unnecessary "
    r"unsafe waste\w* worse wrong"
)
_VERB = re.compile(rf"(?:(?P<against>{_DOES_AWAY_WITH})|{_FURTHERS}){_ENDING} ?", re.IGNORECASE)
_OTHER_VERB = re.compile(
    r"(?:be|stay|go|wait|rent|lease|make|take|do|pay|work|spend|start|remain|should)\b", re.IGNORECASE
)
_POLICY = re.compile(
    r"(?:(?P<subject>.+?) (?:should|must|ought to|needs? to)(?P<not> not|n['’]t| never)?"
    rf"|it is (?:\w+ )??(?:{_GOOD}|time|(?P<wrong>{_BAD}))(?: for .+?)? to)"
    r"(?: (?:now|also|always|further|(?!apply|supply|rely)\w{3,}ly))? (?P<action>.+)",
    re.IGNORECASE,
)
_JUDGEMENT = re.compile(
    r"(?P<subject>.+?) (?=(?:is|are|was|were|has|have|do|does|did|will|would|causes?|brings?|poses?|harms?|hurts?"
    r"|helps?|benefits?|improves?|damages?|undermines?|threatens?)(?:n['’]t)?\b)"
    rf"(?P<between>(?:\S+ ){{0,4}}?)(?:(?P<bad>{_BAD})|{_GOOD})\b",
    re.IGNORECASE,
)
_PURPOSE = re.compile(r",| (?:in order to|so that|because|even if|rather than|instead of) .*", re.IGNORECASE)
_DETAIL = re.compile(r"(\S+ \S+.*?) (?:for|in|on|by|at|within|from|during) .*", re.IGNORECASE)


@dataclass(frozen=True)
class Target:
    text: str
    approved: bool


def starts_with_verb(phrase: str) -> bool:
    return bool(_VERB.match(phrase) or _OTHER_VERB.match(phrase))


def to_statement(motion: str) -> str:
    """A debating society's wording, or a yes-or-no question, as a plain sentence."""
    text = re.sub(
        r"(?i)^(?:this house|we) (?:believes?|thinks?)(?: that)? |^resolved: (?:that )?", "", motion.rstrip(".?!。？ ")
    )
    text = re.sub(r"(?i)^this house (?:would|should)\b", "We should", text)
    text = re.sub(r"(?i)^this house (support|oppose|regret|prefer|welcome|reject)s\b", r"We should \1", text)
    first, *rest = text.split()
    if len(rest) > 1 and first.lower() in ("should", "must", "shall"):
        verb = next((n for n in range(1, len(rest)) if rest[n] == "not" or starts_with_verb(" ".join(rest[n:]))), None)
        at = 1 if rest[0].lower() in ("we", "i", "you", "they") else verb or min(2, len(rest) - 1)
        text = " ".join([*rest[:at], "should", *rest[at:]])
    elif len(rest) > 1 and first.lower() in ("is", "are", "was", "were"):
        starts = (n for n in range(1, len(rest)) if re.fullmatch(rf"an?|the|more|less|too|{_GOOD}|{_BAD}", rest[n]))
        at = 1 if rest[0].lower() in ("it", "there") else next(starts, len(rest) - 1)
        text = " ".join([*rest[:at], first.lower(), *rest[at:]])
    elif (
        rest and motion.endswith("?") and first.lower() in ("do", "does", "did", "can", "will", "would", "has", "have")
    ):
        text = " ".join(rest)
    return f"{text[0].upper()}{text[1:]}."


def find_target(statement: str) -> Target | None:
    """None if the statement asserts a fact, rather than a policy or a value."""
    text = statement.rstrip(".")
    if policy := _POLICY.fullmatch(text):
        target = _of_policy(policy["subject"] or "", policy["action"])
        return Target(target.text, target.approved != bool(policy["not"] or policy["wrong"]))
    if judgement := _JUDGEMENT.match(text):
        negated = bool(re.search(r"\b(?:not|no|never)\b|n['’]t", judgement["between"]))
        return Target(_head(judgement["subject"]), approved=bool(judgement["bad"]) == negated)
    return None


def _of_policy(subject: str, action: str) -> Target:
    if passive := re.fullmatch(r"(?i)be (?:made |\w{3,}ly )?(.+)", action):
        verb = _VERB.match(passive[1])
        if verb or re.match(rf"(?:{_GOOD}|{_BAD})\b", passive[1]):
            return Target(_head(subject), approved=not (verb["against"] if verb else re.match(_BAD, passive[1])))
    if (verb := _VERB.match(action)) and (thing := action[verb.end() :]):
        # "End the ban on X" approves of X.
        if lifted := re.match(r"(?i)(?:the |an? |its |our |all )?(?:ban|restrictions?|limits) on (.+)", thing):
            return Target(_head(lifted[1]), approved=bool(verb["against"]))
        return Target(_head(re.sub(r"(?i)^(?:the use of|more) ", "", thing)), approved=not verb["against"])
    word, _, rest = _PURPOSE.split(action)[0].partition(" ")
    gerund = re.sub(r"(?<=..[^e])e$", "", word) + "ing"
    return Target(f"{gerund} {rest}".strip(), approved=True)


def _head(phrase: str) -> str:
    """A noun phrase without its purpose and trailing detail, which evidence seldom repeats."""
    phrase = _PURPOSE.split(phrase)[0] or phrase
    return detail[1] if (detail := _DETAIL.fullmatch(phrase)) else phrase
