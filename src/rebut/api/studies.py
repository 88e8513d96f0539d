"""Jobs of many runs, and what any job would cost."""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Unpack, cast

from rebut.blocking import blocking, in_thread
from rebut.errors import InputError
from rebut.record.results import Estimate, Result
from rebut.record.store import Store
from rebut.runner.lifecycle import new_run, start
from rebut.runner.settings import PathLike, Settings, listener_of, refuse_unknown
from rebut.studies.cluster.submission import require_cluster, submit
from rebut.studies.comparison.types import CompareResult
from rebut.studies.rate import rate_file
from rebut.studies.registry import STUDIES, find_job
from rebut.studies.types import Leaderboard, TournamentResult

_DEBATES_AT_ONCE = 8


async def tournament_async(
    file: PathLike, *, new: bool = False, temporal: str | None = None, **settings: Unpack[Settings]
) -> TournamentResult:
    """Rank the models in a TOML file by debate. Unless `new`, it resumes or extends that file's tournament.

    With the address of a `temporal` server, workers play the debates.
    """
    return cast(TournamentResult, await _start("tournament", file, {"new": new}, settings, temporal))


async def compare_async(
    file: PathLike,
    *,
    sample: int | None = None,
    new: bool = False,
    temporal: str | None = None,
    **settings: Unpack[Settings],
) -> CompareResult:
    """Put a file's questions, or a `sample` of them, to a direct answer, a vote, `solo`, `panel` and `decide`."""
    return cast(CompareResult, await _start("compare", file, {"new": new, "sample": sample}, settings, temporal))


async def worker_async(
    temporal: str,
    *,
    debates: int | None = None,
    concurrency: int | None = None,
    keys: Mapping[str, str] | None = None,
    store: PathLike | None = None,
) -> None:
    """Play the debates that a Temporal server hands out, until interrupted."""
    if any(limit is not None and limit < 1 for limit in (debates, concurrency)):
        raise InputError("--debates and --concurrency must be at least 1.")
    with Store(store) as opened:
        require_cluster(opened)
        from rebut.studies.cluster.worker import serve

        await serve(opened, temporal, debates=debates or _DEBATES_AT_ONCE, concurrency=concurrency, keys=keys)


async def rate_async(
    file: PathLike, *, regularisation: float | None = None, columns: Sequence[str] | str | None = None
) -> Leaderboard:
    """Rate a CSV or JSON Lines file of pairwise results, or recompute a tournament from its JSON export.

    `columns` names those of the first model, the second and the winner, if the file has its own.
    """
    return await in_thread(lambda: rate_file(Path(file).expanduser(), regularisation, columns))


async def estimate_async(
    format: str, question: str, options: Mapping[str, Any] | None = None, **settings: Unpack[Settings]
) -> Estimate:
    """Estimate the calls and cost that a run would take. It needs no key, and calls and downloads no model.

    For "tournament" and "compare", the question is the path of the file.
    """
    refuse_unknown(settings, Settings)
    settings["budget"] = settings.get("budget") or 0  # A tournament demands one, but an estimate spends nothing.
    with Store(settings.get("store")) as store:
        return await in_thread(lambda: new_run(store, find_job(format), question, options or {}, settings).estimate)


async def _start(
    name: str, file: PathLike, options: dict[str, Any], settings: Settings, temporal: str | None
) -> Result:
    if not temporal:
        return await start(STUDIES[name], os.fspath(file), options, settings)
    refuse_unknown(settings, Settings)
    with Store(settings.get("store")) as store:
        assemble = partial(new_run, store, STUDIES[name], os.fspath(file), options, settings)
        return await submit(store, assemble, temporal, listener_of(settings))


tournament = blocking(tournament_async)
compare = blocking(compare_async)
worker = blocking(worker_async)
rate = blocking(rate_async)
estimate = blocking(estimate_async)
