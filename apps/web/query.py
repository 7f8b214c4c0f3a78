"""The body of `POST /v1/detect`, checked."""

import json
from dataclasses import dataclass
from typing import Any

from plangrec_core.detector import DEFAULT_TOP
from plangrec_core.text.lines import MAX_LINES

from . import limits
from .errors import RequestError

_FIELDS = ("text", "texts", "hints", "only", "exclude", "top", "lines", "segments", "fence_tag")


@dataclass(frozen=True)
class Query:
    """A valid request."""

    texts: list[str]
    is_batch: bool
    hints: list[str]
    only: list[str] | None
    exclude: list[str]
    top: int
    lines: bool
    segments: bool
    line_results: int
    """At most how many per-line results it gives."""


def parse_query(body: bytes | bytearray) -> Query:
    """Return what a body asks for, or raise RequestError."""
    try:
        fields = json.loads(body)
    except RecursionError:
        raise RequestError("the body is nested too deeply") from None
    except ValueError as error:
        raise RequestError(f"the body is not valid JSON: {error}") from None
    if not isinstance(fields, dict) or ("text" in fields) == ("texts" in fields):
        raise RequestError('the body must be a JSON object with either "text" or "texts"')
    for name in fields:
        if name not in _FIELDS:
            raise RequestError(f"unknown field {name[:40]!r}; the fields are {', '.join(_FIELDS)}")
    if not isinstance(fields.get("text", ""), str):
        raise RequestError('"text" must be a string')
    top = fields.get("top", DEFAULT_TOP)
    if type(top) not in (int, float) or top % 1 or top < 1:
        raise RequestError('"top" must be a whole number, 1 or more')
    is_batch = "texts" in fields
    texts = _strings(fields, "texts", limits.MAX_TEXTS) if is_batch else [fields["text"]]
    lines = _flag(fields, "lines")
    _flag(fields, "fence_tag")  # Clients may ask for the tag, which every result has.
    return Query(
        texts=texts,
        is_batch=is_batch,
        hints=_ids(fields, "hints") or [],
        only=_ids(fields, "only"),
        exclude=_ids(fields, "exclude") or [],
        top=int(top),
        lines=lines,
        segments=_flag(fields, "segments"),
        line_results=_line_results(texts) if lines else 0,
    )


def _ids(fields: dict[str, Any], name: str) -> list[str] | None:
    return None if fields.get(name) is None else _strings(fields, name, limits.MAX_IDS)


def _strings(fields: dict[str, Any], name: str, limit: int) -> list[str]:
    values = fields[name]
    if isinstance(values, list) and len(values) > limit:
        raise RequestError(f'"{name}" is over the limit of {limit:,} entries', 413)
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise RequestError(f'"{name}" must be an array of strings')
    return values


def _flag(fields: dict[str, Any], name: str) -> bool:
    value = fields.get(name, False)
    if not isinstance(value, bool):
        raise RequestError(f'"{name}" must be true or false')
    return value


def _line_results(texts: list[str]) -> int:
    breaks = (text.count("\n") + text.count("\r") - text.count("\r\n") for text in texts)
    count = sum(min(number + 1, MAX_LINES) for number in breaks)
    if count > limits.MAX_LINE_RESULTS:
        raise RequestError(
            f'with "lines", a batch may hold {limits.MAX_LINE_RESULTS:,} lines; split it', 413
        )
    return count
