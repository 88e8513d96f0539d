"""Batched decoding, with a seed, a stopping rule and an optional JSON schema for each row."""

import json
import re
from functools import cached_property, lru_cache
from typing import Any, Literal

import llguidance
import llguidance.hf
import torch
import transformers

from rebut.models.base import Completion, ModelError, OnText, Request
from rebut.models.embedded.loading import load_model
from rebut.models.embedded.runtime import checkpoint, device

_QUANTISE_FROM = 10**9  # Parameters. Smaller models are quick enough as they are, and suffer more from rounding.
_TOP_K = 40
_SHORT_PROMPT = 400  # Tokens.
_CACHE_TOKENS = 8_000  # In one batch. The default model keeps 0.4 MB for each.
# Some chat templates would ask for pages of thinking, or add today's date and so change the answer from day to day.
_TEMPLATE_OPTIONS = {"enable_thinking": False, "strftime_now": lambda _: "unknown"}
_SENTENCE_END = re.compile(
    r"(?<!\b[A-Z])(?<!\n\d)(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)[.!?][\"”')]?(?=\s)|[。！？]|\S(?=\s*\n\s*\n)"
)


@lru_cache(maxsize=3)
def load(folder: str) -> "Generator":
    return Generator(folder)


class Generator:
    def __init__(self, folder: str) -> None:
        self.model = load_model(transformers.AutoModelForCausalLM, folder, eight_bit_from=_QUANTISE_FROM)
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        self.device = device()
        ends = self.model.generation_config.eos_token_id
        self.end_tokens = {self.tokenizer.eos_token_id, *(ends if isinstance(ends, list) else [ends])} - {None}
        self._window: int = getattr(self.model.config, "max_position_embeddings", 2**20)
        specials = {*self.tokenizer.all_special_tokens, *self.tokenizer.get_added_vocab()}
        self._control = re.compile("|".join(re.escape(token) for token in specials if token[:1] in "<[") or "(?!)")
        self._last: tuple[list[int], Any] = ([], None)
        self.model.get_input_embeddings().register_forward_hook(lambda *_: checkpoint())

    @cached_property
    def vocabulary(self) -> Any:
        return llguidance.hf.from_tokenizer(self.tokenizer, n_vocab=self.model.config.vocab_size)

    def generate(self, batch: list[tuple[Request, OnText | None]]) -> list[Completion | ModelError]:
        rows = [_Row(self, request, on_text) for request, on_text in batch]
        fitting = [row for row in rows if len(row.prompt) + row.request.max_tokens <= self._window]
        with torch.inference_mode():
            for group in _groups(fitting):
                self._decode(group)
        too_long = ModelError("too_long", f"the model reads at most {self._window:,} tokens")
        return [row.completion() if row in fitting else too_long for row in rows]

    def next_logits(self, request: Request) -> torch.Tensor:
        """Return the logits of the reply's first token, reusing the cache of what the previous prompt shares."""
        prompt = self.encode(request)
        cache, known = self._prefix([prompt])
        logits = self.model(self._tensor([prompt[known:]]), cache=cache, logits_to_keep=1).logits[0, -1]
        self._last = (prompt, cache)
        return logits

    def encode(self, request: Request) -> list[int]:
        """Tokenize the prompt, without control tokens inside messages: they would let a source speak as the system."""
        chat = [
            {"role": message.role, "content": self._control.sub(" ", message.content)} for message in request.messages
        ]
        text = self.tokenizer.apply_chat_template(chat, tokenize=False, add_generation_prompt=True, **_TEMPLATE_OPTIONS)
        return list(
            self.tokenizer.encode(text + self._control.sub(" ", request.opening_words), add_special_tokens=False)
        )

    def _decode(self, rows: list["_Row"]) -> None:
        # Reading the prompts is most of the work, so the start that they share is read once. Padding goes
        # between that and each row's own part, where the mask hides it.
        cache, shared = self._prefix([row.prompt for row in rows])
        width, alone = max(len(row.prompt) for row in rows), len(rows) == 1
        gaps = [width - len(row.prompt) for row in rows]
        tokens = self._tensor([[0] * gap + row.prompt[shared:] for gap, row in zip(gaps, rows, strict=True)])
        mask = self._tensor([[1] * shared + [0] * gap + [1] * (width - shared - gap) for gap in gaps])
        while True:
            positions = (mask.cumsum(1) - 1).clamp(min=0)[:, -tokens.shape[1] :]
            output = self.model(tokens, mask, position_ids=positions, cache=cache, logits_to_keep=1)
            for row, logits in zip(rows, output.logits[:, -1].float().cpu(), strict=True):
                row.advance(logits)
            going = [n for n, row in enumerate(rows) if row.finish is None]
            if not going:
                if alone:
                    self._last = ([*rows[0].prompt, *rows[0].tokens[:-1]], cache)
                return
            if len(going) < len(rows):
                cache.batch_select_indices(self._tensor(going))
                rows, mask = [rows[n] for n in going], mask[going]
            tokens = self._tensor([row.tokens[-1:] for row in rows])
            mask = torch.cat([mask, torch.ones_like(tokens)], 1)

    def _prefix(self, prompts: list[list[int]]) -> tuple[Any, int]:
        """Return a cache of the prompts' common start, and its length. Reuse the cache of the last unbatched reply."""
        (known, cache), self._last = self._last, ([], None)
        reused = _shared_length([[*known, -1], *prompts])
        # Other kinds of layer cannot rewind.
        if reused and all(type(layer) is transformers.DynamicLayer for layer in cache.layers):
            cache.crop(reused - len(known))
        else:
            cache, reused = transformers.DynamicCache(config=self.model.config), 0
        shared = _shared_length(prompts) if len(prompts) > 1 else reused
        if shared > reused:
            self.model(self._tensor([prompts[0][reused:shared]]), cache=cache, logits_to_keep=1)
        if shared and len(prompts) > 1:
            cache.batch_repeat_interleave(len(prompts))
        return cache, shared

    def _tensor(self, values: list[Any]) -> torch.Tensor:
        return torch.tensor(values, device=self.device)


