"""The labels of real blocks, kept by a hash of the text so that none of it is stored."""

import textwrap
from functools import cache
from pathlib import Path
from typing import NamedTuple

from plangrec_core.text.lines import split_lines

from ..manifest import stable_hash

BLOCKS_FILE = Path(__file__).with_name("blocks.tsv")
MESSAGES_FILE = Path(__file__).with_name("messages.tsv")


class BlockLabel(NamedTuple):
    """What a block is, by labelling.md."""

    answers: tuple[str, ...]
    """Every acceptable language id, `text` or `other`; the best comes first."""
    mixed: bool
    """It holds code and also output."""


class Span(NamedTuple):
    """Unformatted code or output in a message, by line numbers from one, inclusive."""

    start: int
    end: int
    label: str


def key_of(text: str) -> str:
    """Return a text's key, which margins and line ends do not change."""
    lines = "\n".join(line.rstrip() for line in split_lines(text))
    return f"{stable_hash(textwrap.dedent(lines).strip()):016x}"


def parse_block_label(cell: str) -> BlockLabel:
    """Read `python,text` or, for code with its output, `python+`."""
    return BlockLabel(tuple(cell.removesuffix("+").split(",")), cell.endswith("+"))


def parse_spans(cell: str) -> tuple[Span, ...]:
    """Read `3-7:python 9-12:text`, or `none`."""
    parts = (part.replace("-", ":", 1).split(":") for part in cell.split() if part != "none")
    return tuple(Span(int(start), int(end), label) for start, end, label in parts)


@cache
def block_labels() -> dict[str, BlockLabel]:
    """Return each labelled block's label, by its key."""
    return {key: parse_block_label(cell) for key, cell in _rows(BLOCKS_FILE)}


@cache
def message_labels() -> dict[str, tuple[Span, ...]]:
    """Return the code and output in each labelled post that has no formatted block, by its key."""
    return {key: parse_spans(cell) for key, cell in _rows(MESSAGES_FILE)}


def _rows(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text("utf-8").splitlines()[1:]]
