"""Loading a model for this machine. On x86 processors its eight-bit weights are made once and kept in the cache."""

import sys
from pathlib import Path
from typing import Any

import huggingface_hub
import torch
from filelock import FileLock
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from transformers.activations import NewGELUActivation

from rebut.errors import StoreError
from rebut.models.embedded import int8
from rebut.models.embedded.runtime import checkpoint, device, quieten
from rebut.text import digest

_FORMAT = 1  # Raise it when the prepared weights change their meaning.
_KEPT_FROM = 10**8  # Parameters. A smaller model is prepared in a moment.
_NARROWEST = 64  # Outputs of a layer. A classifier's last one stays exact.


def load_model(kind: Any, folder: str, *, eight_bit_from: float = 0) -> Any:
    """Load a model with the transformers class `kind`. With fewer parameters than `eight_bit_from` it stays float32."""
    quieten()
    model = kind.from_pretrained(folder, dtype="auto").eval()  # The files are mapped, and read only where used.
    if device() != "cpu":
        return (model if model.can_generate() else model.float()).to(device())
    if (size := model.num_parameters()) >= eight_bit_from:
        kept = prepared_folder(folder) if size >= _KEPT_FROM and int8.supported() else None
        if kept and not kept.is_dir():
            _prepare(model, kept)
            model = kind.from_pretrained(folder, dtype="auto").eval()  # This frees what preparing had to read.
        shrink(model, kept)
    for name, layer in list(model.named_modules()):
        if isinstance(layer, NewGELUActivation):
            model.set_submodule(name, torch.nn.GELU("tanh"))  # The same function in one pass instead of eight.
        elif isinstance(layer, torch.nn.Embedding) and layer.num_embeddings > 10_000:
            layer.register_forward_hook(lambda _, __, rows: rows.float())  # Few of a vocabulary's rows are ever read.
        else:
            for parameter in layer.parameters(recurse=False):
                parameter.data = parameter.data.float()
    return model


def shrink(model: Any, kept: Path | None = None) -> None:
    """Give a model eight-bit layers where the processor has them, from the weights in `kept` or else from its own."""
    for name in _layers(model) if device() == "cpu" and int8.supported() else []:
        checkpoint()
        layer = model.get_submodule(name)
        model.set_submodule(
            name, int8.Int8Linear(**(_read(kept, name) if kept else int8.quantise(layer)), bias=layer.bias)
        )


def prepared_folder(folder: str) -> Path:
    """Return the folder for a model's eight-bit weights. Its name changes if the model's files do."""
    files = [path.resolve() for path in sorted(Path(folder).glob("*.safetensors"))]
    name = digest(_FORMAT, [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files])
    return Path(huggingface_hub.constants.HF_ASSETS_CACHE) / "rebut" / name[:16]


def _layers(model: Any) -> list[str]:
    """List the layers to quantise.

    A text-to-text model's last layer stays exact, because rounding it moves the odds three times as far as all the
    rest.
    """
    modules = model.named_modules()
    wide = [name for name, layer in modules if isinstance(layer, torch.nn.Linear) and layer.out_features >= _NARROWEST]
    return [name for name in wide if name != "lm_head" or not model.config.is_encoder_decoder]


def _prepare(model: Any, kept: Path) -> None:
    """Write eight-bit weights, one file a layer so that they are never in memory twice.

    The folder appears only when it is whole.
    """
    try:
        kept.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(kept.with_suffix(".lock")):
            if kept.is_dir():
                return
            size = model.num_parameters() / 1e6
            print(f"Preparing a model for this processor ({size:,.0f} MB in {kept}, only this once).", file=sys.stderr)
            draft = kept.with_suffix(".part")
            draft.mkdir(exist_ok=True)
            for name in _layers(model):
                checkpoint()
                save_file(int8.quantise(model.get_submodule(name)), draft / f"{name}.safetensors")
            draft.rename(kept)
    except (OSError, SafetensorError) as error:
        raise StoreError(f"Cannot write {kept}: {error}. Free some space, or set HF_ASSETS_CACHE.") from error


def _read(kept: Path, name: str) -> dict[str, Any]:
    try:
        return dict(load_file(kept / f"{name}.safetensors"))
    except (OSError, SafetensorError) as error:
        raise StoreError(f"The prepared weights in {kept} are damaged. Delete that folder to renew them.") from error
