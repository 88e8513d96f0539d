"""Reading files in a process of its own, which can use another core, and can crash or hang without harm.

This runs the module as a program. `multiprocessing` would import the user's own script again in each process.
"""

import gc
import os
import pickle
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import IO

from rebut.readers import dispatch
from rebut.readers.content import Unreadable
from rebut.readers.document import Document
from rebut.readers.pages import OnPage, page_listener

MAX_SILENCE = 300  # Seconds that a reader may take over one page, or over a file that has no pages.
COMMAND = [sys.executable, "-P", "-m", "rebut.readers.worker"]  # -P keeps the current folder from being imported.


def read_here(name: str, data: bytes) -> list[Document]:
    """Read a file in this process. Whatever goes wrong is raised as `Unreadable`."""
    reader = dispatch.reader_for(name)
    assert reader
    try:
        return dispatch.read(reader, name, data)
    except Unreadable:
        raise
    except Exception as error:  # Its message may quote the file, so only its kind is given.
        raise Unreadable(f"it is damaged, or its reader failed ({type(error).__name__})") from error


class Worker:
    """A process that reads one file at a time. It starts on first use, and again after it has died."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._deadline = 0.0

    def read(self, name: str, data: bytes, on_page: OnPage) -> list[Document]:
        if self._process is None:
            self._process = _started()
        try:
            reply = self._ask(self._process, name, data, on_page)
        except (EOFError, OSError, pickle.UnpicklingError) as error:
            self.close()
            if time.monotonic() >= self._deadline:
                raise Unreadable(f"its reader made no progress in {MAX_SILENCE} seconds") from error
            raise Unreadable("its reader crashed; the file may be damaged") from error
        if isinstance(reply, str):
            raise Unreadable(reply)
        return reply

    def close(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            with suppress(OSError):
                process.communicate()

    def _ask(self, process: subprocess.Popen[bytes], name: str, data: bytes, on_page: OnPage) -> list[Document] | str:
        """Send a file, and return its documents or the reason that it cannot be read."""
        assert process.stdin and process.stdout
        answered = threading.Event()
        self._deadline = time.monotonic() + MAX_SILENCE
        threading.Thread(target=self._kill_if_silent, args=(process, answered), daemon=True).start()
        try:
            _send(process.stdin, (name, data))
            while True:
                message: tuple[int, int] | list[Document] | str = pickle.load(process.stdout)
                if not isinstance(message, tuple):
                    return message
                self._deadline = time.monotonic() + MAX_SILENCE
                on_page(*message)
        finally:
            answered.set()

    def _kill_if_silent(self, process: subprocess.Popen[bytes], answered: threading.Event) -> None:
        while not answered.wait(self._deadline - time.monotonic()):
            if time.monotonic() >= self._deadline:
                process.kill()
                return


def _started() -> subprocess.Popen[bytes]:
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}  # It imports what we import.
    pipe = subprocess.PIPE
    return subprocess.Popen(COMMAND, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=environment)


def serve() -> None:
    """Read the files that come on standard input, until it ends."""
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # What a library prints must not be taken for a reply.
    page_listener.set(lambda done, total: _send(replies, (done, total)))
    gc.set_threshold(100_000)  # Readers make many small objects, and few cycles.
    with suppress(EOFError):
        while True:
            name, data = pickle.load(sys.stdin.buffer)
            try:
                _send(replies, read_here(name, data))
            except Unreadable as error:
                _send(replies, str(error))


def _send(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


if __name__ == "__main__":
    serve()