class _Row:
    """One reply that is being generated."""

    def __init__(self, generator: Generator, request: Request, on_text: OnText | None) -> None:
        self.request = request
        self.prompt = generator.encode(request)
        self.tokens: list[int] = []
        self.finish: Literal["stop", "length"] | None = None
        self._generator = generator
        self._on_text = on_text
        self._text = ""
        self._random = torch.Generator().manual_seed(request.seed or 0)
        self._grammar = None
        if request.schema:
            layout = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}
            grammar = llguidance.LLMatcher.grammar_from_json_schema(
                json.dumps(_closed(request.schema)), defaults=layout
            )
            self._grammar = llguidance.LLMatcher(generator.vocabulary, grammar)

    def advance(self, logits: torch.Tensor) -> None:
        token = self._choose(logits)
        self.tokens.append(token)
        self._text = self._generator.tokenizer.decode(self.tokens, skip_special_tokens=True)
        if self._grammar:
            self._grammar.consume_token(token)
        if token in self._generator.end_tokens or (self._grammar and self._grammar.is_stopped()):
            self.finish = "stop"
        elif not self._grammar and (end := self._natural_end()):
            self._text, self.finish = self._text[:end], "stop"
        elif len(self.tokens) >= self.request.max_tokens:
            self.finish = "length"
        if self._on_text:
            self._on_text(self.request.opening_words + self._text)

    def completion(self) -> Completion:
        text = self.request.opening_words + self._text if self._text.strip() else ""
        counts = {"input_tokens": len(self.prompt), "output_tokens": len(self.tokens)}
        return Completion(text, self.finish or "length", cost_usd=0.0, **counts)  # type: ignore[arg-type]

    def _choose(self, logits: torch.Tensor) -> int:
        if self._grammar:
            allowed = torch.frombuffer(bytearray(self._grammar.compute_logit_bias()), dtype=torch.uint8)
            logits = logits.masked_fill(allowed[: len(logits)] == 0, -torch.inf)
        if not self.request.temperature:
            return int(logits.argmax())
        best = logits.topk(_TOP_K)
        weights = (best.values / self.request.temperature).softmax(0)
        return int(best.indices[torch.multinomial(weights, 1, generator=self._random)])

    def _natural_end(self) -> int | None:
        """Find the end of the last allowed full sentence. Small models run on regardless of instructions."""
        if not self.request.sentences:
            return None
        ends = [match.end() for match in _SENTENCE_END.finditer(self._text)]
        if len(ends) >= self.request.sentences:
            return ends[self.request.sentences - 1]
        return ends[-1] if ends and len(self.tokens) >= self.request.max_tokens else None


def _closed(node: Any) -> Any:
    """Forbid additional keys throughout a schema, since a small model would run on in them."""
    if isinstance(node, dict):
        inner = {key: _closed(value) for key, value in node.items()}
        return (
            {"additionalProperties": False} | inner if node.get("type") == "object" and "properties" in node else inner
        )
    return [_closed(child) for child in node] if isinstance(node, list) else node


def _groups(rows: list[_Row]) -> list[list[_Row]]:
    """Group rows for batched decoding. Long prompts go together only if they share most of their text."""
    groups: list[list[_Row]] = []
    for row in sorted(rows, key=lambda row: (len(row.prompt) > _SHORT_PROMPT, row.prompt)):
        joined = [*groups[-1], row] if groups else []
        longest = max((len(member.prompt) for member in joined), default=0)
        alike = joined and (
            longest <= _SHORT_PROMPT or _shared_length([member.prompt for member in joined]) > longest / 2
        )
        if alike and longest * len(joined) <= _CACHE_TOKENS:
            groups[-1] = joined
        else:
            groups.append([row])
    return groups


def _shared_length(prompts: list[list[int]]) -> int:
    shortest = min(map(len, prompts)) - 1
    return next((n for n in range(shortest) if any(prompt[n] != prompts[0][n] for prompt in prompts)), shortest)
