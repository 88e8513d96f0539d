"""Reading a model's answer as probabilities: it is asked a question, and only the odds of its first word are kept."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import torch
import transformers

from rebut.models.base import ChatMessage, Request
from rebut.models.embedded import generation
from rebut.models.embedded.hub import fetch
from rebut.models.embedded.loading import load_model

_SYSTEM = ChatMessage("system", "Answer with one word.")


def label_logits(name: str, labels: Sequence[str], prompts: Sequence[str]) -> Any:
    """Return, for each prompt, the logit of each label as the start of the answer."""
    with torch.inference_mode():
        if answerer := text_to_text(name):
            tokenizer, model = answerer
            inputs = tokenizer(list(prompts), padding=True, return_tensors="pt").to(model.device)
            start = torch.full((len(prompts), 1), model.config.decoder_start_token_id, device=model.device)
            logits = model(**inputs, decoder_input_ids=start, use_cache=False).logits[:, 0]
        else:
            generator = generation.load(fetch(name))
            tokenizer, requests = (
                generator.tokenizer,
                [Request([_SYSTEM, ChatMessage("user", prompt)], 1) for prompt in prompts],
            )
            logits = torch.stack([generator.next_logits(request) for request in requests])
        spellings = [_first_tokens(tokenizer, label) for label in labels]
        return torch.stack([logits[:, tokens].float().logsumexp(1) for tokens in spellings], 1).cpu().numpy()


def _first_tokens(tokenizer: Any, label: str) -> list[int]:
    return sorted({tokenizer.encode(spelling, add_special_tokens=False)[0] for spelling in (label, label.capitalize())})


@cache
def text_to_text(name: str) -> tuple[Any, Any] | None:
    """Load a text-to-text model and its tokenizer. Return None for a chat model."""
    folder = fetch(name)
    if not transformers.AutoConfig.from_pretrained(folder).is_encoder_decoder:
        return None
    model = load_model(transformers.AutoModelForSeq2SeqLM, folder)
    return transformers.AutoTokenizer.from_pretrained(folder), model
