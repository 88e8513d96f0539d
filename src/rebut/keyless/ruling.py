"""The verdict with no judge: code adds up what each claim means for each option, and says why.

An option wins only if its lead is reliable, it is shown to meet every requirement, and nothing that could overturn it
went unweighed. Otherwise the result is undecided, and does not say which option led.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from rebut.case.case import Case
from rebut.case.question import Criterion
from rebut.case.rulings import Assessment, DecidedBy, Grounds, Judgement, Rating, Reason, Unweighed, Weight
from rebut.clerk.meaning.notes import quoted
from rebut.keyless import table
from rebut.keyless.table import Effect
from rebut.text import counted, listed

_STRONG = 0.5  # A cell's total weight.
_MOST_NAMED = 3  # Files, in one sentence.
_QUOTED_OF_PROPOSAL = 3  # Notes for it, and as many against. Among options, each has one of either kind.
_NOT_WEIGHED = {
    "table": "Tables of figures were not weighed, in {}.",
    "figures": "Figures that bear on the choice were not compared, in {}.",
    "notes": "There were too many notes to read them all, in {}.",
}
_NEXT_STEP = "Weigh this evidence yourself, or ask a capable model, which can do sums, join documents and rule."


def rule(
    case: Case,
    weights: list[Weight],
    unweighed: list[Unweighed],
    copies: list[list[str]],
    by: DecidedBy,
    unknown: Sequence[str] = (),
) -> Judgement:
    """Add up the weights of the claims that stand or, `by` the evidence score, count their sources."""
    lead = partial(table.verdict, case.question) if by == "table" else partial(table.verdict_by_sources, copies)
    account = _Account(case, weights, unweighed, lead)
    grounds = account.grounds()
    grounds.missing[:0] = unknown
    return Judgement(
        verdict=account.verdict, decided_by=by, grounds=grounds, weights=weights, unweighed=unweighed, copies=copies
    )


def rule_again(case: Case) -> bool:
    """If code gave the last verdict, enter it anew for the case as it now stands. Return whether it did."""
    judgement = case.last(Judgement)
    if judgement is None or not (judgement.weights or judgement.decided_by == "table"):
        return False
    case.enter(rule(case, judgement.weights, judgement.unweighed, judgement.copies, judgement.decided_by))
    return True


def _sources_in_turn(effects: Sequence[Effect]) -> list[Effect]:
    """Order effects so that the first of each source comes first, then the second of each, and so on."""
    sources = [effect.evidence[0].source for effect in effects]
    return [effects[n] for n in sorted(range(len(effects)), key=lambda n: sources[:n].count(sources[n]))]


class _Account:
    """The table and its verdict in words, each resting on a claim that quotes the sources."""

    def __init__(
        self,
        case: Case,
        weights: Sequence[Weight],
        unweighed: Sequence[Unweighed],
        lead: Callable[[Sequence[Effect]], str],
    ) -> None:
        self._question, self._sources, self._lead = case.question, case.sources, lead
        self._unweighed = [item for item in unweighed if case.sources.withheld.isdisjoint(item.sources)]
        self._seeks_a_cause = table.seeks_a_cause(unweighed)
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
        self._failures = table.failures(self._question, self._effects)
        failed = {effect.option for effect in self._failures}
        self._left = [option for option in self._question.ids if option not in failed]

        leader = lead(self._effects)
        self._unweighed = [item for item in self._unweighed if self._could_decide(item, leader)]
        self._doubts = list(self._doubts_about(leader)) if self._left and (self._effects or self._unweighed) else []
        self.verdict = "insufficient_evidence" if self._doubts else leader

    def _doubts_about(self, leader: str) -> Iterator[str]:
        """Yield each reason why the leader, or the finding that none leads, cannot be relied on."""
        question = self._question
        contenders = [leader] if leader in question.ids else self._left
        if unchecked := sum(bool(set(contenders) & set(self._unchecked(rule))) for rule in question.requirements):
            yield f"{counted(unchecked, 'requirement')} could not be checked"
        deciding = {item.kind for item in self._unweighed if len(self._left) > 1}
        if "cause" in deciding:
            yield "the question asks for a cause or a culprit, which a small model cannot find"
        if "measure" in deciding:
            yield "the question compares the options by an amount, which a small model cannot do"
        if deciding & {"table", "figures"}:
            yield "there are figures that a small model cannot compare"
        if "notes" in deciding:
            yield "not every note was read"

    def _unchecked(self, requirement: Criterion) -> list[str]:
        """List the options still in the running that are not shown to meet a requirement. A "no" needs to meet none."""
        bound = [option for option in self._left if not (self._question.yes_or_no and option == "against")]
        return [option for option in bound if table.meets(self._effects, option, requirement.id) is None]

    def _could_decide(self, item: Unweighed, leader: str) -> bool:
        """Tell whether something unweighed matters. A rival's figures do not, if it has a grave problem besides."""
        if item.kind != "figures":
            return True
        if not set(item.options) <= set(self._left) or (leader in self._left and leader not in item.options):
            return False
        compared = {sentence for other in self._unweighed for sentence in other.sentences}
        grave = [effect for effect in self._effects if effect.weight <= -table.GRAVE]
        flawed = {effect.option for effect in grave if effect.evidence[0].id not in compared}
        return flawed.isdisjoint(set(item.options) - {leader})

    def grounds(self) -> Grounds:
        question = self._question
        is_open = self.verdict not in question.ids and bool(self._left) and bool(self._effects or self._doubts)
        options = ["for"] if question.yes_or_no else question.ids
        criteria = question.requirements if self._seeks_a_cause else question.criteria
        cells = [self._cell(option, criterion) for option in options for criterion in criteria]
        return Grounds(
            answer=" ".join(self._answer()) if is_open else "",
            reasons=list(self._reasons()),
            assessments=[cell for cell in cells if cell],
            conditions=list(self._conditions()),
            missing=list(self._missing()),
            next_step=_NEXT_STEP if is_open else "",
        )

    def _answer(self) -> Iterator[str]:
        question = self._question
        if self._doubts:
            yield f"No answer is given, because {listed(self._doubts)}."
        elif question.kind == "fact":
            yield "The sources disagree."
        elif table.is_trade_off(question, self._effects):
            yield "There are large benefits and serious risks. Code cannot weigh the one against the other."
        else:
            yield "No lead is large enough for this method to be reliable."
        if out := [option.text for option in question.options if option.id not in self._left]:
            yield f"A requirement rules out {listed(out)}."

    def _reasons(self) -> Iterator[Reason]:
        """Yield the best evidence for and against each option, the winner's first."""
        for option in sorted(self._question.ids, key=lambda option: option != self.verdict):
            first_uses = {quoted(effect.evidence): effect for effect in reversed(self._best(option))}
            for text, effect in reversed(first_uses.items()):
                yield Reason(text=f"{self._bearing(effect)}: {text}", claims=[self._claim_ids[text]])

    def _best(self, option: str) -> list[Effect]:
        most = _QUOTED_OF_PROPOSAL if self._question.yes_or_no else 1
        required = {requirement.id for requirement in self._question.requirements}
        own = _sources_in_turn([effect for effect in self._effects if effect.option == option])
        good = [effect for effect in own if effect.weight > 0 and effect.criterion not in required][:most]
        bad = [effect for effect in own if effect.weight < 0 and effect.criterion not in required][:most]
        if failed := [effect for effect in self._failures if effect.option == option]:
            return [failed[0], *good]
        if option == self.verdict:
            met = {effect.criterion: effect for effect in reversed(own) if effect.criterion in required}
            return [*met.values(), *good, *bad]
        return [*bad, *good] if self.verdict in self._question.ids else [*good, *bad]

    def _bearing(self, effect: Effect) -> str:
        """Say what a note means for its option, as in "Against Elm Hall"."""
        question = self._question
        name = "it" if question.yes_or_no else question.name(effect.option)
        side = f"{'For' if effect.weight > 0 else 'Against'} {name}"
        if self._seeks_a_cause:
            side = f"About {name}"
        criterion = next((criterion for criterion in question.criteria if criterion.id == effect.criterion), None)
        if criterion is None or criterion.text in (table.BENEFITS, table.RISKS):
            return side
        if criterion.kind == "goal":
            return f"{side} ({criterion.text.rstrip('.')})"
        outcome = "meets" if effect.weight > 0 else "fails"
        return f"{'It' if question.yes_or_no else name} {outcome} a requirement ({criterion.text.rstrip('.')})"

    def _cell(self, option: str, criterion: Criterion) -> Assessment | None:
        """Rate one option on one criterion. A goal on which nothing was found has no cell."""
        own = [effect for effect in self._effects if (effect.option, effect.criterion) == (option, criterion.id)]
        rating: Rating
        if criterion.kind == "requirement":
            if (is_met := table.meets(own, option, criterion.id)) is None:
                claims = [self._claim_ids[quoted(effect.evidence)] for effect in own]
                finding = "The notes disagree." if own else ""
                return Assessment(
                    option=option, criterion=criterion.id, finding=finding, rating="unknown", claims=claims
                )
            shown, rating = own[0], "meets" if is_met else "fails"
        elif own:
            weight = table.total(own)
            shown = next((effect for effect in own if (effect.weight > 0) == (weight > 0)), own[0])
            rating = "strong" if weight >= _STRONG else "weak" if weight <= -_STRONG else "fair"
        else:
            return None
        finding = quoted(shown.evidence)
        claims = [self._claim_ids[finding]]
        return Assessment(option=option, criterion=criterion.id, finding=finding, rating=rating, claims=claims)

    def _conditions(self) -> Iterator[str]:
        if self._question.kind == "fact":
            return
        required = {requirement.id for requirement in self._question.requirements}
        own = [effect for effect in self._effects if effect.option == self.verdict and effect.criterion not in required]
        for effect in [effect for effect in own if effect.weight <= -table.GRAVE][:1]:
            yield f"Accept or remove its worst drawback: {quoted(effect.evidence)}"
        for effect in [effect for effect in self._all if effect.option == self.verdict and effect.withdrawn_by][:1]:
            yield f"One problem was not counted, so check that this settles it: {quoted(effect.withdrawn_by)}"

    def _missing(self) -> Iterator[str]:
        question = self._question
        if unchecked := [self._not_checked(rule) for rule in question.requirements if self._unchecked(rule)]:
            yield f"Could not be checked: {'; '.join(unchecked)}."
        if notices := list(self._not_weighed()):
            yield " ".join(notices)
        if self.verdict in question.ids and (pivotal := list(self._pivotal())):
            yield f"The verdict would not stand without {' or '.join(pivotal[:_MOST_NAMED])}."
        heard = {effect.option for effect in self._all}
        if not question.yes_or_no and (
            silent := [option.text for option in question.options if option.id not in heard]
        ):
            yield f"Nothing that was weighed speaks for or against {listed(silent)}."

    def _not_checked(self, requirement: Criterion) -> str:
        question, options = self._question, self._unchecked(requirement)
        named = "" if question.yes_or_no or options == self._left else f" for {listed([*map(question.name, options)])}"
        return f"“{requirement.text.rstrip('.')}”{named}"

    def _not_weighed(self) -> Iterator[str]:
        for kind, sentence in _NOT_WEIGHED.items():
            sources = sorted({source for item in self._unweighed if item.kind == kind for source in item.sources})
            names = [self._sources.path_of(source) for source in sources[:_MOST_NAMED]]
            if more := len(sources) - len(names):
                names.append(counted(more, "other source"))
            if names:
                yield sentence.format(listed(names))

    def _pivotal(self) -> Iterator[str]:
        sources = list(dict.fromkeys(effect.evidence[0].source for effect in self._effects))
        for source in sources if len(sources) > 1 else []:
            left = [effect for effect in self._effects if effect.evidence[0].source != source]
            if self._lead(left) != self.verdict:
                yield self._sources.path_of(source)
