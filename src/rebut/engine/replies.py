"""Reading a reply. Differences of form are forgiven; nothing that is missing is ever supplied."""

import json
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Annotated, Any, Literal, TypeVar

import pydantic_core
from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model

from rebut.engine.thoughts import split_reasoning
from rebut.models import schemas
from rebut.models.base import Completion
from rebut.text import one_line, printable, shorten, storable

_OBJECT_START = re.compile(r'\{\s*(?:["}]|$)')
# Local servers never flag a refusal, and vendors flag only those of their filters. The rest are known by their form.
_DECLINING = re.compile(
    r"(?P<apology>(?:i'm|i am) sorry|sorry|i apologi[sz]e|as an ai[^,]*)?[,.]? ?(?:but )?"
    r"i(?: can(?:no|')t| won't| will not| must decline to|(?:'m| am) (?:unable|not able) to) "
    r"(?:help(?! but\b| \w+ing\b)|assist|comply|participate|take part|fulfill?|provide"
    r"|do(?= that\W*$)|argue(?! with| that))\b"
    r"(?P<object>[^.,:;!]*)"
)
_THE_REQUEST = re.compile(r"^$|^ (?:with|you|your)\b|^ (?:\w+ ){0,5}(?:this|such)\b|^ (?:\w+ )?that\b")
_LONGEST_REFUSAL = 400  # Characters.
# Anthropic may refuse a request for a field of this name, as an attempt to extract the model's own reasoning.
_ON_THE_WIRE = {"reasoning": "stated_grounds"}


class Reply(BaseModel):
    """Base of typed replies."""

    model_config = ConfigDict(allow_inf_nan=False, str_strip_whitespace=True)


T = TypeVar("T", bound=BaseModel)


class _Keyed(Reply):
    model_config = ConfigDict(json_schema_extra=schemas.HOLDS_IDS)


def keyed(name: str, keys: Sequence[str] | Mapping[str, Any], item: Any = None) -> type[Reply]:
    """Build a reply type with one required field for each id, so that none can be skipped or invented.

    Each field is an `item`, unless `keys` maps each id to a type of its own.
    """
    types = keys if isinstance(keys, Mapping) else dict.fromkeys(keys, item)
    fields: dict[str, Any] = {key: (kind, ...) for key, kind in types.items()}
    return create_model(name, __base__=_Keyed, **fields)


def one_of(labels: Sequence[str]) -> Any:
    """Build the type of a field that must hold one of these labels, which are known only as the debate runs."""
    return Annotated[Literal[tuple(labels)], Field(json_schema_extra=schemas.HOLDS_IDS)]


def for_the_wire(node: Any) -> Any:
    """Rename the fields of a schema, or of a reply that fits it, to the names that models see."""
    if not isinstance(node, dict):
        return [for_the_wire(child) for child in node] if isinstance(node, list) else node
    renamed = {_ON_THE_WIRE.get(key, key): for_the_wire(value) for key, value in node.items()}
    if isinstance(fields := node.get("properties"), dict):
        for name in fields.keys() & _ON_THE_WIRE:
            renamed["properties"][_ON_THE_WIRE[name]].pop("title", None)
        if "required" in node:
            renamed["required"] = [_ON_THE_WIRE.get(name, name) for name in node["required"]]
    return renamed


def shown(schema: dict[str, Any]) -> str:
    """Write a schema as compact JSON for a model to read."""
    return json.dumps(schemas.without(schema, "title", "$comment"), ensure_ascii=False, separators=(",", ":"))


class Unusable(Exception):
    """Why a reply cannot be used. If `needs_room`, more tokens may cure it."""

    def __init__(self, reason: str, *, needs_room: bool = False) -> None:
        super().__init__(reason)
        self.needs_room = needs_room


def read_prose(completion: Completion) -> str:
    require_finished(completion)
    text = printable(split_reasoning(completion.text)[0]).strip()
    if not any(character.isalnum() for character in text):
        raise Unusable("the reply was empty", needs_room=True)
    if _is_refusal(text):
        raise Unusable("the model refused")
    return text


def _is_refusal(text: str) -> bool:
    """Tell whether a short reply begins by declining the request itself, as opposed to something in the debate."""
    declining = _DECLINING.match(text.lower().replace("’", "'")) if len(text) < _LONGEST_REFUSAL else None
    return bool(declining and (declining["apology"] or _THE_REQUEST.match(declining["object"])))


def read_typed(completion: Completion, kind: type[T], schema: dict[str, Any]) -> T:
    require_finished(completion)
    readings: list[T] = []
    problem = "it held no JSON object"
    for candidate in candidates(completion.text):
        try:
            reading = kind.model_validate(_conform(candidate, schema, schema.get("$defs", {})))
        except ValidationError as error:
            problem = "; ".join(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:3])
        else:
            readings.append(reading)
    if not readings:
        raise Unusable(f"the reply was unreadable ({problem})")
    if any(reading != readings[0] for reading in readings):
        raise Unusable("the reply held several different answers")
    return readings[0]


