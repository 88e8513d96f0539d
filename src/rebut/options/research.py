"""The options of `research`."""

from typing import Annotated

from pydantic import Field

from rebut.options.base import READING, NamedOptions, Options, ReadingLimit
from rebut.options.flags import Flag

_Weight = Annotated[float, Field(ge=0, le=10)]


class ResearchOptions(Options):
    options: NamedOptions = []
    rounds: int = Field(default=6, ge=1, le=30, description="The most rounds.")
    pages: int = Field(default=6, ge=1, le=20, description="New pages that each side reads in a round.")
    reading: ReadingLimit = READING
    namespace: Annotated[str | None, Flag("--namespace NAME", "A lasting belief graph to extend.")] = Field(
        default=None, min_length=1
    )
    trust: Annotated[dict[str, _Weight], Flag("--trust SOURCE=WEIGHT", "1 is usual.")] = {}

    @property
    def sides(self) -> int:
        return max(2, len(self.options))
