"""Between plain functions and coroutines, in both directions."""

import asyncio
import functools
import inspect
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from contextvars import ContextVar, copy_context
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

# Not the loop's own executor, for which an interrupted `asyncio.run` would wait.
_THREADS = ThreadPoolExecutor(32, thread_name_prefix="rebut")
_WAITING_LOOP: ContextVar[asyncio.AbstractEventLoop] = ContextVar("waiting_loop")


async def in_thread(work: Callable[[], T]) -> T:
    context = copy_context()
    context.run(_WAITING_LOOP.set, asyncio.get_running_loop())
    return await asyncio.wrap_future(_THREADS.submit(context.run, work))


def on_waiting_loop(callback: Callable[[T], None]) -> Callable[[T], None]:
    """Make a callback safe to call from any thread, by running it on the loop that waits for this `in_thread` work."""
    loop = _WAITING_LOOP.get(None)
    if loop is None:
        return callback

    def call(argument: T) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            loop.call_soon_threadsafe(callback, argument)

    return call


async def called(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """Call a user's function, plain or async. A plain one runs on a thread, so that it cannot hold up the loop."""
    result = await in_thread(lambda: function(*args, **kwargs))
    return await result if inspect.isawaitable(result) else result


def blocking(function: Callable[P, Coroutine[Any, Any, T]]) -> Callable[P, T]:
    """Make a blocking twin of a coroutine function.

    The twin runs its own loop on its own thread, so it also works where a loop is running, as in a notebook.
    """

    @functools.wraps(function)
    def twin(*args: P.args, **kwargs: P.kwargs) -> T:
        started: Future[asyncio.Task[T]] = Future()

        async def main() -> T:
            task = asyncio.create_task(work)
            started.set_result(task)
            return await task

        work = function(*args, **kwargs)
        with ThreadPoolExecutor(max_workers=1) as thread:
            finished = thread.submit(asyncio.run, main())
            try:
                while not wait([finished], timeout=0.2).done:  # On Windows, an endless wait ignores Ctrl-C.
                    pass
            except KeyboardInterrupt:
                with suppress(RuntimeError):  # The loop has just closed.
                    started.result().get_loop().call_soon_threadsafe(started.result().cancel)
                raise
            return finished.result()

    twin.__name__ = twin.__qualname__ = function.__name__.removesuffix("_async")
    return twin
