"""Inference for asyncio programs: off the event loop, micro-batched, with a bounded queue."""

import asyncio
from collections import deque
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

from .detector import DEFAULT_TOP, Detector
from .errors import OverloadedError
from .results import Detection, LineDetection

_TEXTS_PER_BATCH = 256


@dataclass(frozen=True)
class _Request:
    texts: Sequence[str]
    options: Hashable
    """Requests with equal options can share one call of `run`."""
    run: Callable[[list[str]], list[Any]]
    answer: asyncio.Future[list[Any]]


class BatchingDetector:
    """Judges together whatever arrived while the last batch ran, so an idle queue adds no delay.

    Use it as an async context manager. A call that would put more than `max_texts` texts or
    `max_characters` characters in the queue raises OverloadedError at once.
    """

    def __init__(
        self, detector: Detector, max_texts: int = 4096, max_characters: int = 32_000_000
    ) -> None:
        self.detector = detector
        self._free_texts = max_texts
        self._free_characters = max_characters
        self._waiting: deque[_Request] = deque()
        self._worker: asyncio.Task[None] | None = None
        self._thread = ThreadPoolExecutor(1, "plangrec")

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Finish the queued work and stop the thread."""
        if self._worker:
            await self._worker
        self._thread.shutdown()

    async def detect_many(
        self,
        texts: Sequence[str],
        hints: Sequence[str] = (),
        only: Sequence[str] | None = None,
        top: int = DEFAULT_TOP,
    ) -> list[Detection]:
        """See `Detector.detect_many`."""
        run = partial(self.detector.detect_many, hints=hints, only=only, top=top)
        options = (tuple(hints), None if only is None else tuple(only), top)
        return await self._submit(texts, options, run)

    async def detect_lines(
        self, texts: Sequence[str], hints: Sequence[str] = (), only: Sequence[str] | None = None
    ) -> list[list[LineDetection]]:
        """Run `Detector.detect_lines` on each text."""

        def run(batch: list[str]) -> list[list[LineDetection]]:
            return [self.detector.detect_lines(text, hints, only) for text in batch]

        return await self._submit(texts, run, run)

    async def _submit(
        self, texts: Sequence[str], options: Hashable, run: Callable[[list[str]], list[Any]]
    ) -> list[Any]:
        characters = sum(map(len, texts))
        if len(texts) > self._free_texts or characters > self._free_characters:
            raise OverloadedError("too much work is waiting; try again shortly")
        self._free_texts -= len(texts)
        self._free_characters -= characters
        request = _Request(texts, options, run, asyncio.get_running_loop().create_future())
        self._waiting.append(request)
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._drain())
        return await request.answer

    async def _drain(self) -> None:
        while self._waiting:
            groups: dict[Hashable, list[_Request]] = {}
            taken = 0
            while self._waiting and taken < _TEXTS_PER_BATCH:
                request = self._waiting.popleft()
                groups.setdefault(request.options, []).append(request)
                taken += len(request.texts)
            for group in groups.values():
                await self._answer(group)

    async def _answer(self, group: list[_Request]) -> None:
        texts = [text for request in group for text in request.texts]
        work = asyncio.get_running_loop().run_in_executor(self._thread, group[0].run, texts)
        await asyncio.wait([work])
        self._free_texts += len(texts)
        self._free_characters += sum(map(len, texts))
        error, start = work.exception(), 0
        for request in group:
            end = start + len(request.texts)
            if request.answer.cancelled():
                pass
            elif error:
                request.answer.set_exception(error)
            else:
                request.answer.set_result(work.result()[start:end])
            start = end
