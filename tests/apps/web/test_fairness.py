"""A small request is answered whatever other clients do."""

import asyncio
import io
import json
import threading

import pytest

from plangrec_apps.web import limits
from plangrec_apps.web.uploads import Uploads
from plangrec_core.batching import BatchingDetector

SMALL = "SELECT name FROM users WHERE karma > 100;"
BATCH = {"texts": ["total = add(a, b)\n" * 50] * 1000}


class HeldModel:
    """Keeps every call but the small request's waiting until `gate` is set."""

    def __init__(self, detector, monkeypatch):
        self.gate, self.judged = threading.Event(), []
        self._detect_many = detector.detect_many
        monkeypatch.setattr(detector, "detect_many", self._held)

    def _held(self, texts, **options):
        if SMALL not in texts[0]:
            self.judged += texts
            assert self.gate.wait(60)
        return self._detect_many(texts, **options)


@pytest.fixture
def model(client, detector, monkeypatch):
    model = HeldModel(detector, monkeypatch)
    yield model
    model.gate.set()


def post(client, body):
    data = io.BytesIO(json.dumps(body).encode())
    return asyncio.ensure_future(client.post("/v1/detect", data=data))


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():  # noqa: ASYNC110  # The server's state gives no signal.
            await asyncio.sleep(0.005)


async def assert_answered(client, text=SMALL):
    response = await asyncio.wait_for(post(client, {"text": text, "lines": True}), 30)
    assert (response.status, (await response.json()).get("language")) == (200, "sql")


@pytest.mark.parametrize(
    ("body", "room"),
    [
        ({"texts": ["a = 1"] * 1000}, 4),
        ({"text": "a" * 3_000_000}, 2),
        ({"texts": ["a\n" * 1999] * 5, "lines": True}, 3),
    ],
    ids=["texts", "characters", "lines"],
)
async def test_large_requests_fill_only_their_own_queue(client, model, body, room):
    requests = [post(client, body) for _ in range(room + 1)]
    [first], waiting = await asyncio.wait(requests, return_when="FIRST_COMPLETED", timeout=60)
    assert (first.result().status, first.result().headers["Retry-After"]) == (503, "1")
    await assert_answered(client)
    assert (await client.get("/healthz")).status == 200
    model.gate.set()
    for request in [*waiting, None]:
        response = await (request or post(client, body))
        assert response.status == 200
        await response.read()


async def test_work_for_clients_that_hung_up_is_dropped(client, model, monkeypatch):
    calls, detect_many = [], BatchingDetector.detect_many

    def watched(*arguments):
        calls.append(asyncio.ensure_future(detect_many(*arguments)))
        return calls[-1]

    monkeypatch.setattr(BatchingDetector, "detect_many", watched)
    requests = [post(client, BATCH) for _ in range(3)]
    await until(lambda: len(calls) == 3 and model.judged)
    for request in requests:
        request.cancel()
    await until(lambda: all(call.cancelled() for call in calls))
    model.gate.set()
    assert (await post(client, {"texts": [SMALL] * 1000})).status == 200
    assert len(model.judged) < 200


async def test_stalled_uploads_give_way(client, monkeypatch):
    readers, read = [], Uploads.read
    monkeypatch.setattr(Uploads, "read", lambda own, body: readers.append(own) or read(own, body))

    async def stalling():
        yield b" " * (limits.MAX_BODY_BYTES - 1)
        await asyncio.Event().wait()

    stalled = [asyncio.ensure_future(client.post("/v1/detect", data=stalling())) for _ in range(4)]
    await until(lambda: readers and readers[0].held_bytes == limits.MAX_ARRIVING_BYTES - 4)
    await assert_answered(client)
    await assert_answered(client, f"{SMALL}\n" * 50_000)
    [dropped], others = await asyncio.wait(stalled, return_when="FIRST_COMPLETED", timeout=30)
    assert dropped.result().status == 503
    dropped.result().close()
    for request in others:
        request.cancel()
    await until(lambda: readers[0].held_bytes == 0)
