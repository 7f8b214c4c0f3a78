import asyncio
import threading

import pytest

from plangrec_core import InputError, UnknownLanguageError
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


async def test_every_method_takes_exclude(detector):
    async with BatchingDetector(detector) as queue:
        [whole], [segments], [lines], [plain] = await asyncio.gather(
            queue.detect_many([GO], exclude=["go"]),
            queue.segment_many([GO], exclude=["go"]),
            queue.detect_lines([GO], exclude=["go"]),
            queue.segment_many([GO]),
        )
    assert "go" not in {found.language for found in [*whole.candidates, *segments, *lines]}
    assert [segment.language for segment in plain] == ["go"]


async def test_a_text_past_the_limits_fails_only_its_own_call(detector):
    async with BatchingDetector(detector) as queue:
        good, bad = await asyncio.gather(
            queue.segment_many([GO + "\n" * 9000]),
            queue.segment_many(["a\n" * 20_001]),
            return_exceptions=True,
        )
    assert good[0][0].language == "go"
    assert isinstance(bad, InputError)


async def test_large_calls_take_turns_and_keep_their_order(detector):
    finished = []

    async def call(texts):
        finished.append([found.language for found in await queue.detect_many(texts)])

    async with BatchingDetector(detector) as queue:
        await asyncio.gather(call([GO, SQL] * 1000), call([PYTHON] * 100))
    assert finished == [["python"] * 100, ["go", "sql"] * 1000]


async def test_a_large_call_delays_no_small_one_and_stops_when_cancelled(detector, monkeypatch):
    started, gate, judged, real = threading.Event(), threading.Event(), [], detector.detect_many

    def held(texts, **options):
        judged.extend(texts)
        if GO in texts:
            started.set()
            assert gate.wait(60)
        return real(texts, **options)

    monkeypatch.setattr(detector, "detect_many", held)
    async with BatchingDetector(detector, max_texts=2000) as queue:
        large = asyncio.create_task(queue.detect_many([GO] * 2000))
        try:
            await asyncio.to_thread(started.wait, 60)
            assert (await queue.detect_many([SQL]))[0].language == "sql"
            assert not large.done()
            large.cancel()
        finally:
            gate.set()
    assert 0 < judged.count(GO) < 1000
