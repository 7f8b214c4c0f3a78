"""Standard output and error when the disk is full or the reader has gone."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


class OutputError(Exception):
    """Standard output took no more. It is no OSError, so that no command blames an input for it."""

    def __init__(self, cause: OSError) -> None:
        super().__init__(f"cannot write to standard output: {cause.strerror or cause}")
        self.reader_left = isinstance(cause, BrokenPipeError)


class _Results(io.FileIO):
    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            raise OutputError(error) from error


class _Messages(io.FileIO):
    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError:  # There is nowhere left to say so, and the exit status still holds.
            return len(data)


@contextmanager
def guarded_streams() -> Iterator[None]:
    """Raise OutputError, at the latest on leaving, if the process's results were not written."""
    if sys.stdout is sys.__stdout__:
        sys.stdout = _reopened(sys.__stdout__, _Results)
    if sys.stderr is sys.__stderr__:
        sys.stderr = _reopened(sys.__stderr__, _Messages)
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except OutputError:
        # Python would try the unwritten rest again as it exits, and change the exit status.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def _reopened(stream: io.TextIOWrapper | None, kind: type[io.FileIO]) -> io.TextIOWrapper:
    if stream is None:  # The caller closed it.
        return open(os.devnull, "w", encoding="utf-8", errors="replace")
    if stream.isatty():
        return stream
    stream.flush()
    return io.TextIOWrapper(
        io.BufferedWriter(kind(stream.fileno(), "w", closefd=False)),
        stream.encoding,
        stream.errors,
        line_buffering=stream.line_buffering or stream.write_through,
    )
