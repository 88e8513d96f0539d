"""The options of `plan`."""

import os
import shutil
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from rebut.errors import InputError
from rebut.options.base import Options, check_url
from rebut.options.flags import NO_FLAG, Flag
from rebut.readers.masking import masked

Rule = Literal["allow", "ask", "deny"]
_SHORTEST_SECRET = 8  # Characters. A shorter value is a setting, such as 1 or true.


def anchored(reference: str) -> str:
    """Make any file in a tool's reference absolute, so that a run can be resumed from another folder."""
    place, _, name = reference.rpartition(":")
    if not place or not name.isidentifier():
        raise ValueError("must be FILE.py:FUNCTION or MODULE:FUNCTION")
    return f"{Path(place).expanduser().absolute()}:{name}" if place.endswith(".py") else reference


class Server(Options):
    """An MCP server. It is stored with the run, so it names the variables that hold secrets, and never holds one."""

    command: list[str] = []
    folder: str = Field(default=".", validate_default=True)  # Where the command runs.
    env: list[str] = []  # Variables that the command gets, besides a few such as PATH.
    url: str | None = None
    key_variable: str | None = None  # Holds a bearer token for the URL.

    _url = field_validator("url")(check_url)

    @model_validator(mode="after")
    def _one_transport(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("needs either a command or a url")
        self.folder = str(Path(self.folder).expanduser().absolute())
        return self

    def secrets(self) -> dict[str, str]:
        return {name: os.environ.get(name, "") for name in (*self.env, self.key_variable) if name}

    def check(self, name: str) -> None:
        if missing := [variable for variable, value in self.secrets().items() if not value]:
            raise InputError(f"The MCP server {name} needs {missing[0]}. Set it in the environment.")
        if self.command and not any(shutil.which(Path(folder, self.command[0])) for folder in ("", self.folder)):
            raise InputError(f"The MCP server {name} runs {self.command[0]}, which is not installed. Check the name.")

    def scrub(self, text: str) -> str:
        for secret in self.secrets().values():
            if len(secret) >= _SHORTEST_SECRET:
                text = text.replace(secret, "[key]")
        return text


Name = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_-]{0,30}$")]
Guidance = Annotated[str, AfterValidator(masked)]


def _absolute(path: str) -> str:
    return path and str(Path(path).expanduser().absolute())


class PlanOptions(Options):
    workspace: Annotated[
        str, AfterValidator(_absolute), Flag("--workspace DIR", "The only folder that the file tools reach.")
    ] = ""
    threshold: float = Field(default=0.8, ge=0, le=1, description="The score for consensus.")
    rounds: int = Field(default=3, ge=1, le=10, description="The most rounds of critique.")
    max_steps: Annotated[int, NO_FLAG] = Field(default=30, ge=1, le=500, description="The most tool calls.")
    execute: Annotated[Literal["on_consensus", "never", "always"], NO_FLAG] = Field(
        default="on_consensus", description="When to execute the plan."
    )
    critics: Annotated[dict[Name, Guidance], Flag("--critic NAME=GUIDANCE", "Seat a critic.")] = Field(
        default={}, max_length=10
    )
    approval: Annotated[dict[str, Rule], NO_FLAG] = {}  # By a tool's name, or by a pattern with *.
    functions: Annotated[list[Annotated[str, AfterValidator(anchored)]], NO_FLAG] = []
    renamed: Annotated[dict[str, str], NO_FLAG] = {}  # Uploads that could not keep their names, by their new ones.
    mcp: Annotated[dict[Name, Server], NO_FLAG] = {}

    @property
    def critic_roles(self) -> list[str]:
        return [f"critic-{name}" for name in self.critics] or ["critic"]
