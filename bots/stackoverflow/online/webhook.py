"""Sending reviews to a Discord channel or forum."""

import json
import logging
from importlib.metadata import version
from typing import NamedTuple

import aiohttp

from ..errors import BotError, UnavailableError, network_cause
from ..review import Review
from ..wording import discord_message, thread_name
from .pacing import Clock
from .sinks import Stream

_log = logging.getLogger(__name__)

_RATE_LIMIT_TRIES = 5
_LONGEST_RATE_LIMIT_WAIT = 60
# Discord asks for this form, with the client library's address and version.
_USER_AGENT = (
    f"DiscordBot (https://github.com/aio-libs/aiohttp, {aiohttp.__version__}) "
    f"plangrec/{version('plangrec')}"
)
_NEEDS_THREAD = 220001
_WRONG_SETUP = {
    10003: "Discord has no thread with the thread_id in the webhook's address",
    40067: "the webhook's forum requires a tag on each post; add ?thread_id=ID to its address",
}


class _Reply(NamedTuple):
    status: int
    code: int
    """Discord's own for an error, else zero."""
    wait: float
    """Seconds before trying again."""


class Webhook:
    """A Discord channel or thread, or a forum, in which each question gets its own thread."""

    def __init__(self, session: aiohttp.ClientSession, url: str, clock: Clock) -> None:
        self._session = session
        self._url = url
        self._clock = clock
        self._is_forum = False

    async def deliver(self, review: Review) -> None:
        """Hand one review over."""
        for _ in range(_RATE_LIMIT_TRIES):
            status, code, wait = await self._post(review)
            if status != 429 or wait > _LONGEST_RATE_LIMIT_WAIT:
                break
            await self._clock.sleep(wait)
        if code == _NEEDS_THREAD and not self._is_forum:
            # Nothing else tells a forum's webhook from a channel's, which refuses a thread's name.
            self._is_forum = True
            await self.deliver(review)
        elif code in _WRONG_SETUP:
            raise BotError(_WRONG_SETUP[code])
        elif status == 400:
            # Discord objects to this one message, which must not hold up the others for ever.
            _log.warning("Discord refused the message on question %s; here it is", review.post.id)
            await Stream().deliver(review)
        elif status == 429 or status >= 500:
            raise UnavailableError(f"Discord is unavailable (HTTP {status})", wait)
        elif status >= 300:
            raise BotError(f"the webhook was deleted, or its address is wrong (HTTP {status})")

    async def _post(self, review: Review) -> _Reply:
        message = discord_message(review)
        if self._is_forum:
            message["thread_name"] = thread_name(review)
        try:
            # Without `wait`, Discord reports success for a message that it then drops.
            async with self._session.post(
                self._url,
                params={"wait": "true"},
                json=message,
                headers={"User-Agent": _USER_AGENT},
                allow_redirects=False,
            ) as response:
                body = await response.read()
        except (aiohttp.ClientError, TimeoutError) as error:
            raise UnavailableError(f"cannot reach Discord: {network_cause(error)}") from None
        stated = response.headers.get("Retry-After", "")
        wait = int(stated) if stated.isdecimal() else 5
        try:
            fields = json.loads(body)
            code = int(fields.get("code", 0))
            return _Reply(response.status, code, float(fields.get("retry_after", wait)))
        except (ValueError, TypeError, AttributeError):
            return _Reply(response.status, 0, wait)
