"""The stand-in's own account: what each request costs by its provider's cache rules, whatever the reply reports."""

import json
import re
import threading
from dataclasses import dataclass
from os.path import commonprefix

import genai_prices


@dataclass(frozen=True)
class Tokens:
    input: int  # Includes those read from the cache and written to it.
    output: int
    read: int = 0
    written: int = 0


@dataclass(frozen=True)
class Rules:
    shortest: int  # Tokens.
    marked: bool = False  # Only prefixes that end at a mark are stored, and storing costs extra.
    marks_last: bool = False  # The end of the request counts as a mark, unless the request says otherwise.


def rules_for(model):
    if "claude" in model:
        return Rules(1_024, marked=True)
    if re.search(r"gpt-(5\.[6-9]|[6-9])", model):
        return Rules(1_024, marked=True, marks_last=True)
    if "gemini" in model:
        return Rules(4_096)
    return Rules(1_024) if "gpt" in model else None


class Account:
    """A schema comes before the messages, so a new one voids the cache. An entry is there once a reply begins."""

    def __init__(self, prices=None):
        self.prices = prices  # USD for a million tokens in and out. Without it, the model's list price.
        self._entries = {}
        self._lock = threading.Lock()

    def read(self, request, blocks, schema):
        """The tokens read from the cache and written to it, and the entries to `keep` when the reply begins."""
        rules = rules_for(request.model)
        if not rules:
            return 0, 0, []
        options = request.body.get("prompt_cache_options", {})
        last = "cache_control" in request.body or (rules.marks_last and options.get("mode") != "explicit")
        text, ends, marks = "", [], []
        for number, (block, marked) in enumerate(blocks, 1):
            text += block
            ends.append(text)
            if (marked or (last and number == len(blocks))) and len(text) // 4 >= rules.shortest:
                marks.append(text)
        shelf = (request.model, json.dumps(schema))
        with self._lock:
            held = list(self._entries.get(shelf, ()))
        if not rules.marked:
            common = max((len(commonprefix([text, entry])) // 4 for entry in held), default=0)  # noqa: RUF071
            return common // 128 * 128 if common >= rules.shortest else 0, 0, [(shelf, text)]
        reach = len(marks[-1]) if marks else 0
        found = max((len(end) for end in ends if len(end) <= reach and end in held), default=0)
        return found // 4, (reach - found) // 4, [(shelf, mark) for mark in marks]

    def keep(self, entries):
        with self._lock:
            for shelf, text in entries:
                self._entries.setdefault(shelf, set()).add(text)

    def price(self, model, tokens):
        if self.prices:
            return (tokens.input * self.prices[0] + tokens.output * self.prices[1]) / 1e6
        usage = genai_prices.Usage(
            input_tokens=tokens.input,
            output_tokens=tokens.output,
            cache_read_tokens=tokens.read,
            cache_write_tokens=tokens.written,
        )
        provider = "openrouter" if "/" in model else "aws" if "anthropic." in model else None
        try:
            return float(genai_prices.calc_price(usage, model, provider_id=provider).total_price)
        except LookupError:
            return 0.0
