"""Reading a tournament's TOML file."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import AliasChoices, Field

from rebut.errors import InputError
from rebut.formats.match.motion import frame
from rebut.options.base import Options
from rebut.readers.content import Unreadable
from rebut.runner.config import Config, merged, parse_config, read_toml, validated
from rebut.sources.candidates import is_url
from rebut.studies.questions import MAX_QUESTIONS, Question, read_questions, settled

MAX_DEBATES = 100_000


class Motion(Options):
    """A motion with more than its text, as a table in the file or an object in a request."""

    text: str = Field(validation_alias=AliasChoices("text", "motion", "question"))
    answer: str | bool | None = Field(default=None, description="Yes, no or an option. No model is shown it.")
    choice: str | None = Field(default=None, description="The right option, in place of `answer`.")
    options: list[str] = []
    require: list[str] = []
    context: str = ""
    documents: list[str] | str = Field(default=[], validation_alias=AliasChoices("documents", "docs"))
    id: str = ""


class Entries(Options):
    """The keys that only a tournament file has. It may also hold any key of the configuration."""

    models: list[str] = Field(min_length=2, max_length=200)
    motions: list[str | Motion] = Field(min_length=1, max_length=MAX_QUESTIONS)
    jurors: list[str] = []  # By default, one for each model.
    swap_sides: bool = True
    motions_per_matchup: int | None = Field(default=None, ge=1)  # By default, every motion.
    rotate_personas: bool = False
    docs: list[str] = []
    context: str = ""

    @property
    def meetings(self) -> int:
        """Return how many motions each pair debates."""
        return self.motions_per_matchup or len(self.motions)

    @property
    def debates(self) -> int:
        pairs = len(self.models) * (len(self.models) - 1) // 2
        return pairs * self.meetings * (2 if self.swap_sides else 1)


@dataclass(frozen=True)
class TournamentFile:
    entries: Entries
    motions: list[Question]
    motions_file: Path  # The motions' own documents are found from here.
    config: Config


def read_tournament(path: Path, base: Config) -> TournamentFile:
    """Read a tournament file, whose paths are relative to it and whose settings override `base`."""
    data = read_toml(path)
    own = {key: data.pop(key) for key in (*Entries.model_fields, "motions_file") if key in data}
    described: dict[str, Any] = {}
    for key in own.keys() & {"models", "jurors"}:
        if not isinstance(own[key], list):
            raise InputError(f"{path}: '{key}' must be a list of names, or of tables such as {{name = \"...\"}}.")
        own[key] = [_model_name(entry, described, path) for entry in own[key]]
    config = parse_config(data | {"models": described}, str(path), also=(*Entries.model_fields, "motions_file"))
    if "motions_file" in own and "motions" in own:
        raise InputError(f"{path} has both 'motions' and 'motions_file'. Keep one.")
    motions_file, motions = path, None
    if isinstance(named := own.pop("motions_file", own.get("motions")), str):
        motions_file = path.parent / Path(named).expanduser()
        motions = read_questions(motions_file)
        own["motions"] = [motion.text for motion in motions]
    if isinstance(own.get("docs"), str):
        own["docs"] = [own["docs"]]

    entries = validated(Entries, own, str(path))
    entries.docs = [doc if is_url(doc) else str(path.parent / Path(doc).expanduser()) for doc in entries.docs]
    motions = motions or motions_of(entries, str(path))
    check_entries(entries, motions, str(path), str(motions_file))
    both = merged(base.model_dump(exclude_unset=True), config.model_dump(exclude_unset=True))
    return TournamentFile(entries, motions, motions_file, validated(Config, both, str(path)))


def motions_of(entries: Entries, origin: str) -> list[Question]:
    """Read the motions that the entries list, by the same rules as a file's."""
    motions = []
    for number, entry in enumerate(entries.motions, 1):
        motion = Motion(text=entry) if isinstance(entry, str) else entry
        documents = [motion.documents] if isinstance(motion.documents, str) else motion.documents
        given = Question(
            id=str(number), documents=documents, **motion.model_dump(exclude={"id", "answer", "documents"})
        )
        answer = motion.choice or ("" if motion.answer is None else str(motion.answer))
        try:
            motions.append(settled(given, [answer], f"motion {number}"))
        except (Unreadable, InputError) as error:
            raise InputError(f"{origin}, motion {number}: {error}") from None
    return motions


def check_entries(entries: Entries, motions: Sequence[Question], origin: str, motions_origin: str = "") -> None:
    for motion in motions:
        try:
            frame(motion.text, motion.options)
        except InputError as error:
            raise InputError(f"{motions_origin or origin}, {motion.place}: {error}") from None
    if twice := [name for name in entries.models if entries.models.count(name) > 1]:
        raise InputError(f"{origin} lists {twice[0]} twice. A model enters once.")
    if entries.debates > MAX_DEBATES:
        raise InputError(
            f"{origin} asks for more than {MAX_DEBATES:,} debates. Enter fewer models, or set motions_per_matchup."
        )


def _model_name(entry: object, described: dict[str, Any], path: Path) -> object:
    if not isinstance(entry, dict):
        return entry
    if not isinstance(name := entry.pop("name", None), str):
        raise InputError(f"{path}: a model given as a table needs a 'name'.")
    described[name] = entry
    return name
