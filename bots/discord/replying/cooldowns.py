"""Remembers what happened recently, and nothing older."""

import time
from collections import OrderedDict
from collections.abc import Callable, Hashable


class Cooldown:
    """Keys that stay active for a fixed time after they are started."""

    def __init__(self, seconds: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._seconds = seconds
        self._clock = clock
        self._ends: OrderedDict[Hashable, float] = OrderedDict()

    def active(self, key: Hashable) -> bool:
        """Say whether the key is still cooling down."""
        now = self._clock()
        while self._ends and next(iter(self._ends.values())) <= now:
            self._ends.popitem(last=False)
        return key in self._ends

    def start(self, key: Hashable) -> bool:
        """Start the key's cooldown and return True, unless it is already running."""
        if self.active(key):
            return False
        self._ends[key] = self._clock() + self._seconds
        return True
