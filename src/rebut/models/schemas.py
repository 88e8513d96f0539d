"""The forms in which a reply's JSON schema is sent."""

import json
from collections.abc import Callable
from typing import Any

Schema = dict[str, Any]

# Marks an object whose keys are a run's ids, or a string that must be one of them.
HOLDS_IDS: Schema = {"$comment": "ids"}
AS_ENTRIES = (
    "The enforced format writes some of that schema's objects as "
    '{"entries": [{"id": KEY, "value": VALUE}]}. There, give one entry for each key that the schema requires.'
)
_STRUCTURE = {"type", "properties", "required", "items", "anyOf", "enum", "const", "$ref", "$defs"}


def rewritten(schema: Schema, change: Callable[[Schema], Schema]) -> Schema:
    """Apply a change to a schema and to every schema within it, innermost first."""
    node = dict(schema)
    for keyword in node.keys() & {"properties", "$defs"}:
        node[keyword] = {name: rewritten(inner, change) for name, inner in node[keyword].items()}
    for keyword in node.keys() & {"anyOf", "oneOf", "allOf", "prefixItems"}:
        node[keyword] = [rewritten(inner, change) for inner in node[keyword]]
    for keyword in node.keys() & {"items", "additionalProperties"}:
        if isinstance(node[keyword], dict):
            node[keyword] = rewritten(node[keyword], change)
    return change(node)


def holds_ids(node: Schema) -> bool:
    return HOLDS_IDS.items() <= node.items()


def all_required(schema: Schema) -> Schema:
    """Require every field. A model that is held to a schema may skip an optional one that it had an answer for."""

    def require(node: Schema) -> Schema:
        node.pop("default", None)
        return node | {"required": list(node["properties"])} if "properties" in node else node

    return rewritten(schema, require)


def without(schema: Schema, *keywords: str) -> Schema:
    return rewritten(schema, lambda node: {key: value for key, value in node.items() if key not in keywords})


def without_ids(schema: Schema) -> Schema:
    """Rewrite a schema so that it is the same in every run, for a service that compiles each new one.

    Only the structure is kept. The prompt shows the whole schema, and the reader checks the reply against that.
    """

    def generalise(node: Schema) -> Schema:
        if not holds_ids(node):
            return {key: value for key, value in node.items() if key in _STRUCTURE}
        if "properties" not in node:
            return {"type": "string"}
        distinct = sorted({json.dumps(value) for value in node["properties"].values()})
        values = [json.loads(value) for value in distinct]
        entry = _object(id={"type": "string"}, value=values[0] if len(values) == 1 else {"anyOf": values})
        definitions = {"$defs": node["$defs"]} if "$defs" in node else {}
        return _object(entries={"type": "array", "items": entry}) | definitions

    return rewritten(schema, generalise)


def is_open(node: Any) -> bool:
    """Say whether a schema has an object that takes any keys."""
    if isinstance(node, dict):
        return (node.get("type") == "object" and "properties" not in node) or any(map(is_open, node.values()))
    return isinstance(node, list) and any(map(is_open, node))


def kept_open(schema: Schema) -> Schema:
    """Mark objects without properties as taking any keys.

    Otherwise pydantic-ai gives them an empty list of properties, which llama.cpp reads as allowing none.
    """

    def mark(node: Schema) -> Schema:
        takes_any_keys = node.get("type") == "object" and "properties" not in node
        return {"additionalProperties": True} | node if takes_any_keys else node

    return rewritten(schema, mark)


def _object(**fields: Schema) -> Schema:
    return {"type": "object", "properties": fields, "required": list(fields)}
