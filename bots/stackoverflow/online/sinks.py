"""Where a watcher's findings go. A sink returns once a review is delivered, or raises."""

import json
import os
from pathlib import Path
from typing import Protocol, TextIO

import click

from ..review import Review
from ..wording import summary

_TAIL_BYTES = 5_000_000


class Sink(Protocol):
    """A destination for reviews."""

    async def deliver(self, review: Review) -> None:
        """Hand one review over."""


class Stream:
    """Standard output, or else a pipe or a device, as text or as JSON Lines."""

    def __init__(self, as_json: bool = False, file: TextIO | None = None) -> None:
        self._as_json = as_json
        self._file = file

    async def deliver(self, review: Review) -> None:
        text = json.dumps(review.to_dict()) if self._as_json else f"{summary(review)}\n"
        click.echo(text, self._file)


class JsonLinesFile:
    """A file that grows by a line for each review, and gets none twice."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("ab+") as stream:
            stream.seek(max(0, stream.tell() - _TAIL_BYTES))
            tail = stream.read(_TAIL_BYTES)
            last = tail[tail.rfind(b"\n", 0, -1) + 1 :]
            if last and not last.endswith(b"\n"):
                stream.write(b"\n")  # A line cut short must not swallow the next one.
        # A crash can fall between writing a line and marking its question as seen.
        try:
            record = json.loads(last)
            self._last_written = (record["site"], record["id"])
        except (ValueError, KeyError, TypeError, RecursionError):
            self._last_written = (None, None)

    async def deliver(self, review: Review) -> None:
        if (review.post.site, review.post.id) != self._last_written:
            self._append(json.dumps(review.to_dict()))

    def _append(self, line: str) -> None:
        with self._path.open("ab") as stream:
            stream.write(f"{line}\n".encode())
            stream.flush()
            os.fsync(stream.fileno())
