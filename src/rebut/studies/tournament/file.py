"""Reading a tournament's TOML file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import Field

from rebut.case.motion import parse_motion
from rebut.errors import InputError
from rebut.options.base import Options
from rebut.readers.content import Unreadable
from rebut.runner.config import Config, merged, parse_config, read_toml, validated
from rebut.runner.inputs import checked_question
from rebut.sources.candidates import is_url
from rebut.sources.records import read_column

MAX_DEBATES = 100_000


class Entries(Options):
    """The keys that only a tournament file has. It may also hold any key of the configuration."""

    models: list[str] = Field(min_length=2, max_length=200)
    motions: list[str] = Field(min_length=1)
    jurors: list[str] = []  # By default, one for each model.
    swap_sides: bool = True
    motions_per_matchup: int = Field(default=1, ge=1)
    rotate_personas: bool = False
    docs: list[str] = []
    context: str = ""


@dataclass(frozen=True)
class TournamentFile:
    entries: Entries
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
    if isinstance(named := own.pop("motions_file", own.get("motions")), str):
        own["motions"] = _read_motions(path.parent / named)
    if isinstance(own.get("docs"), str):
        own["docs"] = [own["docs"]]

    entries = validated(Entries, own, str(path))
    entries.docs = [doc if is_url(doc) else str(path.parent / Path(doc).expanduser()) for doc in entries.docs]
    check_entries(entries, str(path))
    both = merged(base.model_dump(exclude_unset=True), config.model_dump(exclude_unset=True))
    return TournamentFile(entries, validated(Config, both, str(path)))


def check_entries(entries: Entries, origin: str) -> None:
    """Check a tournament's entries, and put each motion in the form in which it is debated."""
    entries.motions = [_motion(motion, number, origin) for number, motion in enumerate(entries.motions, 1)]
    if twice := [name for name in entries.models if entries.models.count(name) > 1]:
        raise InputError(f"{origin} lists {twice[0]} twice. A model enters once.")
    if len(entries.models) * (len(entries.models) - 1) * entries.motions_per_matchup > MAX_DEBATES:
        raise InputError(f"{origin} asks for more than {MAX_DEBATES:,} debates. Enter fewer models or motions.")


def _model_name(entry: object, described: dict[str, Any], path: Path) -> object:
    if not isinstance(entry, dict):
        return entry
    if not isinstance(name := entry.pop("name", None), str):
        raise InputError(f"{path}: a model given as a table needs a 'name'.")
    described[name] = entry
    return name


def _motion(text: str, number: int, origin: str) -> str:
    try:
        return parse_motion(checked_question(text)).text
    except InputError as error:
        raise InputError(f"{origin}, motion {number}: {error}") from None


def _read_motions(path: Path) -> list[str]:
    try:
        return [row["motion"] for _, row in read_column(path, "motion")]
    except Unreadable as error:
        raise InputError(f"Cannot read the motions in {path}: {error}.") from error
