"""The keyword arguments that the jobs share. Each has a command-line option of the same name."""

import os
from collections.abc import Mapping, Sequence
from typing import TypedDict

from rebut.record.events import Listener
from rebut.runner.config import Config
from rebut.sources.files import Upload

PathLike = str | os.PathLike[str]


class RunSettings(TypedDict, total=False):
    """What can be set for a stored run as well as for a new one. None means the default."""

    model: str | None
    roles: Mapping[str, str] | None
    base_url: str | None
    keys: Mapping[str, str] | None  # By model or provider. They have no option, and are never stored.
    budget: float | None
    max_calls: int | None
    concurrency: int | None
    timeout: float | None
    config: PathLike | Config | None
    store: PathLike | None
    on_event: Listener | None
    stream: bool | None


class Settings(RunSettings, total=False):
    docs: PathLike | Sequence[PathLike | Upload] | None
    context: str | None
    language: str | None
    seed: int | None
    retrieval: str | None
    clerk: str | None
    web: str | None
    web_url: str | None


def refuse_unknown(settings: Mapping[str, object], kind: type[RunSettings]) -> None:
    """A misspelt `budget` must not pass in silence."""
    if unknown := settings.keys() - kind.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument '{min(unknown)}'")
