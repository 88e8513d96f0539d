"""Choosing a default model: what there is to choose from, and saving a choice that works."""

import os
from collections.abc import Iterator
from pathlib import Path

import tomlkit
from pydantic import BaseModel, Field

from rebut.errors import InputError
from rebut.models import chatgpt, served
from rebut.models.catalog import PROVIDERS, ModelCard, ModelOptions
from rebut.readers.plain import decode
from rebut.record.home import write_privately
from rebut.runner import checkup
from rebut.runner.config import Config, config_file, load_config

CHATGPT_MODEL = "chatgpt:gpt-6.1-sol"
# A capable model at a middling price, for each provider that needs nothing but a key.
_SUGGESTED = (
    "anthropic:claude-sonnet-5-5",
    "openai:gpt-6.1-sol",
    "google:gemini-3.8-flash",
    "openrouter:anthropic/claude-sonnet-5.5",
)
_USUAL_ADDRESSES = (served.OLLAMA_URL, "http://localhost:1234/v1", "http://localhost:8080/v1")  # LM Studio, llama.cpp.
_MOST_FROM_A_SERVER = 12


class ModelChoice(BaseModel):
    model: str
    base_url: str | None = None
    paid: bool = Field(description="Whether each call is charged for, or counts against a plan.")
    about: str = Field(description="Where it was found, and what it costs.")


class SetupResult(BaseModel):
    model: checkup.ModelStatus = Field(description="The model, with the result of its test.")
    saved_in: str | None = Field(description="The configuration file. Null if the model did not work.")
    other_roles: dict[str, str] = Field(default={}, description="Roles for which that file names another model.")


def local_addresses(base_url: str | None = None) -> list[str]:
    """List where to look for a server: at the address that the user has named, or else at the usual ones."""
    named = base_url or os.environ.get("OLLAMA_BASE_URL")
    return [named] if named else list(_USUAL_ADDRESSES)


def find_choices(*, local: bool, base_url: str | None = None) -> list[ModelChoice]:
    """List the models that a key or a sign-in opens. Only with `local` is any server asked for its own."""
    addresses = local_addresses(base_url) if local else []
    choices = [choice for address in addresses for choice in _served_at(address)]
    if chatgpt.is_signed_in():
        choices.append(ModelChoice(model=CHATGPT_MODEL, paid=True, about="Uses your ChatGPT plan's allowance."))
    for card in map(ModelCard, _SUGGESTED):
        if variable := next(filter(os.environ.get, PROVIDERS[card.provider].key_variables), None):
            input_price, output_price = card.prices or (0, 0)
            about = f"Paid, with {variable}: ${input_price:g} in and ${output_price:g} out for a million tokens."
            choices.append(ModelChoice(model=card.name, paid=True, about=about))
    return choices


def _served_at(address: str) -> Iterator[ModelChoice]:
    if names := served.ollama_models(address):
        provider = "ollama"
    else:
        provider, names = "compat", served.compatible_models(address)
    base_url = None if address == served.OLLAMA_URL and provider == "ollama" else address
    for name in names[:_MOST_FROM_A_SERVER]:
        card = ModelCard(f"{provider}:{name}", ModelOptions(base_url=address))
        about = f"Runs at {address}." if card.self_hosted else f"Through {address}, to a service that may charge."
        yield ModelChoice(model=card.name, base_url=base_url, paid=not card.self_hosted, about=about)


async def choose(model: str, base_url: str | None, path: str | os.PathLike[str] | None) -> SetupResult:
    """Test a model, and if it works save it as the default in the named configuration file, or the usual one."""
    file = config_file(path)
    config = load_config(file) if file.exists() else Config()
    config.web = None
    found = checkup.describe([model], base_url, config, {})
    await checkup.try_each(found, [model], base_url, config, {})
    [status] = found.models
    if not (status.test and status.test.works):
        return SetupResult(model=status, saved_in=None)
    _save(file, model, base_url)
    others = {role: name for role, name in config.roles.items() if name != model}
    return SetupResult(model=status, saved_in=str(file), other_roles=others)


def _save(file: Path, model: str, base_url: str | None) -> None:
    """Change the default model, and keep the rest of the file as it is written."""
    try:
        document = tomlkit.parse(decode(file.read_bytes()) if file.exists() else "")
        document["model"] = model
        if base_url:
            tables = document.setdefault("models", tomlkit.table(is_super_table=True))
            tables.setdefault(model, {})["base_url"] = base_url
        write_privately(file.resolve(), document.as_string())
    except OSError as error:
        raise InputError(f"Cannot write {file}: {error.strerror}.") from error
