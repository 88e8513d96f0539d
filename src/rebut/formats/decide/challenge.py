"""What a challenger needs from a decision: the claims that it rests on, and what would change each mind."""

import re

from rebut.case.claims import SIDES, Claim
from rebut.engine.format import Contestable
from rebut.formats.decide.types import Decision
from rebut.options.decide import ADVOCATES


def contestable(decided: Decision) -> Contestable:
    names: dict[str, str] = {side: role.capitalize() for side, role in zip(SIDES, ADVOCATES, strict=True)}
    conditions = [
        _condition(names.get(steelman.side, f"Advocate {steelman.side}"), steelman.side, steelman.would_change_mind)
        for steelman in decided.steelmen
    ]
    conditions += [_condition("The judge", None, ruling.would_reverse) for ruling in decided.rulings[:1]]
    return Contestable(
        verdict=decided.chosen_id or decided.verdict or "",
        claims=[claim for claim in decided.claims if claim.stands],
        conditions=[condition for condition in conditions if condition.text],
    )


def _condition(speaker: str, side: str | None, text: str) -> Claim:
    return Claim(id=speaker, side=side, text=re.sub(r"(?i)^I would change my mind if ", "", text))
