"""Running the encoders on one batch: embeddings of texts, and the logits of pairs of texts."""

from functools import cache, partial
from typing import Any

import torch
import transformers

from rebut.errors import InputError
from rebut.models.embedded.hub import fetch
from rebut.models.embedded.loading import load_model, shrink
from rebut.models.embedded.runtime import device, quieten

_LONGEST = 512  # Tokens.
_NLI_LABELS = ("entailment", "neutral", "contradiction")


def vectors(name: str, texts: list[str]) -> Any:
    return _embedder(name).encode(texts, normalize_embeddings=True, show_progress_bar=False)


def logits(name: str, pairs: list[tuple[str, str]]) -> Any:
    tokenizer, model = _cross_encoder(name)
    first, second = map(list, zip(*pairs, strict=True))
    inputs = tokenizer(first, second, padding=True, truncation=True, max_length=_LONGEST, return_tensors="pt")
    with torch.inference_mode():
        return model(**inputs.to(model.device)).logits.squeeze(1).float().cpu().numpy()


def nli_logits(name: str, pairs: list[tuple[str, str]]) -> Any:
    labels = {label.lower(): int(n) for n, label in _cross_encoder(name)[1].config.id2label.items()}
    if not labels.keys() >= set(_NLI_LABELS):
        raise InputError(f"{name} is not an entailment model: it lacks the labels {', '.join(_NLI_LABELS)}.")
    return logits(name, pairs)[:, [labels[label] for label in _NLI_LABELS]]


@cache
def _embedder(name: str) -> Any:
    from sentence_transformers import SentenceTransformer  # Slow to import, and `check` may not need it.

    quieten()
    model = SentenceTransformer(fetch(name), device=device(), local_files_only=True)
    shrink(model)
    return model


@cache
def _cross_encoder(name: str) -> tuple[Any, Any]:
    model = load_model(transformers.AutoModelForSequenceClassification, fetch(name))
    for layer in model.modules():
        if type(layer).__name__ == "DisentangledSelfAttention" and layer.relative_attention:
            layer.register_forward_pre_hook(partial(_nearby_positions, layer.pos_ebd_size), with_kwargs=True)
    return transformers.AutoTokenizer.from_pretrained(fetch(name)), model


def _nearby_positions(reach: int, layer: Any, args: Any, kwargs: Any) -> tuple[Any, Any]:
    """Leave out those of DeBERTa's 512 relative positions that a short text cannot have. The result is the same."""
    layer.pos_ebd_size = span = min(reach, args[0].shape[1])
    return args, kwargs | {"rel_embeddings": kwargs["rel_embeddings"][reach - span : reach + span]}
