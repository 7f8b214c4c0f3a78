import asyncio
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plangrec_apps.web import limits
from plangrec_apps.web.errors import RequestError
from plangrec_apps.web.query import parse_query

CODE = "SELECT name FROM users WHERE karma > 100;"


async def refusal(request):
    response = await request
    return response.status, (await response.json())["error"]


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"", 400, "not valid JSON"),
        (b'{"text": "\xff"}', 400, "not valid JSON"),
        pytest.param(b"[" * 200_000, 400, "nested too deeply", id="nested"),
        ([CODE], 400, "JSON object"),
        ({}, 400, 'either "text" or "texts"'),
        ({"text": CODE, "texts": []}, 400, 'either "text" or "texts"'),
        ({"text": None}, 400, '"text" must be a string'),
        ({"texts": CODE}, 400, "array of strings"),
        ({"texts": [1]}, 400, "array of strings"),
        ({"text": CODE, "hint": ["sql"]}, 400, "unknown field 'hint'"),
        ({"text": CODE, "hints": ["klingon"]}, 400, "'klingon'"),
        ({"text": CODE, "only": []}, 400, "at least one"),
        ({"text": CODE, "only": ["sql"], "exclude": ["sql"]}, 400, "at least one"),
        ({"text": CODE, "exclude": "sql"}, 400, "array of strings"),
        ({"text": CODE, "segments": 1}, 400, '"segments"'),
        ({"text": "a\n" * 20_001, "segments": True}, 413, "20,000 lines"),
        ({"text": CODE, "top": 0}, 400, '"top"'),
        ({"text": CODE, "top": float("inf")}, 400, '"top"'),
        ({"text": CODE, "top": True}, 400, '"top"'),
        ({"text": CODE, "lines": "yes"}, 400, '"lines"'),
        ({"texts": [""] * 1001}, 413, "1,000 entries"),
        ({"texts": ["a\r" * 2000] * 6, "lines": True}, 413, "10,000 lines"),
        ({"text": "a" * 4_000_000}, 413, "4,000,000 bytes"),
    ],
)
async def test_a_bad_body_is_refused_with_its_cause(client, body, status, cause):
    data = io.BytesIO(body if isinstance(body, bytes) else json.dumps(body).encode())
    answer = await refusal(client.post("/v1/detect", data=data))
    assert answer[0] == status
    assert cause in answer[1]


async def test_a_body_of_unstated_length_is_cut_off_at_the_limit(client):
    async def chunks():
        for _ in range(5):
            yield b" " * 1_000_000

    # More than the shared budget in all, so a refusal that kept its share would show.
    for _ in range(6):
        assert (await refusal(client.post("/v1/detect", data=chunks())))[0] == 413


async def test_a_wrongly_compressed_body(client):
    request = client.post("/v1/detect", data=b"{}" * 20, headers={"Content-Encoding": "gzip"})
    assert (await refusal(request))[0] == 400


async def test_a_stalled_body(client, monkeypatch):
    async def chunks():
        yield b"{"
        await asyncio.Event().wait()

    monkeypatch.setattr(limits, "BODY_SECONDS", 0.01)
    assert (await refusal(client.post("/v1/detect", data=chunks())))[0] == 408


async def test_bad_urls(client):
    too_long = {"source_code": "a" * limits.MAX_URL_BYTES}
    assert (await refusal(client.get("/BRNN/predict", params=too_long)))[0] == 413
    assert await refusal(client.get("/BRNN/predict")) == (
        400,
        "the source_code parameter is missing",
    )
    assert (await refusal(client.get("/v2/detect")))[0] == 404
    assert await refusal(client.get("/v1/detect")) == (405, "this path takes POST")


async def test_a_crash_is_a_json_500_and_its_message_is_not_logged(
    client, detector, monkeypatch, caplog
):
    def crash(texts, **_):
        raise KeyError(texts[0])

    monkeypatch.setattr(detector, "detect_many", crash)
    assert await refusal(client.post("/v1/detect", json={"text": CODE})) == (500, "internal error")
    assert "KeyError" in caplog.text
    assert "karma" not in caplog.text


FIELDS = st.sampled_from("text texts hints only exclude top lines segments fence_tag x".split())
SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5)
OBJECTS = st.dictionaries(FIELDS, SCALARS | st.lists(SCALARS, max_size=2), max_size=2)


@given(st.binary(max_size=20) | OBJECTS.map(lambda fields: json.dumps(fields).encode()))
def test_any_body_is_a_sound_query_or_a_refusal(body):
    try:
        query = parse_query(body)
    except RequestError:
        return
    assert all(type(text) is str for text in [*query.texts, *query.hints, *(query.only or ())])
    assert query.top >= 1
