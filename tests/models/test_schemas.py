"""The forms in which a reply's schema is sent."""

import json

import jsonschema
import pytest
from protocols import ASK, RULES, play
from standin import dialects
from standin.clouds import Bedrock
from standin.rules import objects

from rebut.authoring import Reply
from rebut.engine.replies import keyed, one_of

CLAUDE, BEDROCK = "anthropic:claude-sonnet-5-5", "bedrock:us.anthropic.claude-sonnet-5-5"


class Mark(Reply):
    title: str
    conditions: list[str] = []


def marking(*ids):
    async def mark(debate):
        kind = keyed("Marks", {**dict.fromkeys(ids, Mark), "best": one_of(ids)})
        return (await debate.seat("speaker", RULES).ask(ASK, kind, tokens=100)).model_dump_json()

    return mark


def entries(*ids):
    marks = [{"id": name, "value": {"title": name, "conditions": []}} for name in ids]
    return {"entries": [*marks, {"id": "best", "value": ids[0]}]}


@pytest.mark.parametrize(("model", "dialect"), [(CLAUDE, dialects.Anthropic), (BEDROCK, Bedrock)])
def test_a_service_that_compiles_schemas_gets_the_same_one_in_every_run(model, dialect, server, monkeypatch):
    monkeypatch.setenv("AWS_REGION", "us-east-1")
    for ids in (["F1"], ["A7", "F2", "J3"]):
        server.script = lambda request, ids=ids: entries(*ids)
        assert list(json.loads(play(marking(*ids), server, model).summary)) == [*ids, "best"]
        assert list(server.requests[-1].schema["properties"]) == [*ids, "best"]
    first, second = (dialect.schema(request.body) for request in server.requests)
    assert first == second
    jsonschema.validate(entries("A7"), first)


@pytest.mark.parametrize("wrong", [entries("F1"), entries("F9", "F1", "F2"), {"entries": [1, {"id": None}]}])
def test_the_ids_are_still_checked(wrong, server):
    server.script = lambda request: wrong
    assert "unreadable" in play(marking("F1", "F2"), server, CLAUDE).stop_reason


@pytest.mark.parametrize(("model", "dialect"), [(CLAUDE, dialects.Anthropic), ("ollama:m", dialects.Ollama)])
def test_every_field_is_required(model, dialect, server):
    server.script = lambda request: entries("F1")
    play(marking("F1"), server, model)
    for schema in (server.requests[0].schema, dialect.schema(server.requests[0].body)):
        assert all(set(node["required"]) == set(node["properties"]) for node in objects(schema))
        assert ("conditions" in json.dumps(schema), "$comment" in json.dumps(schema)) == (True, False)
