"""What can be said about a run before it starts: warnings, and the calls that it will take."""

from rebut.case.motion import parse_motion
from rebut.clerk.clerk import SURVEY_PASSAGES
from rebut.engine.format import Expected
from rebut.engine.spec import Spec
from rebut.formats.decide.advocate import ANSWER_PASSAGES, OPENING_PASSAGES
from rebut.formats.decide.stepwise import ATTACKS
from rebut.formats.decide.types import ROLES, DecideOptions
from rebut.sources.passages import PASSAGE_TOKENS


def review(spec: Spec, options: DecideOptions) -> list[str]:
    parse_motion(spec.question)
    warnings = []
    if len({spec.cast[role] for role in spec.speaking_roles()}) == 1:
        roles = "All roles" if spec.clerk == "model" else "Bull, Bear and the judge"
        warnings.append(f"{roles} share one model, so they share its blind spots. Use --role to vary the cast.")
    if options.rounds > 1:
        warnings.append("With more than one round of cross-examination, debates tend to repeat themselves.")
    return warnings


def estimate(spec: Spec, options: DecideOptions, source_tokens: int) -> list[Expected]:
    sourced, rounds = bool(source_tokens), options.rounds
    searches = (1 + rounds) * sourced
    claims = 2 * (options.claims + 3 * rounds + 2)

    def passages(count: int) -> int:
        return min(source_tokens * 5 // 4, count * PASSAGE_TOKENS)

    expected, sorts = [], 1
    for role in ROLES.values():
        if spec.card(role).small:
            expected.append(Expected(role, searches + options.claims * (1 + sourced) + ATTACKS * rounds + 2, 90, 25))
            sorts += searches
        else:
            history = passages(OPENING_PASSAGES + ANSWER_PASSAGES * rounds // 2) * 4 // 5 + claims * 60
            expected.append(Expected(role, searches + 2 + rounds, 700 + history, 350))
    if sourced and spec.clerk == "model":
        expected.append(Expected("clerk", sorts, 400 + passages(SURVEY_PASSAGES), 250))
        expected.append(Expected("clerk", 2 * (2 + rounds), 1_300, 200))
    small_judge = spec.card("judge").small
    expected.append(
        Expected("judge", int(sourced), 200, 60) if small_judge else Expected("judge", 2, 1_300 + claims * 140, 600)
    )
    return expected
