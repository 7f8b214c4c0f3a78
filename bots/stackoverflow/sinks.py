"""Where a watcher's findings go. A sink returns once a review is delivered, or raises."""

import json
import logging
import os
from collections import deque
from pathlib import Path
from typing import Protocol

import aiohttp
import click

from .errors import BotError, UnavailableError, network_cause
from .pacing import Clock
from .review import Review
from .wording import discord_message, summary

_log = logging.getLogger(__name__)

_TAIL_BYTES = 5_000_000
_RATE_LIMIT_TRIES = 5
_LONGEST_RATE_LIMIT_WAIT = 60


class Sink(Protocol):
    """A destination for reviews."""

    async def deliver(self, review: Review) -> None:
        """Hand one review over."""


class Terminal:
    """Standard output, as text or as JSON Lines."""

    def __init__(self, as_json: bool = False) -> None:
        self._as_json = as_json

    async def deliver(self, review: Review) -> None:
        click.echo(json.dumps(review.to_dict()) if self._as_json else f"{summary(review)}\n")


class JsonLinesFile:
    """A file that grows by a line for each review, and gets none twice."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("ab+") as stream:
            stream.seek(max(0, stream.tell() - _TAIL_BYTES))
            last = b"".join(deque(stream, maxlen=1))
            if last and not last.endswith(b"\n"):
                stream.write(b"\n")  # A line cut short must not swallow the next one.
        # A crash can fall between writing a line and marking its question as seen.
        try:
            record = json.loads(last)
            self._last_written = (record["site"], record["id"])
        except (ValueError, KeyError, TypeError):
            self._last_written = (None, None)

    async def deliver(self, review: Review) -> None:
        if (review.post.site, review.post.id) != self._last_written:
            self._append(json.dumps(review.to_dict()))

    def _append(self, line: str) -> None:
        with self._path.open("ab") as stream:
            stream.write(f"{line}\n".encode())
            stream.flush()
            os.fsync(stream.fileno())


class Webhook:
    """A Discord channel."""

    def __init__(self, session: aiohttp.ClientSession, url: str, clock: Clock) -> None:
        self._session = session
        self._url = url
        self._clock = clock

    async def deliver(self, review: Review) -> None:
        for _ in range(_RATE_LIMIT_TRIES):
            status, wait = await self._post(review)
            if status != 429 or wait > _LONGEST_RATE_LIMIT_WAIT:
                break
            await self._clock.sleep(wait)
        if status == 400:
            # Discord objects to this one message, which must not hold up the others for ever.
            _log.warning("Discord refused the message on question %s; here it is", review.post.id)
            await Terminal().deliver(review)
        elif status == 429 or status >= 500:
            raise UnavailableError(f"Discord is unavailable (HTTP {status})", wait)
        elif status >= 300:
            raise BotError(f"the webhook was deleted, or its address is wrong (HTTP {status})")

    async def _post(self, review: Review) -> tuple[int, float]:
        """Return the reply's status, and the seconds to wait before trying again."""
        try:
            # Without `wait`, Discord reports success for a message that it then drops.
            async with self._session.post(
                self._url,
                params={"wait": "true"},
                json=discord_message(review),
                allow_redirects=False,
            ) as response:
                body = await response.read()
        except (aiohttp.ClientError, TimeoutError) as error:
            raise UnavailableError(f"cannot reach Discord: {network_cause(error)}") from None
        try:
            return response.status, float(json.loads(body)["retry_after"])
        except (ValueError, KeyError, TypeError):
            stated = response.headers.get("Retry-After", "")
            return response.status, int(stated) if stated.isdecimal() else 5
