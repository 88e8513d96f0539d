"""What a model's name stands for: its provider, address, key, profile, context and price."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

import genai_prices
from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from rebut.errors import InputError, nearest
from rebut.models import chatgpt
from rebut.models.prices import Rates, dearest_rates, find_listing, provider_at
from rebut.models.served import OLLAMA_URL, Served, is_local
from rebut.options.base import check_url
from rebut.remedies import Message, Remedy

EMBEDDED_DEFAULT = "local:HuggingFaceTB/SmolLM2-1.7B-Instruct"
_PRESETS = {"local:large": "local:HuggingFaceTB/SmolLM3-3B"}

Effort = Literal["none", "minimal", "low", "medium", "high", "xhigh"]
# Tokens of room for thinking. Each is above the budget that Anthropic's older models are given at that effort.
_ROOM = {None: 3_000, "none": 500, "minimal": 2_000, "low": 4_000, "medium": 12_000, "high": 20_000, "xhigh": 36_000}


@dataclass(frozen=True)
class Provider:
    key_variables: tuple[str, ...] = ()
    needs_key: bool = True
    url_variable: str | None = None
    context_window: int = 128_000  # Assumed for a model that the price list does not know.
    sign_in: str = ""  # What it uses when it has no key, in words that follow a key's remedy.
    listed_as: str | None = None  # Its name in the price list, if that is another.
    is_vendor: bool = True  # Whether it charges for every model, at whatever address it is reached.


PROVIDERS = {
    "openrouter": Provider(("OPENROUTER_API_KEY",), url_variable="OPENROUTER_BASE_URL"),
    "openai": Provider(("OPENAI_API_KEY",), url_variable="OPENAI_BASE_URL"),
    "anthropic": Provider(("ANTHROPIC_API_KEY",), url_variable="ANTHROPIC_BASE_URL"),
    "google": Provider(("GOOGLE_API_KEY", "GEMINI_API_KEY"), url_variable="GOOGLE_GEMINI_BASE_URL"),
    "azure": Provider(("AZURE_OPENAI_API_KEY",), url_variable="AZURE_OPENAI_ENDPOINT"),
    "bedrock": Provider(
        ("AWS_BEARER_TOKEN_BEDROCK",), needs_key=False, listed_as="aws", sign_in=" or your AWS credentials"
    ),
    "vertex": Provider(
        ("GOOGLE_CLOUD_API_KEY",), needs_key=False, listed_as="google", sign_in=" or your gcloud sign-in"
    ),
    "chatgpt": Provider(needs_key=False, listed_as="openai", is_vendor=False),
    "ollama": Provider(
        ("OLLAMA_API_KEY",), needs_key=False, url_variable="OLLAMA_BASE_URL", context_window=32_768, is_vendor=False
    ),
    "compat": Provider(("REBUT_API_KEY",), needs_key=False, context_window=32_768, is_vendor=False),
    "local": Provider(needs_key=False, context_window=8_192, is_vendor=False),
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
_GEMINI_CONTEXT = 1_048_576  # The price list leaves it out for the Pro models, and lacks the newest.
_CACHES_LONG_PREFIXES_ONLY = re.compile(r"gemini-(?![12]\b)|claude-(?:opus-4[.-][56]|haiku-4[.-]5)")
_STATED_SIZE = re.compile(r"(?<![a-z\d.])e?(\d+(?:\.\d+)?)([bm])(?![a-z\d])")  # As in llama-3.2-3b or gemma3:270m.
_UNPUBLISHED_WEIGHTS = ("openai", "anthropic", "google", "x-ai")
_PROVEN_SIZE = 14e9  # Parameters. A smaller model takes the seat test.
_OPENROUTER_FEE = 1.05  # On top of the list price, when it uses the user's own provider key.
_CACHE_WRITE_PREMIUM = 1.25  # What Anthropic and OpenAI's newer models charge, as a multiple of the input price.


def split_effort(name: str) -> tuple[str, str | None]:
    """Split a name such as `openai:gpt-5.4@high` into model and effort.

    Before any other word, @ is part of the name.
    """
    model, at, effort = name.rpartition("@")
    return (model, effort.lower()) if at and effort.lower() in get_args(Effort) else (name, None)


class ModelOptions(BaseModel):
    """What a user may set for one model. It is stored with the run, so it never holds a key."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    profile: Literal["small", "capable"] | None = None
    base_url: str | None = None
    vendor: str | None = None  # Who made it, for the analysis of provider bias.
    key_variable: str | None = Field(None, pattern=r"^[A-Z_][A-Z0-9_]*$")
    context_window: int | None = Field(None, ge=1_024)
    reasoning_tokens: int | None = Field(None, ge=0)
    reasoning_effort: Effort | None = None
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

    def __init__(self, name: str, options: ModelOptions | None = None, served: Served | None = None) -> None:
        self.name = name
        self.options = options or ModelOptions()
        self.served = served or Served()
        self.plain_name, effort = split_effort(name)
        self.effort = effort or self.options.reasoning_effort
        self.provider, colon, self.model_id = _PRESETS.get(self.plain_name, self.plain_name).partition(":")
        if not colon or not self.model_id.strip():
            raise InputError(f"Unknown model '{name}'. Write PROVIDER:NAME, with one of {', '.join(PROVIDERS)}.")
        if self.provider not in PROVIDERS:
            raise InputError(f"Unknown model provider in '{name}'. {nearest(self.provider, PROVIDERS)}")
        if self.provider == "compat" and not self.options.base_url:
            raise InputError(Message(f"{name} has no server address. ", Remedy.NAME_SERVER))
        self._provider = PROVIDERS[self.provider]
        self.embedded = self.provider == "local"
        if self.embedded and self.effort:
            raise InputError(f"{self.plain_name} is embedded, and has no setting for reasoning effort.")
        self.small = self.options.profile == "small" if self.options.profile else self.embedded

    @property
    def base_url(self) -> str | None:
        return self.options.base_url or os.environ.get(self._provider.url_variable or "") or None

    @property
    def endpoint(self) -> str:
        """Name the server that takes this model's requests. Models with the same endpoint share one back-off."""
        return self.base_url or (OLLAMA_URL if self.provider == "ollama" else self.provider)

    @cached_property
    def self_hosted(self) -> bool:
        """Say whether a server of the user's own runs the model, as opposed to passing its requests on."""
        if self.provider == "ollama":
            return "ollama.com" not in self.endpoint and not self.model_id.endswith("cloud")
        return self.provider == "compat" and is_local(self.endpoint) and not self._listed

    @property
    def must_earn_seats(self) -> bool:
        """Say whether the model is small, or local and of unknown size, and has no profile to vouch for it."""
        if self.options.profile:
            return False
        if self.embedded or self.self_hosted:
            return (self.served.parameters or 0) < _PROVEN_SIZE
        return self._stated_size is not None and self._stated_size < _PROVEN_SIZE

    @property
    def _stated_size(self) -> float | None:
        stated = _STATED_SIZE.search(self.model_id.lower())
        return float(stated[1]) * (1e9 if stated[2] == "b" else 1e6) if stated else None

    @property
    def queue(self) -> tuple[str, int | None]:
        """Return the name of this model's queue and its limit on concurrent calls.

        A local Ollama serves one call at a time, and the others would time out there.
        """
        if self.provider == "ollama" and self.self_hosted and not self.options.concurrency:
            return self.endpoint, 1
        return self.plain_name, self.options.concurrency

    @property
    def vendor(self) -> str:
        """Name the model's maker, which is often not who serves it."""
        if self.options.vendor:
            return self.options.vendor
        if self.provider in ("openai", "anthropic", "google"):
            return self.provider
        if self.provider == "bedrock" and (named := re.search(r"([a-z]+)\.[^.]+(\.\d[^.]*)?$", self.model_id)):
            return named[1]
        owner, slash, _ = self.model_id.lower().partition("/")
        family = re.split("[^a-z]", owner)[0] or owner
        return owner if slash else _VENDORS.get(family, family)

    @property
    def key_variables(self) -> tuple[str, ...]:
        return (self.options.key_variable,) if self.options.key_variable else self._provider.key_variables

    def key(self, given: Mapping[str, str]) -> str | None:
        """Find the API key given for this model or its provider, or else the one in the environment."""
        if self.provider == "chatgpt" and not chatgpt.is_signed_in():
            raise InputError(Message(f"{self.name} needs you to sign in with ChatGPT. ", Remedy.SIGN_IN, "."))
        found = [(f"The key for {name}", given.get(name, "")) for name in (self.name, self.plain_name, self.provider)]
        for holder, key in [*found, *((name, os.environ.get(name, "")) for name in self.key_variables)]:
            if key := key.strip():
                if not (key.isascii() and key.isprintable()):
                    raise InputError(f"{holder} holds characters that no key has. Copy the key again.")
                return key
        if self._provider.needs_key or self.options.key_variable:
            raise InputError(Message(f"{self.name} needs a key. ", Remedy.SET_KEY(variable=self.key_variables[0])))
        return None

    @property
    def key_remedy(self) -> str:
        if self.provider == "chatgpt":
            return Remedy.SIGN_IN()
        return Message(Remedy.CHECK_KEY(variable=self.key_variables[0]), self._provider.sign_in)

    @cached_property
    def known_window(self) -> int | None:
        """Return the context, if the user, the server or the price list gives it.

        Ollama gives what it is asked for, at a cost in memory. So there the user's figure, or ours, is a ceiling.
        """
        chosen, served = self.options.context_window, self.served.context
        if self.provider == "ollama" and served:
            default_ceiling = self._provider.context_window if self.self_hosted else served
            return min(served, chosen or default_ceiling)
        listed = self._listed.model.context_window if self._listed else None
        gemini = _GEMINI_CONTEXT if "gemini" in self.model_id and not self.self_hosted else None
        return chosen or served or listed or gemini

    @property
    def context_window(self) -> int:
        return self.known_window or self._provider.context_window

    @property
    def reasoning_tokens(self) -> int:
        """Return the tokens added to every reply's cap for thinking, which providers count against that cap."""
        if self.options.reasoning_tokens is not None:
            return self.options.reasoning_tokens
        return 0 if self.embedded else _ROOM["none" if self.served.thinks is False else self.effort]

    @property
    def usable_tokens(self) -> int:
        """Return how many prompt tokens fit beside a long reply, with a margin for the error of `estimate_tokens`."""
        return self.usable_within(self.context_window)

    def usable_within(self, window: int) -> int:
        for_the_reply = min(self.reasoning_tokens + 8_000, window * 2 // 5)
        return (window - for_the_reply) * 4 // 5

    @cached_property
    def caches(self) -> bool:
        """Say whether to use the provider's cache. A vendor's model has one, unless it is listed without."""
        if self.provider == "chatgpt" or (not self._provider.is_vendor and self.options.input_price is not None):
            return False
        if self._provider.is_vendor and (self.vendor == "anthropic" or not self._listed):
            return True
        return (self._listed_cost(1_000, 0, cache_reads=1_000) or 0) < (self._listed_cost(1_000, 0) or 0)

    @property
    def shortest_cached(self) -> int:
        """Return the tokens from which a prefix is cached. Below 2,048, a cache would save next to nothing."""
        return 4_096 if _CACHES_LONG_PREFIXES_ONLY.search(self.model_id) else 2_048

    @cached_property
    def priced(self) -> bool:
        return self.cost(0, 0) is not None

    @property
    def prices(self) -> tuple[float, float] | None:
        """Return USD for a million tokens in and out, at the rate for short prompts."""
        read, written = self.cost(1_000, 0), self.cost(0, 1_000)
        return None if read is None or written is None else (round(read * 1_000, 6), round(written * 1_000, 6))

    def cost(self, input_tokens: int, output_tokens: int, cache_reads: int = 0, cache_writes: int = 0) -> float | None:
        """Price a request in USD. None means that the price is unknown, which is not the same as free."""
        if self.options.input_price is not None and self.options.output_price is not None:
            price = self.options.input_price
            write_price = price * _CACHE_WRITE_PREMIUM if self.caches else price
            rates = Rates(price, self.options.output_price, cache_read=price, cache_write=write_price)
            return rates.cost(input_tokens, output_tokens, cache_reads, cache_writes)
        is_free = self.provider == "openrouter" and self.model_id.endswith(":free")
        if is_free or self.provider in ("local", "chatgpt"):  # A plan is paid for by the month.
            return 0.0
        return self._listed_cost(input_tokens, output_tokens, cache_reads, cache_writes)

    def charge(
        self, input_tokens: int, output_tokens: int, cache_reads: int = 0, cache_writes: int = 0
    ) -> float | None:
        """Work out what the budget is charged: the cost, or if that is unknown, the cost at the assumed rates."""
        price = self.assumed_rates.cost if self.assumed_rates else self.cost
        return price(input_tokens, output_tokens, cache_reads, cache_writes)

    def most_cost(self, input_tokens: int, output_tokens: int) -> float | None:
        """Work out the charge at the dearest rate, which is that for writing to a cache."""
        costs = [self.charge(input_tokens, output_tokens, cache_writes=writes) for writes in (0, input_tokens)]
        fee = _OPENROUTER_FEE if self.provider == "openrouter" else 1
        return max((cost * fee for cost in costs if cost is not None), default=None)

    @cached_property
    def assumed_rates(self) -> Rates | None:
        """Find the vendor's dearest rates, if this is a vendor's model and its own price is unknown."""
        if self.priced:
            return None
        if self.provider == "openrouter":
            maker = self.model_id.lower().partition("/")[0]
            # OpenRouter's own names, such as openrouter/auto, may lead to any maker's model.
            makers_rates = dearest_rates("openrouter", f"{maker}/") if maker != "openrouter" else None
            return makers_rates or dearest_rates("openrouter")
        if self._provider.is_vendor:
            return dearest_rates(self._provider.listed_as or self.provider)
        seller = provider_at(self.base_url)
        return dearest_rates(seller) if seller else None

    def _listed_cost(
        self, input_tokens: int, output_tokens: int, cache_reads: int = 0, cache_writes: int = 0
    ) -> float | None:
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
        """Find the model's entry in the price list that ships with genai-prices."""
        if self.provider in ("local", "ollama"):
            return None
        if self.provider != "compat":
            return find_listing(self.model_id, provider=self._provider.listed_as or self.provider)
        # A compatible server is known by its address, or else is taken to pass a vendor's model on at list price.
        found = find_listing(self.model_id, url=self.base_url) or find_listing(self.model_id)
        if found and is_local(self.endpoint):  # It runs the model itself, unless nobody but the vendor can.
            return found if found.provider.id in _UNPUBLISHED_WEIGHTS and not self._stated_size else None
        return found
