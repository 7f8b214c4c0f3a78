"""The `linguist-` attributes of `.gitattributes` files."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ..text.lines import split_lines
from .patterns import Matcher, matcher

ATTRIBUTES_FILE = ".gitattributes"

_LINE = re.compile(r'\s*(?:"([^"]*)"|([^\s#!]\S*))\s(.*)')
_ATTRIBUTE = re.compile(r"([-!]?)linguist-(language|generated|vendored)(?:=(.*))?")
_STATES = {"": "true", "-": "false", "!": None}


@dataclass(frozen=True)
class AttributeLine:
    """One pattern and what it sets. None makes an attribute unspecified again."""

    folder: str
    matches: Matcher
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
        if values and pattern and not pattern.endswith("/"):
            yield AttributeLine(folder, matcher(pattern), values)


def attributes_of(path: str, lines: Iterable[AttributeLine]) -> dict[str, str | None]:
    """Apply lines in order, outer folders first, so that the last one to match wins."""
    values: dict[str, str | None] = {}
    for line in lines:
        if line.matches(path[len(line.folder) :]):
            values |= line.values
    return values
