"""The finished example, for a visitor with no model yet. Recorded replies are played through the real protocol.

The run has a store of its own, which is thrown away, and is served as a static site. So it is in none of the user's
lists, costs or ratings. scripts/record_example.py renews the recording.
"""

import asyncio
import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from rebut.engine.pool import Pool
from rebut.errors import InputError
from rebut.models.base import Completion, OnText, Request
from rebut.models.catalog import ModelOptions
from rebut.record import events
from rebut.record.store import Store
from rebut.runner.assembly import Assembly
from rebut.runner.config import Config
from rebut.runner.lifecycle import save
from rebut.runner.preparation import assemble
from rebut.runner.registry import find_format
from rebut.runner.stage import Stage
from rebut.server.example import FOLDER, example_question
from rebut.server.pages.site import write_site

MODEL = "compat:recording"
_NOTICE = (
    "This is a recording. A model wrote the replies beforehand, the clerk's readings among them. Rebut has just read "
    "the documents, checked each quotation and figure, and done the sums."
)
_PLAYER = ThreadPoolExecutor(max_workers=1)  # Visitors who come at once wait for one replay.
_CITATION = re.compile(r"@([^|]+)\|(.+)")  # The end of a source's name, and words that find one of its sentences.


class Recording:
    """A model that answers each call by its key, whatever the prompt says.

    Its replies cite sentences by their words, since ids change with the readers.
    """

    def __init__(self, run: Assembly) -> None:
        assert run.corpus
        self._replies = json.loads((FOLDER / "recording.json").read_text(encoding="utf-8"))
        passages = run.corpus.passages_of(run.corpus.sources)
        self._sentences = [sentence for passage in passages for sentence in passage.sentences]
        self._call: ContextVar[str] = ContextVar("call")

    def listen(self, event: events.Event) -> None:
        """Note which call this task is about to make."""
        if isinstance(event, events.Speaking):
            self._call.set(event.call)

    async def complete(self, request: Request, on_text: OnText | None) -> Completion:
        if (call := self._call.get()) not in self._replies:
            raise InputError(f"The example's recording has no reply for {call}.")
        return Completion(json.dumps(self._with_ids(self._replies[call])), "stop", cost_usd=0, charge_usd=0)

    async def close(self) -> None:
        pass

    def _with_ids(self, value: object) -> object:
        if isinstance(value, dict):
            return {key: self._with_ids(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self._with_ids(item) for item in value]
        if not (isinstance(value, str) and (citation := _CITATION.fullmatch(value))):
            return value
        name, words = citation.groups()
        for sentence in self._sentences:
            if name in sentence.path and words in " ".join(sentence.quote.split()):
                return sentence.id
        raise InputError(f"The example's recording cites a sentence that is not there: {value}")


async def replay(store: Store) -> str:
    """Play the recording into a store, and return the run's id."""
    options = example_question()
    question, context = options.pop("question"), options.pop("context")
    free = ModelOptions(profile="capable", context_window=128_000, input_price=0, output_price=0)
    # No request is sent, so the address is one that cannot exist.
    config = Config(
        model=MODEL, base_url="http://recording.invalid", models={MODEL: free}, clerk="model", retrieval="keyword"
    )
    run = assemble(
        find_format("decide"), question, options, {"docs": FOLDER / "documents", "context": context}, config, store
    )
    run.notes.append(_NOTICE)
    recording = Recording(run)
    with store.owning(run.id):
        async with Pool(run.spec.limits) as pool:
            pool.models[MODEL] = recording
            save(store, run)
            await Stage(store, pool, recording.listen).play(run)
    return run.id


async def recorded_site() -> tuple[str, dict[str, bytes]]:
    """Return the replayed run's id, and its site's files by their paths. It is played once, when first wanted."""
    return await asyncio.get_running_loop().run_in_executor(_PLAYER, _site)


@cache
def _site() -> tuple[str, dict[str, bytes]]:
    with TemporaryDirectory() as folder, Store(Path(folder, "store.db")) as store:
        run_id, site = asyncio.run(replay(store)), Path(folder, "site")
        write_site(store, [run_id], site)
        files = {path.relative_to(site).as_posix(): path.read_bytes() for path in site.rglob("*") if path.is_file()}
    return run_id, files | {"index.html": files["index.html"].replace(b"<html", b"<html data-recording")}
