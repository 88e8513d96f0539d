"""A language model in this process. Requests that arrive together are answered in one batch."""

import asyncio
from dataclasses import dataclass
from functools import partial

from rebut.models.base import Completion, ModelError, OnText, Request
from rebut.models.embedded.runtime import compute

_BATCH = 8
_GATHER_SECONDS = 0.05


@dataclass
class _Waiting:
    request: Request
    on_text: OnText | None
    answer: asyncio.Future[Completion]


class EmbeddedModel:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._waiting: list[_Waiting] = []
        self._serving: asyncio.Task[None] | None = None

    async def close(self) -> None:
        if self._serving:
            self._serving.cancel()

    async def complete(self, request: Request, on_text: OnText | None) -> Completion:
        loop = asyncio.get_running_loop()
        answer: asyncio.Future[Completion] = loop.create_future()

        def relay(text: str) -> None:
            if on_text and not answer.done():
                loop.call_soon_threadsafe(on_text, text)

        self._waiting.append(_Waiting(request, relay, answer))
        if self._serving is None or self._serving.done():
            self._serving = asyncio.create_task(self._serve())
        return await answer

    async def _serve(self) -> None:
        while self._waiting:
            await asyncio.sleep(_GATHER_SECONDS)
            await compute(lambda: None)  # Seats that are queued for an encoder get to join this batch.
            await asyncio.sleep(_GATHER_SECONDS)
            batch, self._waiting = self._waiting[:_BATCH], self._waiting[_BATCH:]
            results: list[Completion | ModelError]
            try:
                results = await compute(partial(self._generate, batch))
            except Exception as error:  # Out of memory, or a model that transformers cannot load or chat with.
                results = [ModelError("denied", f"the embedded model failed: {error}. Name another")] * len(batch)
            for waiting, result in zip(batch, results, strict=True):
                if waiting.answer.done():
                    continue
                if isinstance(result, ModelError):
                    waiting.answer.set_exception(result)
                else:
                    waiting.answer.set_result(result)

    def _generate(self, batch: list[_Waiting]) -> list[Completion | ModelError]:
        from rebut.models.embedded.generation import load

        return load(self._folder).generate([(waiting.request, waiting.on_text) for waiting in batch])
