"""What programs may rely on, as the members of each owner. A later release may add members, and must lose none."""

import asyncio
import inspect
import io
import re
import typing
from collections import defaultdict
from contextlib import redirect_stdout, suppress
from importlib.resources import files
from unittest.mock import patch

from pydantic import BaseModel, TypeAdapter

import rebut
from rebut import authoring, cli
from rebut.mcp import create_server
from rebut.runner.config import Config

# The manual lists only these methods of these classes, and programs are handed their instances.
METHODS = {
    "Debate": ["seat", "together", "quorum", "step", "phase", "turn", "notice", "so_far"],
    "Seat": ["say", "ask"],
    "Clerk": ["check"],
}
TEMPLATES = ["citing.md", "ground_rules.md", "passages.md"]


def surface(openapi):
    found = defaultdict(set)
    for owner, member in [*_python(rebut), *_python(authoring), *_commands(), *_routes(openapi), *_tools()]:
        found[owner].add(str(member).replace(" ", "_"))
    for owner, member in _json("configuration", Config.model_json_schema()):
        found[owner].add(str(member))
    found["templates"] = {name for name in TEMPLATES if (files("rebut.engine") / "prompts" / name).is_file()}
    return found


def _python(module):
    for name in module.__all__:
        owner, value = f"{module.__name__}.{name}", getattr(module, name)
        yield module.__name__, name
        if name == "Event" or (inspect.isclass(value) and issubclass(value, BaseModel)):
            yield from _json(owner, TypeAdapter(value).json_schema(mode="serialization"))
        elif not inspect.isclass(value):
            yield from _arguments(owner, value)
        elif issubclass(value, Exception):
            yield from ((f"{owner} is", each.__name__) for each in value.__mro__[1:])
        else:
            if name not in ("Debate", "Seat"):
                yield from _arguments(owner, value)
            for method in METHODS.get(name) or (each for each in dir(value) if each[0] != "_" or each == "__call__"):
                if inspect.isfunction(getattr(value, method)):
                    yield from _arguments(f"{owner}.{method}", getattr(value, method))


def _arguments(owner, function):
    """Each way of calling it by position, and each keyword."""
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    placed = [each for each in parameters if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD)]
    least = sum(each.default is each.empty for each in placed)
    needed = [f"{each.name}=" for each in parameters if each.kind is each.KEYWORD_ONLY and each.default is each.empty]
    for count in range(least, len(placed) + 1):
        yield owner, f"({','.join([each.name for each in placed[:count]] + needed)})"
    for each in parameters:
        if each.kind is each.KEYWORD_ONLY:
            yield owner, f"{each.name}="
        elif typing.get_origin(each.annotation) is typing.Unpack:
            yield from ((owner, f"{key}=") for key in typing.get_args(each.annotation)[0].__annotations__)


def _commands():
    for name in ["", *re.findall(r"(?m)^  (\w+) ", _help().partition("Options:")[2])]:
        said, owner = _help(*name.split()), f"command rebut {name}".strip()
        spellings = re.findall(r"(?m)^  (-\S+(?: \S+)*)", said)
        yield from ((owner, flag) for each in spellings for flag in re.findall(r"(?<!\S)--?\w[\w-]*", each))


def _help(*command):
    with patch("sys.argv", ["rebut", *command, "--help"]), redirect_stdout(io.StringIO()) as said, suppress(SystemExit):
        cli.main()
    return said.getvalue()


def _routes(openapi):
    for path, methods in openapi["paths"].items():
        for method, route in methods.items():
            owner = f"{method.upper()} {path}"
            yield "routes", owner
            for each in route.get("parameters", []):
                yield owner, each["name"]
                yield from _json(f"{owner} {each['name']}", each["schema"], openapi)
            replies = {code: each for code, each in route["responses"].items() if code < "300"}
            for part, body in {"body": route.get("requestBody", {}), **replies}.items():
                for content in body.get("content", {}).values():
                    yield from _json(f"{owner} {part}", content.get("schema", {}), openapi)


def _tools():
    for tool in asyncio.run(create_server(Config(), None).list_tools()):
        yield "MCP tools", tool.name
        yield from _json(f"MCP tool {tool.name}", tool.input_schema)


def _json(owner, schema, root=None, within=()):
    """The fields at each path, and the values that a label may take."""
    root = root or schema
    if reference := schema.get("$ref"):
        target = root
        for key in reference.split("/")[1:]:
            target = target[key]
        if reference not in within:
            yield from _json(owner, target, root, (*within, reference))
    for value in schema.get("enum") or ([schema["const"]] if "const" in schema else []):
        yield owner, f"={value}"
    for name, field in schema.get("properties", {}).items():
        yield owner, name
        yield from _json(f"{owner}.{name}", field, root, within)
    inner = [schema.get("items"), schema.get("additionalProperties")]
    for each in [*inner, *(each for key in ("anyOf", "oneOf", "prefixItems") for each in schema.get(key, []))]:
        if isinstance(each, dict):
            yield from _json(owner, each, root, within)
