"""What a challenger needs from a decision: what it rests on, and what is left of it without some of that."""

import re

from rebut.case.case import Case
from rebut.case.rulings import Judgement
from rebut.engine.format import Contestable, Position
from rebut.engine.spec import Spec
from rebut.formats.decide.small_judge import by_score, by_table
from rebut.formats.decide.types import ADVOCATES, NO_CONDITION, Decision
from rebut.formats.decide.view import decision
from rebut.record.blocks import SIDES


def contestable(decided: Decision) -> Contestable:
    names: dict[str, str] = {side: role.capitalize() for side, role in zip(SIDES, ADVOCATES, strict=True)}
    conditions = [
        *((names.get(e.side, f"Advocate {e.side}"), e.side, e.would_change_mind) for e in decided.steelmen),
        *(("The judge", None, each.would_reverse) for each in decided.rulings[:1]),
    ]
    return Contestable(
        verdict=next((each.id for each in decided.options if each.text == decided.choice), decided.verdict or ""),
        claims=[Position(id=each.id, side=each.side, text=each.text) for each in decided.claims if each.stands],
        conditions=[
            Position(id=name, side=side, text=re.sub(r"(?i)^I would change my mind if ", "", text), is_condition=True)
            for name, side, text in conditions
            if text not in ("", NO_CONDITION)
        ],
    )


def strike(decided: Decision, spec: Spec, case: Case) -> Decision:
    """A judge's ruling stays, marked as out of date. A verdict that code gave is given again."""
    judgement = case.last(Judgement)
    if judgement and judgement.decided_by == "evidence_score":
        case.enter(by_score(case))
    elif judgement and judgement.appraisal:
        case.enter(by_table(case, judgement.appraisal))
    return decision(case, spec)
