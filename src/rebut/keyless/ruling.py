"""The verdict with no judge: code adds up what each claim means for each option, and says why."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from rebut.case.case import Case
from rebut.case.question import Criterion
from rebut.case.rulings import Assessment, DecidedBy, Grounds, Judgement, Rating, Reason, Weight
from rebut.case.sources import file_name
from rebut.clerk.meaning.notes import quoted
from rebut.keyless import table
from rebut.keyless.table import Effect
from rebut.text import listed

_STRONG = 0.5  # A cell's total weight.


def rule(
    case: Case, weights: list[Weight], unknown: Sequence[str], copies: list[list[str]], by: DecidedBy
) -> Judgement:
    """Add up the weights of the claims that stand or, `by` the evidence score, count their sources."""
    decide = partial(table.verdict, case.question) if by == "table" else partial(table.verdict_by_sources, copies)
    account = _Account(case, weights, unknown, decide)
    return Judgement(verdict=account.verdict, decided_by=by, grounds=account.grounds(), weights=weights, copies=copies)


def rule_again(case: Case) -> bool:
    """If code gave the last verdict, enter it anew for the case as it now stands. Returns whether it did."""
    judgement = case.last(Judgement)
    if judgement is None or not (judgement.weights or judgement.decided_by == "table"):
        return False
    case.enter(rule(case, judgement.weights, [], judgement.copies, judgement.decided_by))
    return True


def _in_turns(effects: Sequence[Effect], group: Callable[[Effect], object]) -> list[Effect]:
    """Order effects so that the first of each group comes first, then the second of each, and so on."""
    groups = [group(effect) for effect in effects]
    return [effects[n] for n in sorted(range(len(effects)), key=lambda n: groups[:n].count(groups[n]))]


class _Account:
    """The table and its verdict in words, each resting on a claim that quotes the sources."""

    def __init__(
        self, case: Case, weights: Sequence[Weight], unknown: Sequence[str], decide: Callable[[Sequence[Effect]], str]
    ) -> None:
        self._question, self._unknown, self._decide = case.question, unknown, decide
        standing = {claim.id: claim for claim in case.claims if claim.stands}
        self._all = [
            Effect(
                **weight.model_dump(include={"option", "criterion", "weight"}),
                evidence=standing[weight.claim].evidence,
                withdrawn_by=standing[weight.corrected_by].evidence if weight.corrected_by in standing else [],
            )
            for weight in weights
            if weight.claim in standing
        ]
        self._claim_ids = {
            quoted(standing[weight.claim].evidence): weight.claim for weight in weights if weight.claim in standing
        }
        self._effects = table.heaviest_first(self._all)
        self.verdict = decide(self._effects)

    def _claim(self, effect: Effect) -> str:
        return self._claim_ids[quoted(effect.evidence)]

    def grounds(self) -> Grounds:
        question = self._question
        criteria = question.criteria if self._effects else []
        return Grounds(
            reasons=[
                Reason(text=self._reason(effect), claims=[self._claim(effect)]) for effect in self._deciding()[:3]
            ],
            assessments=[self._cell(option, criterion) for option in question.ids for criterion in criteria],
            conditions=list(self._conditions()),
            missing=[*self._unknown, *self._missing()],
        )

    def _deciding(self) -> list[Effect]:
        """Return the weightiest effects that point to the verdict, with sources and then sides taking turns."""
        effects = self._effects
        if self.verdict in self._question.ids:
            effects = [effect for effect in effects if (effect.option == self.verdict) == (effect.weight > 0)]
        effects = list({effect.evidence[0].id: effect for effect in reversed(effects)}.values())[::-1]
        effects = _in_turns(effects, lambda effect: (effect.option, effect.weight > 0, effect.evidence[0].source))
        return _in_turns(effects, lambda effect: (effect.option, effect.weight > 0))

    def _reason(self, effect: Effect) -> str:
        question, text = self._question, quoted(effect.evidence)
        subject = "It" if question.yes_or_no else question.name(effect.option)
        if effect in table.failures(question, [effect]):
            [required] = [criterion.text for criterion in question.criteria if criterion.id == effect.criterion]
            return f"{subject} fails a requirement ({required.rstrip('.')}): {text}"
        if question.yes_or_no and self.verdict in question.ids:
            return text
        return f"{'For' if effect.weight > 0 else 'Against'} {'it' if question.yes_or_no else subject}: {text}"

    def _cell(self, option: str, criterion: Criterion) -> Assessment:
        """Rate one option on one criterion. Rejecting a proposal forgoes its benefits and avoids its harms."""
        mirrored = self._question.yes_or_no and option == "against" and criterion.kind == "goal"
        own = [
            effect
            for effect in self._effects
            if (effect.option, effect.criterion) == ("for" if mirrored else option, criterion.id)
        ]
        rating: Rating
        if not own:
            return Assessment(option=option, criterion=criterion.id, finding="Nothing was found.", rating="unknown")
        if criterion.kind == "requirement":
            shown = min(own, key=lambda effect: effect.weight)
            rating = "fails" if shown.weight < 0 else "meets"
        else:
            weight = table.total(own)
            shown = next((effect for effect in own if (effect.weight > 0) == (weight > 0)), own[0])
            weight = -weight if mirrored else weight
            rating = "strong" if weight >= _STRONG else "weak" if weight <= -_STRONG else "fair"
        finding = (
            ("It forgoes this." if shown.weight > 0 else "It avoids this.") if mirrored else quoted(shown.evidence)
        )
        claims = [self._claim(shown)]
        return Assessment(option=option, criterion=criterion.id, finding=finding, rating=rating, claims=claims)

    def _conditions(self) -> Iterator[str]:
        if self._question.kind == "fact" or (self._question.yes_or_no and self.verdict != "for"):
            return
        own = [effect for effect in self._effects if effect.option == self.verdict]
        for required in self._question.requirements if self.verdict in self._question.ids else []:
            if all(effect.criterion != required.id for effect in own):
                yield f"Confirm this requirement, which could not be checked: {required.text}"
        for effect in [effect for effect in own if effect.weight <= -table.GRAVE][:1]:
            yield f"Accept or remove its worst drawback: {quoted(effect.evidence)}"
        for effect in [effect for effect in self._all if effect.option == self.verdict and effect.withdrawn_by][:1]:
            yield f"One problem was not counted, so check that this settles it: {quoted(effect.withdrawn_by)}"

    def _missing(self) -> Iterator[str]:
        if self.verdict in self._question.ids and (pivotal := list(self._pivotal())):
            yield f"The verdict would not stand without {' or '.join(pivotal[:3])}."
        if self.verdict == "too_close" and table.is_trade_off(self._question, self._effects):
            yield "Whether the large benefits are worth the serious risks. Code cannot weigh that; you can."
        heard = {effect.option for effect in self._all}
        if not self._question.yes_or_no and (
            silent := [option.text for option in self._question.options if option.id not in heard]
        ):
            yield f"Nothing that was read speaks for or against {listed(silent)}."

    def _pivotal(self) -> Iterator[str]:
        named = {effect.evidence[0].source: effect.evidence[0].path for effect in self._effects}
        for source, path in named.items() if len(named) > 1 else []:
            left = [effect for effect in self._effects if effect.evidence[0].source != source]
            if self._decide(left) != self.verdict:
                yield path or file_name(source)
