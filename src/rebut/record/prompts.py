"""Long prompts are stored in pieces, so that the documents and claims which calls share take their space once."""

import hashlib
import zlib
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from sqlalchemy import Connection, delete, select

from rebut.record.databases import in_batches, insert_new
from rebut.record.tables import calls, prompt_pieces, states

_SHORT = 2_000  # Characters. A message of this length is stored whole.
_LEAST_PIECE = 600
_ENDS_ONE_IN = 8  # About one line in this many may end a piece.
_NAME_LENGTH = 16

Request = dict[str, Any]


def split_request(request: Request) -> tuple[Request, dict[str, str]]:
    """Return the request with names in place of its long messages, and the text of each name."""
    messages = []
    pieces: dict[str, str] = {}
    for message in request["messages"]:
        if len(message["content"]) <= _SHORT:
            messages.append(message)
            continue
        named = _pieces(message["content"])
        pieces.update(named)
        messages.append(message | {"content": None, "pieces": " ".join(name for name, _ in named)})
    return request | {"messages": messages}, pieces


def keep_pieces(connection: Connection, case_id: str, pieces: Mapping[str, str]) -> None:
    rows = [{"case_id": case_id, "name": name, "text": pieces[name]} for name in sorted(pieces)]
    insert_new(connection, prompt_pieces, rows)


def drop_unused_pieces(connection: Connection, case_id: str) -> None:
    of_case = calls.c.run_id.in_(select(states.c.run_id).where(states.c.case_id == case_id))
    used = _names_in(connection.scalars(select(calls.c.request).where(of_case)))
    own = prompt_pieces.c.case_id == case_id
    stored = set(connection.scalars(select(prompt_pieces.c.name).where(own)))
    for batch in in_batches(stored - used):
        connection.execute(delete(prompt_pieces).where(own, prompt_pieces.c.name.in_(batch)))


def whole_requests(connection: Connection, case_id: str, requests: Sequence[Request]) -> list[Request]:
    """Put stored requests together again."""
    pieces: dict[str, str] = {}
    for batch in in_batches(_names_in(requests)):
        wanted = (prompt_pieces.c.case_id == case_id) & prompt_pieces.c.name.in_(batch)
        pieces.update((row.name, row.text) for row in connection.execute(select(prompt_pieces).where(wanted)))

    def whole(message: dict[str, Any]) -> dict[str, Any]:
        if "pieces" not in message:
            return message
        content = "".join(pieces[name] for name in message["pieces"].split())
        return {key: value for key, value in message.items() if key != "pieces"} | {"content": content}

    return [request | {"messages": list(map(whole, request["messages"]))} for request in requests]


def _names_in(requests: Iterable[Request]) -> set[str]:
    messages = (message for request in requests for message in request["messages"])
    return {name for message in messages for name in message.get("pieces", "").split()}


@lru_cache(maxsize=16)  # Seats send the same prefix one after another.
def _pieces(text: str) -> list[tuple[str, str]]:
    """Cut after lines that are chosen by their own content, so that a new line changes only the piece that it is in."""
    pieces = [""]
    for line in text.splitlines(keepends=True):
        pieces[-1] += line
        if len(pieces[-1]) >= _LEAST_PIECE and zlib.crc32(line.encode()) % _ENDS_ONE_IN == 0:
            pieces.append("")
    return [(hashlib.sha256(piece.encode()).hexdigest()[:_NAME_LENGTH], piece) for piece in pieces if piece]
