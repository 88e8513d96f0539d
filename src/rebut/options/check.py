"""The options of `check`."""

from typing import Annotated

from pydantic import AfterValidator, Field

from rebut.options.base import Options
from rebut.options.flags import NO_FLAG
from rebut.readers.masking import masked

MAX_CLAIMS = 100_000


class Given(Options):
    id: str | int
    claim: Annotated[str, AfterValidator(masked)]


class CheckOptions(Options):
    # With none, the question is the claim.
    claims: Annotated[list[Given], NO_FLAG] = Field(default=[], max_length=MAX_CLAIMS)
    # A caller gives its path or an upload. Once the run is prepared, this is its name in the case.
    draft: Annotated[str, NO_FLAG] = ""
    draft_size: Annotated[tuple[int, int], NO_FLAG] = (0, 0)  # Its statements and tokens, for the estimate.
