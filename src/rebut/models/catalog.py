"""What a model's name stands for: its provider, address, key, profile, context and price."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal
from urllib.parse import urlsplit

import genai_prices
from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from rebut.errors import InputError, nearest

EMBEDDED_DEFAULT = "local:HuggingFaceTB/SmolLM2-1.7B-Instruct"


@dataclass(frozen=True)
class Provider:
    key_variables: tuple[str, ...] = ()
    needs_key: bool = True
    url_variable: str | None = None
    context_window: int = 128_000  # Assumed for a model that the price list does not know.


PROVIDERS = {
    "openrouter": Provider(("OPENROUTER_API_KEY",), url_variable="OPENROUTER_BASE_URL"),
    "openai": Provider(("OPENAI_API_KEY",), url_variable="OPENAI_BASE_URL"),
    "anthropic": Provider(("ANTHROPIC_API_KEY",), url_variable="ANTHROPIC_BASE_URL"),
    "google": Provider(("GOOGLE_API_KEY", "GEMINI_API_KEY"), url_variable="GOOGLE_GEMINI_BASE_URL"),
    "ollama": Provider(("OLLAMA_API_KEY",), needs_key=False, url_variable="OLLAMA_BASE_URL", context_window=4_096),
    "compat": Provider(("REBUT_API_KEY",), needs_key=False, context_window=32_768),
    "local": Provider(needs_key=False, context_window=8_192),
}
_VENDORS = {
    "claude": "anthropic",
    "gemini": "google",
    "gemma": "google",
    "gpt": "openai",
    "grok": "x-ai",
    "llama": "meta-llama",
    "mistral": "mistralai",
}


def check_url(url: str | None) -> str | None:
    if url is None:
        return None
    parts = urlsplit(url)
    if parts.username or parts.password or parts.query:
        raise ValueError("must not hold a password or query, since it is stored; put the key in REBUT_API_KEY")
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("must be a URL such as http://localhost:8000/v1")
    return url


class ModelOptions(BaseModel):
    """What a user may set for one model. It is stored with the run, so it never holds a key."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    profile: Literal["small", "capable"] | None = None
    base_url: str | None = None
    vendor: str | None = None  # Who made it, for the analysis of provider bias.
    key_variable: str | None = Field(None, pattern=r"^[A-Z_][A-Z0-9_]*$")
    context_window: int | None = Field(None, ge=1_024)
    reasoning_tokens: int | None = Field(None, ge=0)
    concurrency: int | None = Field(None, ge=1)
    input_price: float | None = Field(None, ge=0)  # USD per million tokens.
    output_price: float | None = Field(None, ge=0)

    _url = field_validator("base_url")(check_url)

    @model_validator(mode="after")
    def _both_prices(self) -> "ModelOptions":
        if (self.input_price is None) != (self.output_price is None):
            raise ValueError("needs both input_price and output_price, or neither")
        return self


