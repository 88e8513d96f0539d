"""Handing a study to a cluster's workers. They have the keys and the models, so none is needed here."""

from collections.abc import Callable
from importlib.util import find_spec

from rebut.blocking import in_thread
from rebut.errors import InputError
from rebut.record.events import Listener, Notice
from rebut.record.results import Result
from rebut.record.store import Store
from rebut.runner import lifecycle
from rebut.runner.assembly import Assembly
from rebut.runner.results import read_result

_WAIT = 60  # Seconds, for another submission to be stored.


async def submit(store: Store, assemble: Callable[[], Assembly], address: str, listener: Listener) -> Result:
    """Store the study where the workers will read it, and watch it to its end."""
    require_cluster(store)
    from rebut.studies.cluster import client

    def hand_over() -> Assembly:
        with store.owning("submitting", _WAIT):  # Two submissions of one file must find each other.
            study = assemble()
            listener(lifecycle.estimate_notice(study))
            with store.owning(study.id, wait=2):
                if lifecycle.is_on_a_cluster(store, study.id):
                    listener(Notice(text="It is under way, so this only watches. To change it, cancel it first."))
                else:
                    study.spec.temporal = address
                    lifecycle.save(store, study)
            return study

    temporal = await client.connect(address, client.quiet_runtime())
    study = await in_thread(hand_over)
    await client.follow(temporal, store, study.id, listener)
    return read_result(store, study.id, study.job.result)


def require_cluster(store: Store) -> None:
    if not find_spec("temporalio"):
        raise InputError('Temporal needs the `cluster` extra. Run pip install ".[cluster]" in the checkout.')
    if not store.networked:
        raise InputError("Workers share a PostgreSQL store. Add --store postgresql://HOST/DATABASE.")
