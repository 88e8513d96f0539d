"""What can be said about a run before it starts: its cast, what is wrong with it, and the calls that it will take."""

import fnmatch
from collections.abc import Collection
from pathlib import Path

from rebut.engine.approval import Supervisor
from rebut.engine.format import Expected
from rebut.engine.spec import Spec
from rebut.errors import InputError, nearest
from rebut.options.plan import PlanOptions
from rebut.tools.moves import ENDINGS
from rebut.tools.tool import load_tool

_BUILT_IN = ("list_files", "read_file", "write_file", "calculate", "search_documents", "search_web")
_UNLESS_TAKEN = ("find", "open", "query")  # A tool of the user's may have one of these names.
_USUAL_STEPS = 8
_USUAL_READING = 3_000  # Tokens.


def seat_critics(options: PlanOptions, cast: dict[str, str], named: Collection[str]) -> dict[str, str]:
    """Give each named critic the model of the role `critic`, unless it was given its own."""
    critics = {role: cast[role if role in named else "critic"] for role in options.critic_roles}
    return {"planner": cast["planner"], **critics, "executor": cast["executor"]}


def review(spec: Spec, options: PlanOptions) -> list[str]:
    if not options.workspace:
        raise InputError("A plan needs a folder to work in. Add --workspace DIR.")
    if not Path(options.workspace).is_dir():
        raise InputError(f"The workspace {options.workspace} is not a folder. Check the path, or create it.")
    for name, server in options.mcp.items():
        server.check(name)
    notes = [f"{old} is in the workspace as {new}." for new, old in options.renamed.items()]
    if any(spec.card(role).small for role in options.critic_roles):
        notes.append("A small model is a weak critic. Read the plan before you rely on its consensus.")
    return notes


def inspect_tools(options: PlanOptions, supervisor: Supervisor) -> None:
    """Refuse tools that share a name, and approval rules that match no tool. A misspelt one may be a denial."""
    names = [*_BUILT_IN, *(tool.name for tool in (*supervisor.tools, *map(load_tool, options.functions)))]
    if twice := [name for name in names if [*ENDINGS, *names].count(name) > 1]:
        raise InputError(f"Two tools are called {twice[0]}. Rename yours.")
    for pattern in options.approval:
        may_be_on_a_server = any("*" in pattern or pattern.startswith(f"{server}_") for server in options.mcp)
        if not may_be_on_a_server and not fnmatch.filter([*names, *_UNLESS_TAKEN], pattern):
            raise InputError(f"There is a rule for '{pattern}', which is no tool. {nearest(pattern, names)}")


def estimate(spec: Spec, options: PlanOptions, source_tokens: int) -> list[Expected]:
    """Count the calls, supposing that all rounds are used, a few files and tools are needed, and the work passes."""
    executes = options.execute != "never"
    reading = 900 + min(source_tokens, 1_500) + 400 * options.rounds + _USUAL_READING
    looks = (spec.lookups + 1) // 2  # Turns of reading, since the first answer seldom needs all of them.
    expected = [Expected("planner", options.rounds + looks, reading, 300)]
    reviews = 1 if executes else 0
    for role in options.critic_roles:
        expected.append(Expected(role, options.rounds + reviews + looks, reading, 300))
    moves = min(options.max_steps, _USUAL_STEPS) + 1 if executes else 0
    return [*expected, Expected("executor", moves, 5_000 + _USUAL_READING, 250)]