def preview(text: str, *, typed: bool) -> str:
    """Extract readable text from a reply that is still arriving. It is for display, and never read as an answer."""
    visible = split_reasoning(text)[0]
    if not typed:
        return visible
    with suppress(ValueError):
        so_far = pydantic_core.from_json(visible[visible.index("{") :], allow_partial="trailing-strings")
        return "\n".join(_phrases(so_far))
    return ""


def _phrases(value: object) -> list[str]:
    """Collect the strings within a JSON value that are prose, and not ids or labels."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [phrase for child in value for phrase in _phrases(child)]
    return [value] if isinstance(value, str) and (" " in value or not value.isascii()) else []


def require_finished(completion: Completion) -> None:
    if completion.finish == "refusal":
        raise Unusable(f"the model refused ({completion.refusal})" if completion.refusal else "the model refused")
    if completion.finish == "length":
        spoke = split_reasoning(completion.text)[0]
        raise Unusable("the reply was cut short" if spoke else "the token cap went on reasoning", needs_room=True)


def _unambiguous(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """Build an object from its pairs, and refuse a key that is given twice with different values."""
    found: dict[str, Any] = {}
    for key, value in pairs:
        if found.setdefault(key, value) is not value and found[key] != value:
            raise Unusable(f"the reply gave two different values for '{shorten(one_line(storable(key)), 40)}'")
    return found


_DECODER = json.JSONDecoder(strict=False, object_pairs_hook=_unambiguous)


def candidates(text: str) -> list[Any]:
    """Find the JSON objects that may be the answer."""
    with suppress(ValueError, RecursionError):
        if isinstance(whole := _DECODER.decode(text), dict):  # Tags inside its strings are only text.
            return [whole]
    visible, unclosed = split_reasoning(text)
    if visible:
        return _objects(visible)
    if not unclosed:
        raise Unusable("the reply was empty", needs_room=True)
    # With no closing tag, only an object that ends the reply can be told from a draft.
    if not unclosed.rstrip("` \n").endswith("}"):
        raise Unusable("the reply held only reasoning", needs_room=True)
    return _objects(unclosed)[-1:]


def _objects(text: str) -> list[Any]:
    found, position = [], 0
    while start := _OBJECT_START.search(text, position):
        try:
            value, position = _DECODER.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            raise Unusable("the reply's JSON was cut short or malformed", needs_room=True) from None
        found.append(value)
    return found


def _conform(value: Any, schema: dict[str, Any], definitions: dict[str, Any]) -> Any:
    """Respell keys, labels and numbers as the schema spells them."""
    if "$ref" in schema:
        return _conform(value, definitions[schema["$ref"].rpartition("/")[2]], definitions)
    if options := [option for option in schema.get("anyOf", []) if option.get("type") != "null"]:
        return _conform(value, options[0], definitions) if len(options) == 1 else value
    if isinstance(value, dict) and "properties" in schema:
        own = {wire: name for name, wire in _ON_THE_WIRE.items() if name in schema["properties"]}
        pairs = _entries(value) if schemas.holds_ids(schema) else value.items()
        given = _unambiguous((own.get(_fold(key), _fold(key)), item) for key, item in pairs)
        fields = schema["properties"].items()
        return {key: _conform(given[_fold(key)], field, definitions) for key, field in fields if _fold(key) in given}
    if isinstance(value, list) and "items" in schema:
        return [_conform(item, schema["items"], definitions) for item in value]
    if schema.get("type") in ("number", "integer"):
        return _number(value, whole=schema["type"] == "integer")
    if isinstance(value, str):
        labels = schema.get("enum") or ([schema["const"]] if "const" in schema else [])
        return next((label for label in labels if _fold(str(label)) == _fold(value)), printable(storable(value)))
    return value


def _entries(value: dict[str, Any]) -> Iterable[tuple[str, Any]]:
    """Return an object's keys and values, also if it is written as `schemas.without_ids` has it."""
    if not isinstance(entries := value.get("entries"), list):
        return value.items()
    return [(str(entry.get("id")), entry.get("value")) for entry in entries if isinstance(entry, dict)]


def _number(value: Any, *, whole: bool) -> Any:
    if isinstance(value, bool):
        return None  # Left alone, true would be read as 1.
    with suppress(TypeError, ValueError, OverflowError):
        number = float(unicodedata.normalize("NFKC", value).removesuffix("%") if isinstance(value, str) else value)
        return round(number) if whole and not 0 < number < 1 else number  # A fraction is on another scale.
    return value


def _fold(label: str) -> str:
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", label).casefold().strip(" ."))
