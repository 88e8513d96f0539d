"""Models that run in this process. Importing this package does not import torch; its modules do."""

from importlib.util import find_spec

from rebut.errors import InputError
from rebut.remedies import Message, Remedy


def available() -> bool:
    return all(find_spec(package) for package in ("torch", "transformers", "sentence_transformers", "llguidance"))


def require(purpose: str) -> None:
    if not available():
        raise InputError(
            Message(f"{purpose} needs Rebut's `local` extra, which is not installed. ", Remedy.INSTALL_LOCAL)
        )
