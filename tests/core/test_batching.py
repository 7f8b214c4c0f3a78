import asyncio

import pytest

from plangrec_core import UnknownLanguageError
from plangrec_core.batching import BatchingDetector
from plangrec_core.errors import OverloadedError
from tests.samples import GO, PYTHON, SQL


async def test_concurrent_callers_share_a_batch_and_get_their_own_answers(detector, monkeypatch):
    sizes = []
    real = detector.detect_many

    def counting(texts, **options):
        sizes.append(len(texts))
        return real(texts, **options)

    monkeypatch.setattr(detector, "detect_many", counting)
    async with BatchingDetector(detector) as queue:
        results = await asyncio.gather(queue.detect_many([GO]), queue.detect_many([SQL, PYTHON]))
    assert [[one.language for one in many] for many in results] == [["go"], ["sql", "python"]]
    assert sizes == [3]


async def test_a_bad_request_fails_alone(detector):
    async with BatchingDetector(detector) as queue:
        bad, good = await asyncio.gather(
            queue.detect_many([GO], hints=["klingon"]),
            queue.detect_lines([GO]),
            return_exceptions=True,
        )
    assert isinstance(bad, UnknownLanguageError)
    assert good == [detector.detect_lines(GO)]


async def test_a_full_queue_refuses_and_recovers_after_a_cancelled_caller(detector):
    async with BatchingDetector(detector, max_texts=2) as queue:
        first = asyncio.create_task(queue.detect_many([GO]))
        second = asyncio.create_task(queue.detect_many([GO]))
        await asyncio.sleep(0)
        with pytest.raises(OverloadedError):
            await queue.detect_many([GO])
        first.cancel()
        await second
        assert len(await queue.detect_many([GO, GO])) == 2
