"""What the options of several formats share."""

from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from rebut.options.flags import Flag
from rebut.readers.masking import masked


class Options(BaseModel):
    """Base of a format's options. Each is also a flag, and a key in its table of the configuration file."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


ReadingLimit = Annotated[
    int, Field(ge=0, description="The most tokens of documents that a model is given whole."), Flag("--reading TOKENS")
]
READING = 100_000
MAX_CONTEXT = 100_000  # Characters of the user's goals and constraints.
LOOKUPS, MOST_LOOKUPS = 4, 50  # Turns of tool calls before an answer.

Phrase = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500), AfterValidator(masked)]
NamedOptions = Annotated[
    list[Phrase],
    Field(description="The options, two to six. With them, nothing is guessed from the question's wording."),
    Flag("--option TEXT"),
]
CHOICE_OPTIONS = ("options", "require", "goals")  # They hold only words, so a web request may set them.
MOST_CRITERIA = 8  # Of each kind.


class ChoiceOptions(Options):
    options: NamedOptions = []
    require: Annotated[list[Phrase], Flag("--require TEXT")] = Field(
        default=[], max_length=MOST_CRITERIA, description="Requirements that the chosen option must meet."
    )
    goals: Annotated[list[Phrase], Flag("--goal TEXT")] = Field(
        default=[], max_length=MOST_CRITERIA, description="What the options are compared on, weightiest first."
    )
    reading: ReadingLimit = READING


def check_url(url: str | None) -> str | None:
    if url is None:
        return None
    parts = urlsplit(url)
    if parts.username or parts.password or parts.query:
        raise ValueError("must not hold a password or query, since it is stored; put the key in REBUT_API_KEY")
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("must be a URL such as http://localhost:8000/v1")
    return url
