"""What the operator offers, and holding each request to that."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, cast, get_args, get_origin

from pydantic.fields import FieldInfo
from starlette.exceptions import HTTPException

from rebut.engine.format import Format
from rebut.errors import InputError, nearest
from rebut.models import embedded
from rebut.models.catalog import EMBEDDED_DEFAULT, PROVIDERS
from rebut.runner import casting
from rebut.runner.config import Config, merged, validated
from rebut.runner.registry import find_format, installed
from rebut.runner.settings import RunSettings, Settings, open_fields
from rebut.server.schemas import Casting, Document, FormatOffer, NewRun, OptionOffer, Setup
from rebut.sources.candidates import Upload
from rebut.sources.files import try_paths

# Providers that need only a key. Azure needs an address too.
_VENDORS = [name for name, provider in PROVIDERS.items() if provider.needs_key and name != "azure"]
_KINDS: dict[Any, str] = {int: "integer", float: "number", bool: "switch", str: "text"}


@dataclass(frozen=True)
class Hosting:
    config: Config
    store: str | None
    token: str
    hosts: Sequence[str]  # Names that the server answers to, besides addresses and localhost.
    max_runs: int
    max_upload_bytes: int
    max_budget: float
    max_calls: int
    config_file: str | None = None  # Where its owner's choice of model is saved, if not in the usual place.

    @property
    def default_model(self) -> str | None:
        return self.config.model or _embedded()

    @property
    def models(self) -> list[str]:
        named = [self.default_model, *self.config.roles.values(), *self.config.models, _embedded()]
        return list(dict.fromkeys(filter(None, named)))

    @property
    def too_large(self) -> str:
        return f"The documents are over this server's limit of {self.max_upload_bytes / 1e6:g} MB."

    def uploads(self, documents: Sequence[Document]) -> list[Upload]:
        if sum(len(document.upload.data) for document in documents) > self.max_upload_bytes:
            raise HTTPException(413, self.too_large)
        return [document.upload for document in documents]

    def setup(self) -> Setup:
        return Setup(
            formats=[self._offer(format) for format in _formats().values()],
            models=self.models,
            default_model=self.default_model,
            providers=_VENDORS,
            web=self.config.web,
            budget=min(self.config.limits.budget, self.max_budget),
            max_budget=self.max_budget,
            calls=min(self.config.limits.max_calls, self.max_calls),
            max_calls=self.max_calls,
            max_upload_bytes=self.max_upload_bytes,
        )

    def settings(self, asked: Casting, keys: Mapping[str, str], size: int = 1) -> RunSettings:
        """Check and build the settings for work on a stored run, which keeps its own endpoints unless it is recast.

        `size` is a study's number of debates or questions.
        """
        calls = size * self.max_calls
        if (asked.budget or 0) > self.max_budget or (asked.max_calls or 0) > calls:
            raise InputError(f"This server allows at most ${self.max_budget:g} and {calls:,} calls a run.")
        named = [*filter(None, [asked.model]), *(asked.roles or {}).values()]
        self.require_offered(named, keys)
        given = asked.model_dump(include=set(open_fields(Settings)))
        return cast(RunSettings, given | {"keys": keys, "store": self.store, "config": self.config if named else None})

    def new_settings(self, asked: Casting, keys: Mapping[str, str], web: str | None = None) -> Settings:
        if web not in (None, self.config.web):
            raise InputError("This server does not offer that search service. Its operator can add one.")
        limits = self.config.limits
        capped = {"budget": min(limits.budget, self.max_budget), "max_calls": min(limits.max_calls, self.max_calls)}
        config = self.config.model_copy(update={"web": web, "limits": limits.model_copy(update=capped)})
        return cast(Settings, {**self.settings(asked, keys), "config": config})

    def new_run(self, asked: NewRun, keys: Mapping[str, str]) -> Settings:
        if (format := _formats().get(asked.format)) is None:
            raise InputError(f"No format called '{asked.format}' is offered. {nearest(asked.format, _formats())}")
        require_open(format, asked.options)
        settings = self.new_settings(asked, keys, asked.web)
        chosen = validated(format.options, merged(self._configured(format), asked.options))
        seated = format.expand_cast(chosen, casting.cast_roles(format.roles(chosen), settings, self.config), ())
        self.require_offered(set(seated.values()) - {EMBEDDED_DEFAULT}, keys)  # An option may have named some.
        docs = self.uploads(asked.documents)
        if self.needs_workspace(format.name):
            # Every upload goes into the workspace. Those that are documents can be searched too.
            docs = [upload for upload in docs if try_paths([upload]).files]
        return {**settings, "docs": docs}

    def needs_workspace(self, format: str) -> bool:
        return format == "plan" and not self.config.formats.get("plan", {}).get("workspace")

    def require_offered(self, models: Iterable[str], keys: Mapping[str, str]) -> None:
        for model in models:
            provider = model.partition(":")[0]
            if model not in self.models and not (provider in _VENDORS and keys.get(provider)):
                raise InputError(f"This server does not offer {model}. Choose another, or send a key for its provider.")

    def _configured(self, format: Format[Any, Any]) -> dict[str, Any]:
        return self.config.formats.get(format.name, {})

    def _offer(self, format: Format[Any, Any]) -> FormatOffer:
        """Describe a format for the form, with the open options that are simple and have a description."""
        chosen = format.options.model_validate(self._configured(format))
        options = [
            OptionOffer(
                name=name,
                description=field.description,
                kind=kind,
                default=getattr(chosen, name),
                choices=list(get_args(field.annotation)) if kind == "choice" else [],
                least=_bound(field, "ge"),
                most=_bound(field, "le"),
            )
            for name, field in format.open_fields.items()
            if field.description and (kind := _kind(field))
        ]
        roles = list(format.roles(chosen))
        return FormatOffer(name=format.name, about=format.about, noun=format.noun, roles=roles, options=options)


def require_open(format: Format[Any, Any], options: Mapping[str, Any]) -> None:
    if closed := sorted(options.keys() - format.open_fields.keys()):
        raise InputError(f"A request cannot set the option '{closed[0]}'. {nearest(closed[0], format.open_fields)}")


def _bound(field: FieldInfo, name: str) -> float | None:
    return next((getattr(rule, name) for rule in field.metadata if hasattr(rule, name)), None)


def _embedded() -> str | None:
    return EMBEDDED_DEFAULT if embedded.available() else None


def _formats() -> dict[str, Format[Any, Any]]:
    order = ["decide", "research", "plan", "match", "panel", "solo", "check"]
    found = {name: find_format(name) for name in dict.fromkeys([*order, *sorted(installed())])}
    return {name: format for name, format in found.items() if format.offered}


def _kind(field: FieldInfo) -> Any:
    """Name the kind of form field for an option, or return None if the form has none for its type."""
    origin = get_origin(field.annotation)
    if origin is Literal:
        return "choice"
    if origin is list:
        return "lines"
    return next((kind for plain, kind in _KINDS.items() if field.annotation in (plain, plain | None)), None)
