"""The command that lists and tests the models."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from rebut.cli.options import AsJson

if TYPE_CHECKING:
    from rebut.record.blocks import Block
    from rebut.runner.checkup import ModelList, ModelStatus, Trial


def models(
    model: Annotated[list[str] | None, Option("--model", "-m", metavar="MODEL", help="Only this. Repeatable.")] = None,
    test: Annotated[bool, Option("--test", help="Call each, which may be paid for, and search once.")] = False,
    base_url: Annotated[str | None, Option(metavar="URL", help="The server for compat: models.")] = None,
    web: Annotated[str | None, Option(metavar="NAME", help="A search service: exa, wikipedia or searxng.")] = None,
    web_url: Annotated[str | None, Option(metavar="URL", help="That service's address.")] = None,
    config: Annotated[str | None, Option(metavar="FILE", help="A TOML file of cast, endpoints and options.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the configured models, and with --test try each.

    A small model also takes the test for the clerk's and the judge's seats. The exit status is 2 if a call fails.
    """
    from rebut import api
    from rebut.cli import output

    output.load_keys(Path(".env"))
    found = api.list_models(model or (), test=test, base_url=base_url, web=web, web_url=web_url, config=config)
    if as_json:
        output.print_json(found)
    else:
        output.print_blocks(_overview(found))
    if not all(trial.works for trial in found.trials.values()):
        raise Exit(2)


def _overview(found: "ModelList") -> Iterator["Block"]:
    from rebut.record.blocks import Table, Text

    yield Table(columns=["Model", "Context", "USD a million, in / out", "Key"], rows=[*map(_row, found.models)])
    for name, trial in found.trials.items():
        yield from trial_blocks(name, trial)
    if found.trials:
        costs = [trial.cost_usd for trial in found.trials.values()]
        unpriced = ", plus unpriced calls" if None in costs else ""
        yield Text(text=f"The tests cost ${sum(filter(None, costs)):.4f}{unpriced}.")
    else:
        search = f"The search service is {found.search.name}. " if found.search else ""
        yield Text(text=f"{search}Nothing was sent. Add --test to try each, or -m PROVIDER:NAME to see another.")


def trial_blocks(name: str, trial: "Trial") -> Iterator["Block"]:
    from rebut.record.blocks import Items, Text

    yield Text(label=f"{name} {'works' if trial.works else 'FAILED'}", text=trial.detail)
    if seats := trial.seats:
        clerk = "" if seats.clerk else " Claims are left to the embedded reader or, without it, stay unverified."
        judge = "" if seats.judge else " It will not rule; name another with --role judge=MODEL."
        yield Text(label="As clerk", text=f"{_passed(seats.clerk)}: {seats.clerk_detail}.{clerk}")
        yield Text(label="As judge", text=f"{_passed(seats.judge)}: {seats.judge_detail}.{judge}")
    if trial.notices:
        yield Items(items=trial.notices)


def _passed(passed: bool) -> str:
    return "Passed" if passed else "Failed"


def _row(model: "ModelStatus") -> list[str]:
    price = "unknown" if model.input_price is None else f"{model.input_price:g} / {model.output_price:g}"
    key = f"missing: set {model.key_variable}" if model.key == "missing" else model.key
    assumed = " (assumed)" if model.context_assumed else ""
    return [model.name, f"{model.context_window:,}{assumed}", price, key]
