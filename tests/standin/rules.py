"""What each service is documented to refuse or to do to a request, whatever the script would have answered."""

import json
import re

from standin.answers import Answer

NO_ENDPOINT = "No endpoints found that can handle the requested parameters."


def enforce(request, schema):
    """The answer that the service itself would give, or None if the request is in order."""
    body, model = request.body, request.model
    if re.search(r"gpt.*-(pro|codex)", model) and "/chat/" in request.path:
        return Answer(status=404, error="This model is only supported in v1/responses and not in v1/chat/completions.")
    strict = (body.get("response_format", {}).get("json_schema") or body.get("text", {}).get("format", {})).get(
        "strict"
    )
    if strict and not all(map(_is_closed, objects(schema))):
        return Answer(status=400, error="Invalid schema for response_format: every field must be required.")
    if json.dumps(body).count('"cache_control"') > 4:
        return Answer(status=400, error="A maximum of 4 blocks with cache_control may be provided.")
    if "claude" in model and any("reasoning" in node.get("properties", {}) for node in objects(request.schema)):
        return Answer("", refusal="reasoning_extraction")
    routed = body.get("provider", {}).get("require_parameters")
    if routed and re.search(r"claude-\w+-5", model) and body.keys() & {"temperature", "seed"}:
        return Answer(status=404, error=NO_ENDPOINT)
    return None


def constrain(reply, schema):
    """In the grammar of llama.cpp and Ollama, an object that lists properties takes no others unless it says so."""
    if not (isinstance(reply, dict) and schema and "properties" in schema):
        return reply
    listed, others = schema["properties"], schema.get("additionalProperties")
    if not listed and not others:
        return {}
    return {key: constrain(value, listed.get(key)) for key, value in reply.items()}


def objects(node):
    if isinstance(node, dict) and node.get("type") == "object":
        yield node
    for child in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
        yield from objects(child)


def _is_closed(node):
    return node.get("additionalProperties") is False and set(node.get("required", ())) == set(
        node.get("properties", ())
    )
