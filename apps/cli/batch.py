"""JSON Lines input for `plangrec detect --batch`."""

import json
from collections.abc import Iterator
from io import BufferedIOBase, IncrementalNewlineDecoder
from itertools import count
from typing import BinaryIO, cast

import webencodings

from plangrec_core import InputError

MAX_LINE_CHARACTERS = 128_000_000
_READ_SIZE = 1 << 20


def read_batches(stream: BinaryIO) -> Iterator[list[str | InputError]]:
    """Yield a text or an error for each line, as soon as lines arrive.

    A file thus comes in large batches, while a program that waits for each answer gets it.
    """
    numbers = count(1)
    for lines in _arrivals(stream):
        yield [_parse(line, next(numbers)) for line in lines]


def _arrivals(stream: BinaryIO) -> Iterator[list[str]]:
    chunks = iter(lambda: cast(BufferedIOBase, stream).read1(_READ_SIZE), b"")
    unfinished: list[str] = []
    size = 0
    with_lf_ends = IncrementalNewlineDecoder(None, translate=True).decode
    for text in webencodings.iter_decode(chunks, "utf-8")[0]:
        *complete, rest = with_lf_ends(text).split("\n")
        if complete:
            yield ["".join([*unfinished, complete[0]]), *complete[1:]]
            unfinished, size = [], 0
        if size <= MAX_LINE_CHARACTERS:
            unfinished.append(rest)
            size += len(rest)
    if size:
        yield ["".join(unfinished)]


def _parse(line: str, number: int) -> str | InputError:
    if len(line) > MAX_LINE_CHARACTERS:
        return InputError(f"line {number}: longer than {MAX_LINE_CHARACTERS:,} characters")
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        return InputError(f"line {number}: not valid JSON ({getattr(error, 'msg', error)})")
    if isinstance(record, dict) and isinstance(text := record.get("text"), str):
        return text
    return InputError(f'line {number}: expected an object with a string in "text"')
