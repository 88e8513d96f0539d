"""The one thread on which embedded models run, and the device that they run on."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")

# One job already uses every core, and a second thread would only compete with it.
_WORKER = ThreadPoolExecutor(max_workers=1, thread_name_prefix="rebut-embedded")
_current = threading.local()


class Abandoned(Exception):
    """Nobody is waiting for this job any more."""


async def compute(job: Callable[[], T]) -> T:
    abandoned = threading.Event()

    def run() -> T:
        _current.abandoned = abandoned
        return job()

    try:
        return await asyncio.wrap_future(_WORKER.submit(run))
    finally:
        abandoned.set()


def checkpoint() -> None:
    """Raise `Abandoned` if nobody waits for the current job. Long jobs call this often, so that Ctrl-C is quick."""
    if (abandoned := getattr(_current, "abandoned", None)) and abandoned.is_set():
        raise Abandoned


def device() -> str:
    import torch

    return "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"


def quieten() -> None:
    """Silence the advice and loading bars of transformers, which would break the live view."""
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
