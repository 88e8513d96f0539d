"""One workflow for a study and one for each of its units. Each is a single activity, and takes only ids."""

import os
from datetime import timedelta

from temporalio import workflow
from temporalio.common import RetryPolicy

LEADING, WORKING = "rebut-studies", "rebut-debates"  # Task queues. A leader that waits must not take a debate's place.


def heartbeat_timeout() -> timedelta:
    """Return how long a worker may be silent before its work goes to another."""
    return timedelta(seconds=float(os.environ.get("REBUT_HEARTBEAT") or 30))


async def _until_done(activity: str, *ids: object) -> bool:
    done: bool = await workflow.execute_activity(
        activity,
        args=ids,
        start_to_close_timeout=timedelta(days=365),
        heartbeat_timeout=heartbeat_timeout(),
        retry_policy=RetryPolicy(maximum_interval=timedelta(seconds=10)),
    )
    return done


@workflow.defn(name="RebutStudy")
class StudyWorkflow:
    @workflow.run
    async def run(self, study: str) -> bool:
        return await _until_done("lead", study)


@workflow.defn(name="RebutDebate")
class UnitWorkflow:
    @workflow.run
    async def run(self, study: str, number: int) -> bool:
        """Do one unit. Return False if the study must stop, in which case the store says why."""
        return await _until_done("work", study, number)
