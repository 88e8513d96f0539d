"""The configuration file, and one-line messages for whatever is wrong in it or in an option."""

import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from rebut.engine.spec import Limits
from rebut.errors import InputError, nearest
from rebut.models.catalog import ModelOptions
from rebut.models.embedded.encoders import Encoders
from rebut.options.base import LOOKUPS, MOST_LOOKUPS, check_url
from rebut.readers.content import Unreadable
from rebut.readers.plain import decode
from rebut.record.home import home
from rebut.runner.registry import find_format, installed
from rebut.sources.web.services import Name

M = TypeVar("M", bound=BaseModel)
MAX_TOML_BYTES = 1_000_000


class Config(BaseModel):
    model_config = ConfigDict(extra="forbid")

    model: str | None = None
    base_url: str | None = None
    language: str | None = None
    seed: int | None = None
    retrieval: Literal["auto", "keyword", "semantic"] = "auto"
    clerk: Literal["auto", "model", "nli"] = "auto"
    lookups: int = Field(default=LOOKUPS, ge=0, le=MOST_LOOKUPS)
    web: Name | None = None
    web_url: str | None = None
    roles: dict[str, str] = {}
    guidance: dict[str, str] = {}
    limits: Limits = Limits()
    models: dict[str, ModelOptions] = {}
    encoders: Encoders = Encoders()
    formats: dict[str, dict[str, Any]] = {}  # In the file, each is a table named after its format.

    _url = field_validator("base_url", "web_url")(check_url)


def config_file(path: str | os.PathLike[str] | None) -> Path:
    return Path(path).expanduser() if path else home() / "config.toml"


def load_config(path: str | os.PathLike[str] | Config | None) -> Config:
    """Load the named file, or else `config.toml` in the data folder if there is one."""
    if isinstance(path, Config):
        return path
    file = config_file(path)
    return parse_config(read_toml(file), str(file)) if path or file.is_file() else Config()


def parse_config(data: Mapping[str, Any], where: str, also: tuple[str, ...] = ()) -> Config:
    """Validate a configuration. `also` names keys that the caller took out, so that their misspellings are known."""
    valid = [*(Config.model_fields.keys() - {"formats"}), *installed(), *also]
    for key in data:
        if key not in valid:
            raise InputError(f"{where}: unknown key '{key}'. {nearest(key, valid)}")
    formats = {name: data[name] for name in installed() if name in data}
    config = validated(Config, {key: data[key] for key in data if key not in formats} | {"formats": formats}, where)
    roles = set()
    for name in installed():
        format = find_format(name)
        roles |= set(format.roles(validated(format.options, config.formats.get(name, {}), f"{where} [{name}]")))
    for role in (*config.roles, *config.guidance):
        if role not in roles:
            raise InputError(f"{where}: unknown role '{role}'. {nearest(role, roles)}")
    return config


def read_toml(file: Path) -> dict[str, Any]:
    try:
        if file.stat().st_size > MAX_TOML_BYTES:
            raise Unreadable("it is larger than 1 MB")
        return tomllib.loads(decode(file.read_bytes()))
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}. Check the path.") from error
    except (tomllib.TOMLDecodeError, Unreadable, RecursionError) as error:
        raise InputError(f"{file} is not valid TOML: {error}.") from error


def validated(kind: type[M], data: Mapping[str, Any], where: str = "") -> M:
    """Validate `data` as `kind`. An error names the key and never its value, which could be a misplaced secret."""
    try:
        return kind.model_validate(data)
    except ValidationError as error:
        problem = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        path = [str(part) for part in problem["loc"]]
        if problem["type"] == "extra_forbidden":
            message = f"unknown key '{'.'.join(path)}'. {nearest(path[-1], _table_at(kind, path[:-1]).model_fields)}"
        else:
            rule = problem["msg"].removeprefix("Value error, ").removeprefix("Input ")
            message = f"'{'.'.join(path)}' {rule[0].lower()}{rule[1:]}."
        raise InputError(f"{where}: {message}" if where else f"Option {message}") from None


def _table_at(kind: Any, path: list[str]) -> type[BaseModel]:
    """Follow a path of keys from a model to the model of a nested table. A dict's key leads to its values' type."""
    for key in path:
        kind = get_args(kind)[-1] if get_args(kind) else kind.model_fields[key].annotation
    table: type[BaseModel] = kind
    return table


def given(values: Mapping[str, Any], *names: str) -> dict[str, Any]:
    """Return the values that are not None: the named ones, or all if none is named."""
    return {name: value for name, value in values.items() if value is not None and (not names or name in names)}


def merged(base: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    """Merge `over` into a copy of `base`, table by table."""
    tables = {key for key in base.keys() & over.keys() if isinstance(base[key], dict) and isinstance(over[key], dict)}
    return base | over | {key: merged(base[key], over[key]) for key in tables}
