"""Slow work off the Tk thread."""

import tkinter as tk
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Generic, TypeVar

_POLL_MS = 15

T = TypeVar("T")


class LatestJob(Generic[T]):
    """Runs one job at a time in a thread, and delivers only the newest job's outcome.

    Tk may be called from its own thread alone, so that thread polls for the outcome.
    """

    def __init__(self, widget: tk.Misc, deliver: Callable[[Future[T]], None]) -> None:
        self._widget = widget
        self._deliver = deliver
        self._thread = ThreadPoolExecutor(1, "plangrec")
        self._job: Future[T] | None = None
        self._timer: str | None = None

    def start(self, work: Callable[[], T], delay_ms: int = 0) -> None:
        """Replace the current job with one that starts after a delay."""
        self.cancel()
        self._timer = self._widget.after(delay_ms, self._submit, work)

    def cancel(self) -> None:
        """Make sure that the current job's outcome is never delivered."""
        if self._timer:
            self._widget.after_cancel(self._timer)
        if self._job:
            self._job.cancel()
        self._timer = self._job = None

    def _submit(self, work: Callable[[], T]) -> None:
        self._job = self._thread.submit(work)
        self._poll(self._job)

    def _poll(self, job: Future[T]) -> None:
        if job.done():
            self._deliver(job)
        else:
            self._timer = self._widget.after(_POLL_MS, self._poll, job)
