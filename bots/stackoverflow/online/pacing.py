"""When the next request may go out."""

import asyncio
import time
from collections.abc import Callable

from ..errors import UnavailableError
from ..wording import duration

MIN_INTERVAL = 60
"""Seconds between polls: the API asks that a request be repeated at most once a minute."""

_DAY = 86_400
_REQUEST_GAP = 0.1
_LONGEST_SILENT_WAIT = 120


class Clock:
    """The time of day, and waiting."""

    def now(self) -> float:
        """Return seconds since the epoch."""
        return time.time()

    async def sleep(self, seconds: float) -> None:
        """Wait."""
        await asyncio.sleep(seconds)


class Pacer:
    """Keeps requests apart, and holds them back for as long as the API asks.

    `remember` is told of each hold's end, which a later run passes in as `held_until`.
    """

    def __init__(
        self,
        clock: Clock,
        held_until: float = 0,
        remember: Callable[[float], None] = lambda _: None,
    ) -> None:
        self._clock = clock
        self._not_before = held_until
        self._remember = remember

    def hold(self, seconds: float) -> None:
        """Let no request out for this long."""
        self._not_before = max(self._not_before, self._clock.now() + seconds)
        self._remember(self._not_before)

    async def take_turn(self) -> None:
        """Wait out a short hold; raise UnavailableError during a long one."""
        wait = self._not_before - self._clock.now()
        if wait > _LONGEST_SILENT_WAIT:
            raise UnavailableError(
                f"the API's quota or throttle allows no request for {duration(wait)}", wait
            )
        if wait > 0:
            await self._clock.sleep(wait)
        self._not_before = self._clock.now() + _REQUEST_GAP


def poll_interval(shortest: float, requests_a_poll: int, quota_remaining: int) -> float:
    """Return the pause that spreads the remaining quota over a whole day.

    The API does not say when the quota is renewed, and at this rate it lasts until any such time.
    """
    return max(shortest, min(_DAY, _DAY * requests_a_poll / quota_remaining))
