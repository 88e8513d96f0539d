"""Replay the cold store's recording, and print what it lacks or, if it is whole, the memo.

Usage: python scripts/record_example.py [--sources]

After a change to `decide`'s calls or their schemas, this prints the key and the prompt of each call whose reply is
missing or was refused. Have a model answer, put the reply under that key in examples/cold-store/recording.json, and run
this again. Write each sentence's id as "@PART OF THE FILE'S PATH|words of the sentence". `--sources` adds the folder.
"""

import asyncio
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import rebut
from rebut.errors import RebutError
from rebut.record import reading
from rebut.record.store import Store
from rebut.server.recording import replay


def main() -> None:
    with TemporaryDirectory() as folder, Store(path := Path(folder, "store.db")) as store:
        try:
            print(rebut.export(asyncio.run(replay(store)), store=path))
        except RebutError as error:
            calls = reading.stored_calls(store, rebut.runs(store=path)[0].id)
            if "--sources" in sys.argv:
                print(calls[0].request["messages"][0]["content"])
            for call in {call.call: call for call in calls if call.state != "valid"}.values():
                print(f"\n# {call.call}: {call.error}\n\n{call.request['messages'][-1]['content']}")
            sys.exit(str(error))


if __name__ == "__main__":
    main()
