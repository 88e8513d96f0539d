"""What can be said about a run before it starts: warnings, and the calls that it will take."""

from rebut.clerk.clerk import SURVEY_PASSAGES
from rebut.clerk.folder import OPENED, shared_tokens
from rebut.clerk.framing import expected_framing, review_question
from rebut.engine.format import Expected
from rebut.engine.spec import Spec
from rebut.formats.decide import capable, judge, small
from rebut.formats.decide.types import ADVOCATES, DecideOptions
from rebut.sources.passages import PASSAGE_TOKENS

_CRITERIA = 4  # If the user names none.
_POINT = 90  # Tokens, as a model writes one.
_CLAIM = 130  # As it is read, with its evidence.


def review(spec: Spec, options: DecideOptions) -> list[str]:
    if not spec.sequel:
        review_question(spec, options, "judge")
    warnings = []
    if spec.clerk == "nli" and "clerk" in spec.cast and all(spec.card(each).small for each in spec.speaking_roles()):
        warnings.append("With small models the advocates only quote the sources, and no language model is called.")
    elif len({spec.cast[role] for role in spec.speaking_roles()}) == 1:
        roles = "All roles" if spec.clerk == "model" else "The advocates and the judge"
        warnings.append(f"{roles} share one model, so they share its blind spots. Use --role to vary the cast.")
    if options.rounds > 1:
        warnings.append("With more than one round of cross-examination, debates tend to repeat themselves.")
    return warnings


def estimate(spec: Spec, options: DecideOptions, source_tokens: int) -> list[Expected]:
    """Where the user names no options, it supposes two."""
    sourced, rounds, sides = bool(source_tokens), options.rounds, max(2, len(options.options))
    capable_roles = [role for role in (*ADVOCATES, "judge") if not spec.card(role).small]
    shared, whole = shared_tokens(spec, capable_roles, options.reading, source_tokens)
    searches = 0 if whole else 1 + rounds
    claims = sides * (options.claims + capable.ATTACKS * rounds + 1)

    def found(passages: int) -> int:
        return 0 if whole else min(source_tokens, passages * PASSAGE_TOKENS + OPENED // 2)

    expected, sorts = expected_framing(spec, "judge", shared), int(sides == 2)
    if len(capable_roles) < 3:
        sorts += sides * (1 + len(options.require))
    for role in (ADVOCATES[n % len(ADVOCATES)] for n in range(sides)):
        if role in capable_roles:
            history = 1_700 + found(capable.OPENING_PASSAGES) + claims * _CLAIM // 2
            expected.append(
                Expected(role, 2 + rounds, history, _POINT * (options.claims + 2 * rounds) * 2 // 3, shared)
            )
            expected.append(Expected(role, searches, history // 2, 60, shared))
        else:
            expected.append(Expected(role, 0 if sourced else options.claims + small.ATTACKS * rounds, 90, 25))
    if sourced and spec.clerk == "model":
        expected.append(Expected("clerk", sorts, 400 + min(source_tokens, SURVEY_PASSAGES * PASSAGE_TOKENS // 2), 150))
        expected.append(Expected("clerk", sides * (2 + rounds), 900, 90))
    if "judge" in capable_roles:
        cells = sides * (len(options.require) + len(options.goals) or _CRITERIA)
        read = 2_200 + claims * _CLAIM
        expected.append(Expected("judge", 0 if whole else 2, read, 60, shared))
        expected.append(Expected("judge", 2, read + found(judge.PASSAGES), 500 + 25 * cells, shared))
    return expected
