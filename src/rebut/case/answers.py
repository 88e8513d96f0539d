"""Reading the right answer to a question, as people write it."""

import re
from collections.abc import Mapping, Sequence
from typing import Literal

from rebut.case.claims import SIDES
from rebut.case.question import Option
from rebut.errors import InputError
from rebut.text import one_line, shorten, words

Verdict = Literal["for", "against", "chosen", "none_fits", "too_close", "insufficient_evidence"]

_SPELLINGS: dict[Verdict, tuple[str, ...]] = {
    "for": ("for", "yes", "y", "true", "1", "supported", "supports", "support"),
    "against": ("against", "no", "n", "false", "0", "refuted", "refutes", "contradict", "contradicted"),
    "too_close": ("too close", "disputed"),
    "insufficient_evidence": ("insufficient evidence", "unknown", "not enough info", "nei"),
    "none_fits": ("none", "none fits", "none of them", "none of these"),
}


def read_answer(
    answer: str, options: Sequence[Option], labelled: Mapping[str, str], *, by_wording: bool, place: str = ""
) -> str:
    """Read an answer as an option's id or a verdict.

    `labelled` maps letters or numbers to the options' texts; by default the letters are in order. A number needs such
    a label, since some files count from 0. `by_wording` says that the question's own words gave its sides.
    """
    labelled = labelled or dict(zip("abcdef", (option.text for option in options), strict=False))
    said = " ".join(words(answer))
    spellings = (_exact, words) if said else (_exact,)
    for wanted in (answer, labelled.get(re.sub(r"^(?:option|choice) ", "", said), "")):
        for spelt in spellings:
            named = [option.id for option in options if spelt(option.text) == spelt(wanted)]
            if wanted and len(named) == 1:
                return named[0]
    verdict = next((candidate for candidate, ways in _SPELLINGS.items() if said in ways), None)
    if verdict in SIDES and not (by_wording or (said == verdict and len(options) == 2)):
        verdict = None
    if verdict == "none_fits" and len(options) <= 2:
        verdict = None
    if verdict and not answer.lstrip().startswith("-"):
        return verdict

    if options:
        listed = shorten("; ".join(option.text for option in options), 120)
        expected = f"is none of the options ({listed}); give one's text or letter"
    elif by_wording:
        expected = "is not yes, no or unknown; if it is an option, give the options too"
    else:
        expected = "needs a column of options, since the question is an open one"
    where = f" on {place}" if place else ""
    raise InputError(f"The answer '{shorten(answer, 40)}'{where} {expected}.")


def _exact(text: str) -> str:
    return one_line(text).casefold().rstrip(".")
