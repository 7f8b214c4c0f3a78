"""The `linguist-` attributes of `.gitattributes` files."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from pathspec import GitIgnoreSpec

from ..lines import split_lines
from .patterns import compile_patterns

ATTRIBUTES_FILE = ".gitattributes"

_LINE = re.compile(r'\s*(?:"([^"]*)"|([^\s#!]\S*))\s(.*)')
_ATTRIBUTE = re.compile(r"([-!]?)linguist-(language|generated|vendored)(?:=(.*))?")
_STATES = {"": "true", "-": "false", "!": None}
# Ends a path, so that a pattern can match the file but none of the folders above it.
_END = "\0"


@dataclass(frozen=True)
class AttributeLine:
    """One pattern and what it sets. None makes an attribute unspecified again."""

    folder: str
    pattern: GitIgnoreSpec
    values: dict[str, str | None]


def parse_attributes(folder: str, text: str) -> Iterator[AttributeLine]:
    """Yield the lines of a folder's file that concern the scan."""
    for line in split_lines(text):
        if not (parts := _LINE.match(line)):
            continue
        values = {
            match[2]: match[3] or _STATES[match[1]]
            for match in map(_ATTRIBUTE.fullmatch, parts[3].split())
            if match
        }
        pattern = (parts[1] or parts[2] or "").replace("[[:space:]]", " ")
        if values and pattern:
            ending = "" if pattern.endswith("**") else _END
            yield AttributeLine(folder, compile_patterns([pattern + ending]), values)


def attributes_of(path: str, lines: Iterable[AttributeLine]) -> dict[str, str | None]:
    """Apply lines in order, outer folders first, so that the last one to match wins."""
    values: dict[str, str | None] = {}
    for line in lines:
        if line.pattern.match_file(path[len(line.folder) :] + _END):
            values |= line.values
    return values
