"""Finding a model's files: in a folder, in the Hugging Face cache, or by an announced download."""

import sys
from contextlib import suppress
from functools import partialmethod
from pathlib import Path
from typing import Any

from rebut.errors import InputError

_FILES: dict[str, Any] = {
    "allow_patterns": ["*.json", "*.safetensors", "*.txt", "*.model", "*.jinja"],
    "ignore_patterns": ["onnx/*", "openvino/*", "original/*"],
}


def fetch(name: str) -> str:
    """Return the model's folder, downloading it if needed. A cached model is not checked for updates."""
    folder = str(Path(name).expanduser()) if Path(name).expanduser().is_dir() else _from_hub(name)
    if not _complete(folder):
        raise InputError(f"'{name}' has no config.json, tokenizer and safetensors weights. Name a model that has.")
    return folder


def _from_hub(name: str) -> str:
    import huggingface_hub

    download: Any = huggingface_hub.snapshot_download
    with suppress(OSError, ValueError):
        if _complete(cached := str(download(name, local_files_only=True, **_FILES))):
            return cached
    try:
        size = sum(file.file_size or 0 for file in download(name, dry_run=True, tqdm_class=_silent_bar(), **_FILES))
        print(f"Downloading {name} from Hugging Face ({size / 1e6:,.0f} MB, only this once).", file=sys.stderr)
        return str(download(name, **_FILES))
    except Exception as error:  # Naming, network, permission and disk errors share no base class.
        raise InputError(
            f"Unknown or unreachable model '{name}': it is no folder, and Hugging Face did not supply it "
            f"({type(error).__name__}). Check the name, your connection and your free space."
        ) from error


def _silent_bar() -> type:
    from huggingface_hub.utils.tqdm import tqdm

    return type("SilentBar", (tqdm,), {"__init__": partialmethod(tqdm.__init__, disable=True)})


def _complete(folder: str) -> bool:
    """Say whether a download finished. An interrupted one leaves some of the files."""
    path = Path(folder)
    shards = list(path.glob("*.safetensors"))
    expected = shards[0].stem.partition("-of-")[2] if shards else ""
    return (
        bool(shards)
        and (not expected.isdigit() or len(shards) >= int(expected))
        and (path / "config.json").exists()
        and any((path / name).exists() for name in ("tokenizer.json", "tokenizer.model", "vocab.txt", "spm.model"))
    )
