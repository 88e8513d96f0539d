"""The routes that read an uploaded file of claims or of questions, so that a form can show and send its rows."""

import re
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from fastapi import APIRouter

from rebut.errors import InputError
from rebut.formats.check.claim_files import read_claims
from rebut.options.check import Given
from rebut.server.context import Server
from rebut.server.schemas import Document
from rebut.studies.questions import Question, read_questions

router = APIRouter()

T = TypeVar("T")


@router.post("/claims")
def claims(server: Server, file: Document) -> list[Given]:
    """Read a file for the option `claims` of a check. Nothing is stored."""
    return _read(server, file, read_claims)


@router.post("/questions")
def questions(server: Server, file: Document) -> list[Question]:
    """Read the questions of a comparison, or the motions of a tournament. Nothing is stored."""
    return _read(server, file, read_questions)


def _read(server: Server, file: Document, read: Callable[[Path], list[T]]) -> list[T]:
    (upload,) = server.hosting.uploads([file])
    suffix = re.search(r"\.[A-Za-z]{1,8}$", upload.name)
    with TemporaryDirectory() as folder:
        path = Path(folder, f"list{suffix[0] if suffix else '.txt'}")
        path.write_bytes(upload.data)
        try:
            return read(path)
        except InputError as error:
            raise InputError(str(error).replace(str(path), upload.name)) from None
