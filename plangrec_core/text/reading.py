"""Bytes to text, with a bound on how much is read."""

import re
from pathlib import Path
from typing import BinaryIO

import webencodings

from ..errors import InputError
from .lines import MAX_CHARACTERS

# Two bytes a character, so that a UTF-16 file shows as much of itself as a UTF-8 one.
MAX_BYTES = 2 * MAX_CHARACTERS + 2

_PROBE_CHARACTERS = 8000
_CONTROL = re.compile(r"[\x01-\x07\x0e-\x19\x1c-\x1f]")


def decode(data: bytes) -> str:
    """Return the text in `data`, honouring byte-order marks. Raise InputError if it is binary."""
    text: str = webencodings.decode(data, "utf-8")[0]
    probe = text[:_PROBE_CHARACTERS]
    if "\0" in probe:
        raise InputError("binary data (or UTF-32, or UTF-16 without a byte-order mark)")
    if len(_CONTROL.findall(probe)) > max(2, len(probe) // 20):
        raise InputError("binary data")
    return text


def read_stream(stream: BinaryIO) -> str:
    """Return as much of a stream's text as the detector looks at."""
    return decode(stream.read(MAX_BYTES))


def read_file(path: Path) -> str:
    """Return as much of a file's text as the detector looks at, or raise InputError."""
    try:
        with path.open("rb") as stream:
            return read_stream(stream)
    except OSError as error:
        raise InputError(error.strerror or str(error)) from error
