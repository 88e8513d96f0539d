"""Finding a model's files: in a folder, in the Hugging Face cache, or by an announced download."""

import sys
from contextlib import suppress
from pathlib import Path

from rebut.errors import InputError

_WANTED = ["*.json", "*.safetensors", "*.txt", "*.model", "*.jinja"]
_OTHER_RUNTIMES = ["onnx/*", "openvino/*", "original/*"]


def fetch(name: str) -> str:
    """The folder that holds the model. A cached model is used as it is, with no check for updates."""
    from huggingface_hub import snapshot_download

    if Path(name).expanduser().is_dir():
        folder = str(Path(name).expanduser())
    else:
        patterns = {"allow_patterns": _WANTED, "ignore_patterns": _OTHER_RUNTIMES}
        with suppress(OSError, ValueError):
            if _complete(folder := snapshot_download(name, local_files_only=True, **patterns)):  # type: ignore[call-overload]
                return str(folder)
        try:
            size = sum(file.file_size or 0 for file in snapshot_download(name, dry_run=True, **patterns))  # type: ignore[call-overload]
            print(f"Downloading {name} from Hugging Face ({size / 1e6:,.0f} MB, only this once).", file=sys.stderr)
            folder = snapshot_download(name, **patterns)  # type: ignore[call-overload]
        except Exception as error:  # Naming, network, permission and disk errors share no base class.
            raise InputError(
                f"Unknown or unreachable model '{name}': it is no folder, and Hugging Face did not supply it "
                f"({type(error).__name__}). Check the name, your connection and your free space."
            ) from error
    if not _complete(folder):
        raise InputError(f"'{name}' has no config.json, tokenizer and safetensors weights. Name a model that has.")
    return folder


def _complete(folder: str) -> bool:
    """Whether a download finished. An interrupted one leaves some of the files."""
    path = Path(folder)
    shards = list(path.glob("*.safetensors"))
    expected = shards[0].stem.partition("-of-")[2] if shards else ""
    return (
        bool(shards)
        and (not expected.isdigit() or len(shards) >= int(expected))
        and (path / "config.json").exists()
        and any((path / name).exists() for name in ("tokenizer.json", "tokenizer.model", "vocab.txt", "spm.model"))
    )
