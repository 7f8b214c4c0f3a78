"""The fences in a Jupyter notebook's Markdown cells, placed in the notebook's own JSON."""

import json
import re
from bisect import bisect_right
from dataclasses import replace
from itertools import accumulate
from typing import Any

from .commonmark import split_keeping_ends
from .finding import Blocks, Problem, read_blocks

_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_CHARACTER = re.compile(r"(?i:\\ud[89ab]..\\ud[c-f]..)|\\u....|\\.|.", re.DOTALL)
_KEYS = frozenset(['"cells"', '"cell_type"', '"markdown"', '"source"'])


def read_notebook(text: str) -> Blocks:
    """Return the blocks of all Markdown cells; their lines and offsets are those of `text`."""
    try:
        cells = [
            ("".join(json.loads(string[0]) for string in strings), strings)
            for strings in _markdown_cells(text)
        ]
    except (ValueError, TypeError, KeyError, RecursionError):
        return Blocks([], [Problem(1, "not read, as it is not a notebook of format 4")])
    file_lines = [0, *accumulate(map(len, split_keeping_ends(text)))]
    parts = [_read_cell(source, strings, file_lines) for source, strings in cells]
    return Blocks(
        [fence for part in parts for fence in part.fences],
        [problem for part in parts for problem in part.problems],
        any(part.ignored for part in parts),
    )


def _markdown_cells(text: str) -> list[list[re.Match[str]]]:
    """Return each cell's source as its JSON strings. `json` gives no positions, so it is given
    the notebook with a serial number in place of each string."""
    strings: dict[str, re.Match[str]] = {}

    def numbered(string: re.Match[str]) -> str:
        name = string[0] if string[0] in _KEYS else f'"{len(strings)}"'
        strings[name[1:-1]] = string
        return name

    notebook: Any = json.loads(_STRING.sub(numbered, text).removeprefix("\ufeff"))
    sources = [cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "markdown"]
    return [
        [strings[name] for name in (source if isinstance(source, list) else [source])]
        for source in sources
    ]


def _read_cell(source: str, strings: list[re.Match[str]], file_lines: list[int]) -> Blocks:
    # Half of an escaped pair is not a character that the detector can take.
    blocks = read_blocks(source.encode(errors="replace").decode())
    if not (blocks.fences or blocks.problems):
        return blocks
    places = [
        character.start()
        for string in strings
        for character in _CHARACTER.finditer(string.string, string.start() + 1, string.end() - 1)
    ]
    cell_lines = [0, *accumulate(map(len, split_keeping_ends(source)))]

    def in_file(line: int) -> int:
        return bisect_right(file_lines, places[cell_lines[line - 1]])

    fences = [
        replace(
            fence,
            line=in_file(fence.line),
            end_line=in_file(fence.end_line),
            offsets=tuple(places[offset] for offset in fence.offsets),
        )
        for fence in blocks.fences
    ]
    problems = [
        Problem(in_file(line), f"in this cell, counting from its first line: {message}")
        for line, message in blocks.problems
    ]
    return Blocks(fences, problems, blocks.ignored)
