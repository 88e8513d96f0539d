"""A process that leads studies and does their units, with its own keys and its own limit on calls in flight."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial

from temporalio import activity
from temporalio.client import Client
from temporalio.exceptions import ApplicationError
from temporalio.worker import UnsandboxedWorkflowRunner, Worker

from rebut.blocking import in_thread
from rebut.engine.pool import Pool
from rebut.engine.spec import Spec
from rebut.errors import RebutError, StoreError
from rebut.record import runs
from rebut.record.journal import Journal
from rebut.record.store import Store
from rebut.runner.assembly import Assembly
from rebut.runner.preparation import reassemble
from rebut.runner.stage import Stage
from rebut.runner.study import Crew
from rebut.studies.cluster import workflows
from rebut.studies.cluster.client import connect, do_unit
from rebut.studies.registry import STUDIES
from rebut.text import digest

_SUBMITTED = 256  # Units that a study keeps in Temporal at once.
_LINGER = 60  # Seconds for which an idle study's sources and connections are kept.
_log = logging.getLogger("rebut.worker")


async def serve(
    store: Store, address: str, *, debates: int, concurrency: int | None, keys: Mapping[str, str] | None
) -> None:
    client = await connect(address)
    jobs = _Jobs(store, client, concurrency, keys)
    pulse = workflows.heartbeat_timeout() / 4
    worker = partial(
        Worker,
        client,
        workflow_runner=UnsandboxedWorkflowRunner(),
        max_heartbeat_throttle_interval=pulse,
        max_cached_workflows=0,
    )
    async with (
        worker(task_queue=workflows.LEADING, workflows=[workflows.StudyWorkflow], activities=[jobs.lead]),
        worker(
            task_queue=workflows.WORKING,
            workflows=[workflows.UnitWorkflow],
            activities=[jobs.work],
            max_concurrent_activities=debates,
            disable_eager_activity_execution=True,
        ),
    ):
        _log.info("Ready: up to %d debates at once, from %s.", debates, address)
        await asyncio.Future()


@dataclass
class _Loaded:
    closing: AsyncExitStack = field(default_factory=AsyncExitStack)
    loading: asyncio.Lock = field(default_factory=asyncio.Lock)
    study: tuple[Stage, Assembly] | None = None
    users: int = 0
    expiry: asyncio.Task[None] | None = None


class _Jobs:
    def __init__(self, store: Store, client: Client, concurrency: int | None, keys: Mapping[str, str] | None) -> None:
        self._store, self._client, self._concurrency, self._keys = store, client, concurrency, keys
        self._loaded: dict[str, _Loaded] = {}

    @activity.defn
    async def lead(self, study_id: str) -> bool:
        async def play(stage: Stage, study: Assembly) -> None:
            crew = Crew(partial(do_unit, self._client, self._store, study_id), _SUBMITTED)
            await replace(stage, crew=crew).play(study)

        def stop(reason: str) -> None:
            Journal(self._store, study_id, study_id).stop(reason)

        return await self._attempt(study_id, f"Study {study_id}", play, stop)

    @activity.defn
    async def work(self, study_id: str, number: int) -> bool:
        async def work(stage: Stage, study: Assembly) -> None:
            await stage.units(study).work(number)

        stop = partial(runs.give_reason, self._store, study_id)
        return await self._attempt(study_id, f"Study {study_id}, number {number + 1}", work, stop)

    async def _attempt(
        self, study_id: str, name: str, job: Callable[[Stage, Assembly], Awaitable[None]], stop: Callable[[str], None]
    ) -> bool:
        """Run a job with a heartbeat.

        Temporal retries it after a fault of the store. Any other fault stops the study, and its message goes in the
        store.
        """
        pulse = asyncio.create_task(_beat())
        try:
            try:
                async with self._study(study_id) as study:
                    if study:
                        await job(*study)
                        _log.info("%s: done.", name)
                    return study is not None
            except StoreError:
                raise
            except Exception as error:
                known = isinstance(error, RebutError)
                _log.warning("%s: %s", name, error, exc_info=not known)
                stop(str(error) if known else f"A worker met an unexpected {type(error).__name__}. See its log.")
                return False
        except StoreError as error:
            _log.warning("%s: %s", name, error)
            raise ApplicationError("The store could not be used.") from None
        finally:
            pulse.cancel()

    @asynccontextmanager
    async def _study(self, study_id: str) -> AsyncIterator[tuple[Stage, Assembly] | None]:
        """Load a study, or yield None if the cluster should no longer play it.

        A study's units on this worker share one corpus and one pool.
        """
        run = runs.get(self._store, study_id)
        if not (run and run.status == "running" and run.spec["temporal"]):
            yield None
            return
        name = digest(study_id, run.spec)
        loaded = self._loaded.setdefault(name, _Loaded())
        loaded.users += 1
        if loaded.expiry:
            loaded.expiry.cancel()
        try:
            async with loaded.loading:
                loaded.study = loaded.study or await self._load(run, loaded.closing)
            yield loaded.study
        finally:
            loaded.users -= 1
            if not loaded.users:
                loaded.expiry = asyncio.create_task(self._expire(name))

    async def _load(self, run: runs.StoredRun, closing: AsyncExitStack) -> tuple[Stage, Assembly]:
        spec = Spec.model_validate(run.spec)
        limits = spec.limits.model_copy(update={"concurrency": self._concurrency or spec.limits.concurrency})
        pool = await closing.enter_async_context(Pool(limits, self._keys, shared=True))
        assembly = await in_thread(lambda: reassemble(self._store, run.id, STUDIES[run.format], spec))
        await in_thread(lambda: assembly.get_ready(pool))
        return Stage(self._store, pool), assembly

    async def _expire(self, name: str) -> None:
        await asyncio.sleep(_LINGER)
        await self._loaded.pop(name).closing.aclose()


async def _beat() -> None:
    with suppress(asyncio.CancelledError):
        while True:
            activity.heartbeat()
            await asyncio.sleep(workflows.heartbeat_timeout().total_seconds() / 5)
