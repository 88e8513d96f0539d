"""Who must take the test, and who sits in the place of a model that fails it."""

from collections.abc import Iterator
from dataclasses import dataclass

from rebut.engine.spec import Spec
from rebut.models import embedded
from rebut.remedies import Message, Remedy
from rebut.runner.seats.examination import earlier_result


@dataclass(frozen=True)
class Seating:
    """The two seats of one run that must be earned."""

    spec: Spec
    judge: str | None  # The role that rules, if a language model does.
    judge_alone: bool  # No other model is called, as in a rejudging.

    def untested(self) -> list[str]:
        """List a role for each model that has yet to take the test."""
        spec = self.spec
        roles = [self.judge, "clerk" if spec.clerk == "model" and not self.judge_alone else None]
        cards = {role: spec.card(role) for role in roles if role and role in spec.cast}
        waiting = {card.name: role for role, card in cards.items() if card.must_earn_seats}
        return [role for name, role in waiting.items() if name not in spec.seat_tests]

    def settle(self, *, may_embed: bool) -> list[str]:
        """Take up earlier results, and replace the models that failed if another can sit. Return notes on that."""
        spec = self.spec
        for card in map(spec.card, self.untested()):
            if result := earlier_result(card):
                spec.seat_tests = spec.seat_tests | {card.name: result}
        if self.judge_alone:
            return []
        if spec.failed_as("clerk", "clerk") and may_embed and embedded.available():
            spec.clerk = "nli"
        if not (self.judge and spec.failed_as("judge", self.judge)):
            return []
        able = [role for role in spec.speaking_roles() if not (spec.card(role).small or spec.failed_as("judge", role))]
        if not able:
            return []
        substitute = spec.cast[min(able, key=lambda role: spec.card(role).must_earn_seats)]
        note = f"{self._failure('judge', self.judge)} So {substitute} rules in its place."
        spec.cast = spec.cast | {self.judge: substitute}
        return [note, *self.settle(may_embed=may_embed)]

    def warnings(self) -> Iterator[str]:
        spec = self.spec
        for role in self.untested():
            yield f"{spec.cast[role]} is small or of unknown size, so it first takes a short test for its seat."
        if spec.failed_as("clerk", "clerk") and spec.clerk == "nli":
            yield self._failure("clerk", "clerk")
        elif spec.failed_as("clerk", "clerk") and not self.judge_alone:
            effect = " So only citations, quotations and figures are checked, and no claim counts as supported. "
            yield Message(self._failure("clerk", "clerk"), effect, Remedy.OTHER_CLERK)
        if self.no_ruling:
            yield self.no_ruling

    @property
    def no_ruling(self) -> str:
        """Say why nobody rules, if that is so."""
        if not (self.judge and self.spec.failed_as("judge", self.judge)):
            return ""
        remedy = Remedy.OTHER_JUDGE(role=self.judge)
        return Message(self._failure("judge", self.judge), " So it does not rule. ", remedy)

    def _failure(self, seat: str, role: str) -> str:
        model = self.spec.cast[role]
        test = self.spec.seat_tests[model]
        return f"{model} failed the {seat}'s test: {test.clerk_detail if seat == 'clerk' else test.judge_detail}."
