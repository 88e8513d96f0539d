import io
import itertools
import os
import subprocess
import sys
import threading
import time
from pathlib import Path
from unittest.mock import patch

from standin.players import move, moves_made
from standin.reading import calls, may_call

from rebut.cli import main

ROOT = Path(__file__).parent.parent
MOTION = "We should build a tram line"
TASK = "Add up the figures and write a report"
FOR = {
    "traffic.txt": "Traffic study\n\nThe tram line improves journey times by 20% across the whole city centre.\n",
    "air.txt": "A tram line improves the air, because thousands of drivers leave their cars at home.\n",
    "money.txt": "Running trams saves the council 3 million a year compared with the old buses.\n",
    "jobs.txt": "The tram line helps people in poor districts to reach well-paid work.\n",
}
AGAINST = {
    "shops.txt": "Building a tram line harms local shops, and many of them close for good.\n",
    "cost.txt": "The tram line is far too expensive, and would leave the city in debt for 30 years.\n",
    "bikes.txt": "Tram tracks hurt cyclists, who crash when their wheels catch in the rails.\n",
    "trees.txt": "The tram line harms the old park, where it would destroy 200 healthy trees.\n",
}


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def configure(text):
    """Replace the test's default configuration, keeping its quick back-off."""
    Path(os.environ["REBUT_HOME"], "config.toml").write_text(f"{text}\n[limits]\nbackoff = 0.01\n", encoding="utf-8")


def first(count, matches, answer):
    """A script that answers the first `count` matching requests so. `answer` may be a function of the request."""
    counter, lock = itertools.count(), threading.Lock()

    def script(request):
        with lock:
            if not matches(request) or next(counter) >= count:
                return None
        return answer(request) if callable(answer) else answer

    return script


def reads(*made, when=lambda request: True):
    """A script that makes these tool calls in each seat's first turn, if `when` holds. Each is a tool and arguments."""
    return always(lambda request: may_call(request) and len(request.messages) <= 2 and when(request), calls(*made))


def always(matches, answer):
    return first(10**9, matches, answer)


def executes(*moves):
    """A script whose executor makes these moves, and then finishes."""
    every = [*moves, move("finish", summary="Finished.")]
    return always(lambda request: request.wants("tool"), lambda request: every[min(moves_made(request), len(moves))])


def is_bull_opening(request):
    return request.wants("points") and "You are the Bull" in request.prompt


def is_ruling(request):
    return request.wants("verdict")


def substance(result):
    """What must come out the same however a run got there."""
    return result.model_dump(exclude={"id", "case", "created_at", "usage", "health", "parent"})


def until(condition, seconds=90):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value


def start_cli(*arguments, env=None, **options):
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    environment = os.environ | {"PYTHONIOENCODING": "utf-8"} | (env or {})
    command = [sys.executable, "-m", "rebut", *map(str, arguments)]
    return subprocess.Popen(command, env=environment, encoding="utf-8", errors="replace", **pipes | options)


def cli(*arguments, encoding="utf-8"):
    """Run the command in this process, with no input. `encoding` is that which the system gives its output."""
    stdout, stderr = io.TextIOWrapper(io.BytesIO(), encoding), io.TextIOWrapper(io.BytesIO(), encoding)
    argv, status = ["rebut", *map(str, arguments)], 0
    with patch.multiple(sys, argv=argv, stdin=None, stdout=stdout, stderr=stderr), patch.dict(os.environ):
        try:
            main()
        except SystemExit as ending:
            status = ending.code or 0
    printed = [stream.detach().getvalue().decode(errors="replace") for stream in (stdout, stderr)]
    return subprocess.CompletedProcess(arguments, status, *printed)


def cli_process(*arguments, input=None, **options):
    """Run the command as a process, which takes seconds longer. It is for tests of imports, input and signals."""
    process = start_cli(*arguments, **options | ({} if input is None else {"stdin": subprocess.PIPE}))
    stdout, stderr = process.communicate(input, timeout=240)
    return subprocess.CompletedProcess(arguments, process.returncode, stdout, stderr)
