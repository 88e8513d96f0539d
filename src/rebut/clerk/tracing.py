"""Tracing the figures and quotations in a model's prose."""

from collections.abc import Sequence

from rebut.clerk.figures import missing_figures
from rebut.clerk.quotes import flag_misquotations
from rebut.record.blocks import Claim


class Known:
    def __init__(self, texts: Sequence[str], claims: Sequence[Claim] = ()) -> None:
        self._texts = [*texts, *(text for each in claims for text in (each.text, *(e.quote for e in each.evidence)))]

    def untraced_figures(self, text: str) -> list[str]:
        return missing_figures(text, " ".join(self._texts))

    def mark(self, text: str) -> str:
        return flag_misquotations(text, self._texts) + " [figure not found]" * bool(self.untraced_figures(text))
