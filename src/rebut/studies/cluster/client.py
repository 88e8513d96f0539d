"""Starting workflows and waiting for them, through any restart of Temporal."""

import asyncio
from contextlib import suppress
from datetime import timedelta
from functools import cache
from typing import Any

from temporalio.client import Client, WorkflowFailureError
from temporalio.common import WorkflowIDConflictPolicy
from temporalio.envconfig import ClientConfig
from temporalio.runtime import Runtime, TelemetryConfig
from temporalio.service import RPCError, RPCStatusCode

from rebut.blocking import in_thread
from rebut.errors import InputError, Stopped, StoreError
from rebut.record import reading, runs
from rebut.record.events import Listener, Progress, Started
from rebut.record.store import Store
from rebut.studies.cluster.workflows import LEADING, WORKING
from rebut.text import one_line, shorten

_POLL = 0.3  # Seconds.
_REFUSED = (RPCStatusCode.PERMISSION_DENIED, RPCStatusCode.UNAUTHENTICATED, RPCStatusCode.INVALID_ARGUMENT)


@cache
def quiet_runtime() -> Runtime:
    """Make a runtime that logs nothing. The default one warns of each outage on stdout, which is for the result."""
    return Runtime(telemetry=TelemetryConfig(logging=None))


async def connect(address: str, runtime: Runtime | None = None) -> Client:
    """Connect to Temporal. The namespace, TLS settings and any key come from its own variables and configuration."""
    try:
        options: Any = ClientConfig.load_client_connect_config() | {"target_host": address}
        client = await asyncio.wait_for(Client.connect(**options, runtime=runtime), 20)
        # Any query will do to find out whether the namespace exists.
        await client.count_workflows("WorkflowId = 'rebut'", rpc_timeout=timedelta(seconds=20))
    except (RuntimeError, ValueError, RPCError, TimeoutError) as error:
        reason = shorten(one_line(str(error)), 200) or "no answer"
        raise InputError(f"Cannot reach Temporal at {address}: {reason}. Check the address and TLS settings.") from None
    return client


async def do_unit(client: Client, store: Store, study: str, number: int) -> None:
    if not await _run(client, "RebutDebate", WORKING, study, number):
        raise Stopped(runs.find(store, study).stop_reason or "A worker stopped the run.")


async def follow(client: Client, store: Store, study: str, listener: Listener) -> None:
    """Have the cluster play a stored study, and pass on its events until it ends. Leaving early stops nothing."""
    listener(Started(id=study, question=runs.find(store, study).question))
    listener(Progress(text="Waiting for the workers"))
    seen, playing = 0, None
    try:
        while True:
            with suppress(StoreError):  # The database is restarting.
                running = await in_thread(lambda: reading.status(store, study)) == "running"
                for event in await in_thread(lambda: reading.stored_events(store, study, seen)):  # noqa: B023
                    listener(event)
                    seen += 1
                if not running:
                    return
            if playing is None or playing.done():  # The workflow that it joined may have been on its way out.
                if playing:
                    playing.result()
                playing = asyncio.create_task(_run(client, "RebutStudy", LEADING, study))
            await asyncio.sleep(_POLL)
    finally:
        if playing:
            playing.cancel()


async def _run(client: Client, workflow: str, queue: str, *ids: str | int) -> bool:
    """Start a workflow, or join the one with these ids, and give its result."""
    name, handle = "-".join(map(str, ("rebut", *ids))), None
    while True:
        try:
            handle = handle or await client.start_workflow(
                workflow, args=ids, id=name, task_queue=queue, id_conflict_policy=WorkflowIDConflictPolicy.USE_EXISTING
            )
            return bool(await handle.result())
        except WorkflowFailureError as error:
            raise Stopped(f"The workflow {name} was ended in Temporal. Resume to carry on.") from error
        except RPCError as error:
            if error.status in _REFUSED:
                raise Stopped(f"Temporal refused the workflow {name}: {error.message}.") from error
            if error.status == RPCStatusCode.NOT_FOUND:  # Temporal came back without its history.
                handle = None
            await asyncio.sleep(1)
