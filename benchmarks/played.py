"""A model server whose replies a person, or another model, writes by hand.

python benchmarks/played.py FOLDER [--port 8765] [--auto KEY]

Point any command at it from another terminal. The configuration that it writes leaves an hour for each reply:

rebut decide "..." --docs DOCS --config FOLDER/config.toml

Each request becomes FOLDER/NNN.prompt.txt, with all of its messages, and FOLDER/NNN.new.txt, with only what no
earlier request held. Write the reply to FOLDER/NNN.reply.txt, in one go. Seats that speak at once have a file each.
With `--auto KEY`, the tests' stand-in answers each request whose schema has that top-level field.
"""

import argparse
import sys
import threading
import time
from itertools import count
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from standin import StandIn

CONFIG = """\
model = "compat:played"
base_url = "{url}"

[limits]
timeout = 3600

[models."compat:played"]
context_window = 200000
"""
POLL_SECONDS = 0.2


class Player:
    def __init__(self, folder: Path, automatic: list[str]) -> None:
        self._folder, self._automatic = folder, automatic
        self._numbers = count(len(list(folder.glob("*.prompt.txt"))) + 1)
        self._first_held: dict[tuple[str, str], str] = {}  # By message, the request that had it first.
        self._lock = threading.Lock()

    def __call__(self, request) -> str | None:
        if any(map(request.wants, self._automatic)):
            return None
        with self._lock:
            name = f"{next(self._numbers):03}"
            whole = [f"===== {role} =====\n{text}\n" for role, text in request.messages]
            new = [
                self._unless_repeated(name, message, text)
                for message, text in zip(request.messages, whole, strict=True)
            ]
        (self._folder / f"{name}.prompt.txt").write_text("\n".join(whole), encoding="utf-8")
        (self._folder / f"{name}.new.txt").write_text("\n".join(new), encoding="utf-8")
        reply = self._folder / f"{name}.reply.txt"
        print(f"Waiting for {reply}", flush=True)
        while not (reply.exists() and reply.stat().st_size):
            time.sleep(POLL_SECONDS)
        time.sleep(POLL_SECONDS)  # Let the writer finish.
        return reply.read_text(encoding="utf-8")

    def _unless_repeated(self, name: str, message: tuple[str, str], text: str) -> str:
        first = self._first_held.setdefault(message, name)
        return text if first == name else f"===== {message[0]}: as in {first} =====\n"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--port", type=int, default=8765)
    parser.add_argument("--auto", action="append", default=[], metavar="KEY")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    with StandIn(Player(arguments.folder, arguments.auto), port=arguments.port) as server:
        (arguments.folder / "config.toml").write_text(CONFIG.format(url=server.url))
        print(f"Serving at {server.url}", flush=True)
        threading.Event().wait()
