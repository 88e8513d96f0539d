"""What can be said about a run before it starts: warnings, and the calls that it will take."""

from rebut.clerk.framing import expected_framing, review_options
from rebut.clerk.numbers.parse import find_figures
from rebut.clerk.search.shared_prefix import shared_tokens
from rebut.engine.format import Expected
from rebut.engine.spec import Spec
from rebut.formats.decide import advocate, analyst, judge
from rebut.options.decide import ADVOCATES, DecideOptions, DecisionOptions
from rebut.remedies import Message, Remedy
from rebut.tools.investigator import expected_lookups

_CRITERIA = 4  # If the user names none.
_POINT = 90  # Tokens, as a model writes one.
_FIGURE = 200  # Tokens, as the analyst writes one.
_CLAIM = 130  # As it is read, with its evidence.


def review(spec: Spec, options: DecideOptions) -> list[str]:
    review_options(spec, options)
    warnings: list[str] = []
    if len({spec.cast[role] for role in spec.speaking_roles()}) == 1:
        roles = "All roles" if spec.clerk == "model" else "The advocates and the judge"
        warnings.append(Message(f"{roles} share one model, so they share its blind spots. ", Remedy.VARY_CAST))
    if options.rounds > 1:
        warnings.append("With more than one round of cross-examination, debates tend to repeat themselves.")
    return warnings


def estimate(spec: Spec, options: DecideOptions, source_tokens: int) -> list[Expected]:
    """Count the calls. Where the user names no options, it supposes two."""
    rounds, sides = options.rounds, max(2, len(options.options))
    shared, whole = shared_tokens(spec, [*ADVOCATES, "judge"], options.reading, source_tokens)
    claims = sides * (options.claims + advocate.ATTACKS * rounds + 1)
    history = 1_700 + claims * _CLAIM // 2

    expected = [expected_framing("judge", shared)]
    if source_tokens and (limits := _limits_in(spec, options)):
        figures = sides * limits
        expected += expected_lookups(spec, Expected("judge", 1, 2_000, _FIGURE * figures, shared), whole, analyst.SHARE)
        expected += [Expected("clerk", 1, 500 + 2 * _CLAIM * figures, 30 * figures)] if spec.clerk == "model" else []
        claims, history = claims + 2 * figures, history + 2 * _CLAIM * figures  # A working is as long as a claim.
    for number in range(sides):
        role = ADVOCATES[number % len(ADVOCATES)]
        speech = Expected(role, 1, history, _POINT * (options.claims + 2 * rounds) * 2 // 3, shared)
        shares = [1, *[advocate.LATER_SHARE] * rounds, 0]  # The opening, each round, and the revision.
        for position, share in enumerate(shares):
            expected += expected_lookups(spec, speech, whole, share, earlier=shares[:position])
    if source_tokens and spec.clerk == "model":
        # A revision often has nothing to check. The calls that it saves go on repairing a failed claim.
        expected.append(Expected("clerk", sides * (2 + rounds), 900, 90))
    return expected + expected_ruling(spec, options, source_tokens, claims)


def _limits_in(spec: Spec, options: DecideOptions) -> int:
    """Guess how many requirements are numbers. The framer may find one in the question or the context."""

    def has_amount(text: str) -> bool:
        return any(figure.is_quantity for figure in find_figures(text))

    return sum(map(has_amount, options.require)) or int(has_amount(f"{spec.question} {spec.context}"))


def expected_ruling(spec: Spec, options: DecisionOptions, source_tokens: int, claims: int) -> list[Expected]:
    """Count the calls of a judge who reads this many claims in both orders."""
    role = options.seating.judge
    shared, whole = shared_tokens(spec, [*options.seating.advocates, role], options.reading, source_tokens)
    cells = max(2, len(options.options)) * (len(options.require) + len(options.goals) or _CRITERIA)
    rulings = Expected(role, 2, 2_200 + claims * _CLAIM, 500 + 25 * cells, shared)
    return expected_lookups(spec, rulings, whole, judge.SHARE)