class ModelCard:
    """Facts about a model that cost nothing to learn."""

    def __init__(self, name: str, options: ModelOptions | None = None) -> None:
        self.name = name
        self.options = options or ModelOptions()
        self.provider, colon, self.model_id = name.partition(":")
        if not colon or not self.model_id.strip():
            raise InputError(f"Unknown model '{name}'. Write PROVIDER:NAME, with one of {', '.join(PROVIDERS)}.")
        if self.provider not in PROVIDERS:
            raise InputError(f"Unknown model provider in '{name}'. {nearest(self.provider, PROVIDERS)}")
        if self.provider == "compat" and not self.options.base_url:
            raise InputError(f"{name} has no server address. Add --base-url, such as http://localhost:8000/v1.")
        self._provider = PROVIDERS[self.provider]
        self.embedded = self.provider == "local"
        self.small = self.options.profile == "small" if self.options.profile else self.embedded

    @property
    def base_url(self) -> str | None:
        return self.options.base_url or os.environ.get(self._provider.url_variable or "") or None

    @property
    def endpoint(self) -> str:
        """Models with the same endpoint share one back-off."""
        return self.base_url or self.provider

    @property
    def vendor(self) -> str:
        """Who made the model, which is often not who serves it."""
        owner, slash, _ = self.model_id.lower().partition("/")
        family = re.split("[^a-z]", owner)[0] or owner
        guess = owner if slash else _VENDORS.get(family, family)
        return self.options.vendor or (self.provider if self.provider in ("openai", "anthropic", "google") else guess)

    @property
    def key_variables(self) -> tuple[str, ...]:
        return (self.options.key_variable,) if self.options.key_variable else self._provider.key_variables

    def key(self, given: Mapping[str, str]) -> str | None:
        """The one given for this model or its provider, or else the environment's."""
        found = [(f"The key for {name}", given.get(name, "")) for name in (self.name, self.provider)]
        for holder, key in [*found, *((name, os.environ.get(name, "")) for name in self.key_variables)]:
            if key := key.strip():
                if not (key.isascii() and key.isprintable()):
                    raise InputError(f"{holder} holds characters that no key has. Copy the key again.")
                return key
        if self._provider.needs_key or self.options.key_variable:
            raise InputError(f"{self.name} needs a key. Set {self.key_variables[0]} in the environment or in .env.")
        return None

    @cached_property
    def context_window(self) -> int:
        listed = self._listed and self._listed.model.context_window
        return self.options.context_window or listed or self._provider.context_window

    @property
    def reasoning_tokens(self) -> int:
        """Room added to every reply for thinking, which providers count against the same cap."""
        given = self.options.reasoning_tokens
        return given if given is not None else 0 if self.embedded else 3_000

    @property
    def usable_tokens(self) -> int:
        """How much prompt fits beside a long reply, in the tokens of `estimate_tokens`, with a margin for its error."""
        reply = min(self.reasoning_tokens + 8_000, self.context_window * 2 // 5)
        return (self.context_window - reply) * 4 // 5

    @cached_property
    def caches(self) -> bool:
        """Whether a prefix that was sent before costs less."""
        return (self.cost(1_000, 0, cache_reads=1_000) or 0) < (self.cost(1_000, 0) or 0)

    @property
    def priced(self) -> bool:
        return self.cost(0, 0) is not None

    def cost(self, input_tokens: int, output_tokens: int, cache_reads: int = 0, cache_writes: int = 0) -> float | None:
        """In USD. None means that the price is unknown, which is not the same as free."""
        if self.options.input_price is not None and self.options.output_price is not None:
            return (input_tokens * self.options.input_price + output_tokens * self.options.output_price) / 1e6
        if self.embedded:
            return 0.0
        if not self._listed:
            return None
        if self.vendor == "google":  # Its listed price for a write is only the fee for storage.
            cache_writes = 0
        usage = genai_prices.Usage(
            input_tokens=max(input_tokens, cache_reads + cache_writes),
            output_tokens=output_tokens,
            cache_read_tokens=cache_reads,
            cache_write_tokens=cache_writes,
        )
        return float(self._listed.model.calc_price(usage, self._listed.provider).total_price)

    @cached_property
    def _listed(self) -> genai_prices.types.PriceCalculation | None:
        """The model's entry in the price list that ships with genai-prices."""
        if self.provider in ("local", "ollama"):
            return None
        # A compatible server is known by its address, or else is taken to pass a vendor's model on at list price.
        guesses = [(None, self.base_url), (None, None)] if self.provider == "compat" else [(self.provider, None)]
        probe = genai_prices.Usage(input_tokens=1_000, output_tokens=1_000)
        for provider, url in guesses:
            try:
                found = genai_prices.calc_price(probe, self.model_id, provider_id=provider, provider_api_url=url)  # type: ignore[call-overload]
            except LookupError:
                continue
            if found.total_price or self.model_id.endswith(":free"):  # An entry without prices adds up to zero.
                return found  # type: ignore[no-any-return]
        return None
