"""The example that the app offers to a newcomer."""

import base64
import tomllib
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from rebut.server.schemas import Document

_IN_WHEEL = Path(__file__).parent / "cold-store"  # The build copies it here, without the README that has the answer.
_IN_CHECKOUT = Path(__file__).parents[3] / "examples" / "cold-store"
FOLDER = _IN_WHEEL if _IN_WHEEL.is_dir() else _IN_CHECKOUT


class Example(BaseModel):
    question: str
    context: str
    options: list[str]
    require: list[str]
    documents: list[Document]


def example_question() -> dict[str, Any]:
    return tomllib.loads((FOLDER / "question.toml").read_text(encoding="utf-8"))


def example() -> Example:
    root = FOLDER / "documents"
    documents = [
        Document(name=path.relative_to(root).as_posix(), base64=base64.b64encode(path.read_bytes()).decode())
        for path in sorted(root.rglob("*"))
        if path.is_file()
    ]
    return Example(**example_question(), documents=documents)
