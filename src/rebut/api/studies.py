"""Jobs of many runs, and what any job would cost."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Unpack, cast

from rebut.blocking import blocking, in_thread
from rebut.errors import InputError
from rebut.record.results import Estimate
from rebut.record.store import Store
from rebut.runner.assembly import assemble
from rebut.runner.config import load_config
from rebut.runner.registry import find_format
from rebut.runner.settings import PathLike, Settings, refuse_unknown
from rebut.studies import entering, launching
from rebut.studies import tournament as tournaments
from rebut.studies.comparison import entering as comparing
from rebut.studies.comparison import protocol as comparisons
from rebut.studies.comparison.types import CompareResult
from rebut.studies.rate import rate_file
from rebut.studies.types import Leaderboard, TournamentResult

_DEBATES_AT_ONCE = 8


async def tournament_async(
    file: PathLike, *, new: bool = False, temporal: str | None = None, **settings: Unpack[Settings]
) -> TournamentResult:
    """Rank the models in a TOML file by debate. Unless `new`, it resumes or extends that file's tournament.

    With the address of a `temporal` server, workers play the debates.
    """
    refuse_unknown(settings, Settings)
    with Store(settings.get("store")) as store:

        def enter() -> launching.Entered:
            return entering.within_budget(entering.enter(store, Path(file).expanduser(), settings, new=new))

        return cast(TournamentResult, await launching.start(store, tournaments.KIND, enter, settings, temporal))


async def compare_async(
    file: PathLike,
    *,
    sample: int | None = None,
    new: bool = False,
    temporal: str | None = None,
    **settings: Unpack[Settings],
) -> CompareResult:
    """Put a file's questions, or a `sample` of them, to a direct answer, a vote, `solo`, `panel` and `decide`."""
    refuse_unknown(settings, Settings)
    with Store(settings.get("store")) as store:

        def enter() -> launching.Entered:
            return comparing.enter(store, Path(file).expanduser(), settings, sample=sample, new=new)

        return cast(CompareResult, await launching.start(store, comparisons.KIND, enter, settings, temporal))


async def worker_async(
    temporal: str,
    *,
    debates: int | None = None,
    concurrency: int | None = None,
    keys: Mapping[str, str] | None = None,
    store: PathLike | None = None,
) -> None:
    """Play the debates that a Temporal server hands out, until interrupted."""
    if min(1 if each is None else each for each in (debates, concurrency)) < 1:
        raise InputError("--debates and --concurrency must be at least 1.")
    with Store(store) as opened:
        launching.require_cluster(opened)
        from rebut.studies.cluster.worker import serve

        await serve(opened, temporal, debates=debates or _DEBATES_AT_ONCE, concurrency=concurrency, keys=keys)


async def rate_async(file: PathLike, *, regularisation: float | None = None) -> Leaderboard:
    """Rate a CSV or JSON Lines file of pairwise results, or recompute a tournament from its JSON export."""
    return await in_thread(lambda: rate_file(Path(file).expanduser(), regularisation))


async def estimate_async(
    format: str, question: str, options: Mapping[str, Any] | None = None, **settings: Unpack[Settings]
) -> Estimate:
    """The calls and cost that a run would take. It needs no key, and sends and downloads nothing.

    For "tournament" and "compare", the question is the path of the file.
    """
    refuse_unknown(settings, Settings)
    options, config = options or {}, load_config(settings.get("config"))
    with Store(settings.get("store")) as store:
        new, sample = bool(options.get("new")), options.get("sample")
        if format == "tournament":
            return await in_thread(
                lambda: entering.enter(store, Path(question).expanduser(), settings, new=new).estimate
            )
        if format == "compare":
            return await in_thread(
                lambda: comparing.enter(store, Path(question).expanduser(), settings, sample=sample, new=new).estimate
            )
        arguments = (find_format(format), question, options, settings, config, store)
        return await in_thread(lambda: assemble(*arguments).estimate())


tournament = blocking(tournament_async)
compare = blocking(compare_async)
worker = blocking(worker_async)
rate = blocking(rate_async)
estimate = blocking(estimate_async)
