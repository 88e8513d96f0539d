"""The command that chooses, tests and saves a default model."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from rebut.cli.models import trial_blocks
from rebut.cli.options import AsJson
from rebut.errors import InputError

if TYPE_CHECKING:
    from rebut.record.blocks import Block
    from rebut.runner.setup import ModelChoice, SetupResult


def setup(
    model: Annotated[str | None, Option("--model", "-m", metavar="MODEL", help="Test and save this one.")] = None,
    base_url: Annotated[str | None, Option(metavar="URL", help="Its server, or a server to list.")] = None,
    local: Annotated[bool | None, Option(help="Whether to look for a local server. Default: ask.")] = None,
    sign_in: Annotated[bool, Option("--sign-in", help="Sign in with ChatGPT, and use that plan.")] = False,
    sign_out: Annotated[bool, Option("--sign-out", help="Delete the ChatGPT sign-in.")] = False,
    config: Annotated[str | None, Option(metavar="FILE", help="Save in this file, and not the usual one.")] = None,
    as_json: AsJson = False,
) -> None:
    """Choose, test and save a default model.

    With --json and no model, it only lists the choices. The exit status is 2 if the model does not work.
    """
    from rebut import api
    from rebut.cli import output
    from rebut.models import chatgpt
    from rebut.runner.setup import CHATGPT_MODEL

    output.load_keys(Path(".env"))
    if sign_out:
        _sign_out(as_json)
        return
    if sign_in:
        _sign_in()
        model = model or CHATGPT_MODEL
    if model is None and as_json:
        choices = api.find_models(local=bool(local or base_url), base_url=base_url)
        output.print_json({"choices": [choice.model_dump() for choice in choices]})
        return
    if model is None:
        model, base_url = _ask_for_model(local, base_url)
        if model.startswith("chatgpt:") and not chatgpt.is_signed_in():
            _sign_in()
    _say(f"Testing {model}. A small model also takes the seat test, which can last some minutes.")
    result = api.setup(model, base_url=base_url, config=config)
    if as_json:
        output.print_json(result)
    else:
        output.print_blocks(_outcome(result))
    if not result.saved_in:
        raise Exit(2)


def _ask_for_model(local: bool | None, base_url: str | None) -> tuple[str, str | None]:
    """List the choices, and return the user's with its address. There is no default."""
    from rebut import api
    from rebut.models import chatgpt
    from rebut.runner.setup import CHATGPT_MODEL, ModelChoice, local_addresses

    if local is None:
        question = f"Look for a model server, such as Ollama, at {', '.join(local_addresses())}? [y/N] "
        local = bool(base_url) or _answer(question).lower() in ("y", "yes")
    choices = api.find_models(local=local, base_url=base_url)
    if local and all(choice.paid for choice in choices):
        _say("No server with a model of its own was found there.")
    if not chatgpt.is_signed_in():
        about = "Sign in with ChatGPT, and use your plan's allowance. So far tested only against a stand-in."
        choices.append(ModelChoice(model=CHATGPT_MODEL, paid=True, about=about))
    for number, choice in enumerate(choices, 1):
        _say(f"{number:>3}. {choice.model}  {choice.about}")
    answer = _answer("Which one? Give its number, or any PROVIDER:NAME. It will be called, as a test: ")
    return _chosen(answer, choices, base_url)


def _chosen(answer: str, choices: Sequence["ModelChoice"], base_url: str | None) -> tuple[str, str | None]:
    for number, choice in enumerate(choices, 1):
        if answer in (str(number), choice.model):
            return choice.model, choice.base_url
    if ":" not in answer:
        raise InputError("No model was chosen, so nothing was called or saved. To name one: rebut setup -m MODEL")
    return answer, base_url


def _answer(question: str) -> str:
    """Read a line. It is empty if there is nobody to ask."""
    print(question, end="", file=sys.stderr, flush=True)
    line = sys.stdin.readline() if sys.stdin else ""
    if not (sys.stdin and sys.stdin.isatty()):
        print(file=sys.stderr)
    return line.strip()


def _say(text: str) -> None:
    from rebut.text import printable

    print(printable(text).replace("\n", " "), file=sys.stderr, flush=True)


def _sign_in() -> None:
    import asyncio
    import webbrowser

    from rebut.models.chatgpt import SignIn

    attempt = SignIn()
    _say(f"Approve the sign-in in a browser on this machine: {attempt.url}")
    if sys.stdin and sys.stdin.isatty():
        webbrowser.open(attempt.url)
    asyncio.run(attempt.finish())
    _say("You are signed in. `rebut setup --sign-out` undoes that.")


def _sign_out(as_json: bool) -> None:
    from rebut.cli import output
    from rebut.models import chatgpt

    was_signed_in = chatgpt.sign_out()
    if as_json:
        output.print_json({"signed_out": was_signed_in})
    elif was_signed_in:
        print("The ChatGPT sign-in is deleted from this machine. You can also disconnect Rebut in ChatGPT's settings.")
    else:
        print("Nobody was signed in.")


def _outcome(result: "SetupResult") -> Iterator["Block"]:
    from rebut.record.blocks import Text

    assert result.model.test
    yield from trial_blocks(result.model.name, result.model.test)
    if not result.saved_in:
        yield Text(text="Nothing was saved.")
        return
    yield Text(text=f"It is now the default, in {result.saved_in}.")
    if others := ", ".join(f"{name} as {role}" for role, name in result.other_roles.items()):
        yield Text(text=f"That file still casts {others}.")
