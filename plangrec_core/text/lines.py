"""Text to the lines that the model judges, whatever the language turns out to be."""

import re
from itertools import islice, pairwise
from typing import NamedTuple

MAX_CHARACTERS = 1_000_000
MAX_LINES = 2000
"""Non-blank lines considered, from the start of the input."""
SAMPLED_LINES = 128
"""Distinct lines judged, spread evenly over those considered."""

_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]{0,20}[A-Za-z]")
_LINE_NUMBER = re.compile(r"(\d{1,6})(?:[.:)]? *\|?(?:\s+|$)|[:|])")
_PROMPT = re.compile(
    r"(?P<python>(?:>>>|In \[\d{1,5}\]:) +(?=\S))"
    r"|(?P<shell>(?:\([\w.-]{1,40}\) ?)?"
    r"(?:\$|(?:~[\w/.-]{0,80} ?|\[?[\w.-]{1,40}@[\w.-]{1,60}[: ][^$#%]{0,80})[$#%]) +(?=[\w./~]))"
)
_PLAIN_PROMPTS = {"python": ">>> ", "shell": "$ "}
_PYTHON_CONTINUATION = re.compile(r"\.\.\.:? +(?=\S)")


class Excerpt(NamedTuple):
    """The part of an input that decides its language."""

    lines: list[str]
    transcript: bool
    """The input is a session at a prompt, and `lines` holds only what was typed."""


_new_tuple = tuple.__new__  # Calling Excerpt(...) takes twice as long.


def with_lf_ends(text: str) -> str:
    """Turn CRLF and CR alone into LF."""
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def split_lines(text: str) -> list[str]:
    """Split on LF, CRLF and CR alone, as editors number lines."""
    return with_lf_ends(text).split("\n")


def trimmed_lines(text: str) -> list[str]:
    """Return each line of the text's start, blank ones too, without what surrounds its code."""
    text = text[:MAX_CHARACTERS].replace("\ufeff", "")
    if "\x1b" in text:
        text = _COLOUR_CODE.sub("", text)
    lines = list(map(str.strip, split_lines(text)))
    return _without_line_numbers(lines) if len(lines) > 1 else lines


def extract(text: str) -> Excerpt:
    """Return a bounded sample of the text's distinct lines, in order."""
    # One plain line, the commonest input in bulk, needs none of the work below.
    line = text[:MAX_CHARACTERS].strip()
    if line and line.isprintable():
        marked = "$" in line or "@" in line or "~" in line or line[0] in ">I"
        if not (marked and _PROMPT.match(line)):
            return _new_tuple(Excerpt, ([line], False))
    lines = list(islice(filter(None, trimmed_lines(text)), MAX_LINES))
    typed = _typed_lines(lines)
    distinct = list(dict.fromkeys(typed or lines))
    if (count := len(distinct)) > SAMPLED_LINES:
        distinct = [distinct[index * count // SAMPLED_LINES] for index in range(SAMPLED_LINES)]
    return Excerpt(distinct, bool(typed))


def _without_line_numbers(lines: list[str]) -> list[str]:
    numbers, bare = [], []
    for line in lines:
        if match := _LINE_NUMBER.match(line):
            numbers.append(int(match[1]))
            bare.append(line[match.end() :])
        elif line:
            return lines
        else:
            bare.append(line)
    # Editors count from one: a column that starts at zero is a table's index.
    counted = len(numbers) > 1 and numbers[0] > 0
    in_step = all(0 < after - before <= 3 for before, after in pairwise(numbers))
    return bare if counted and in_step and any(bare) else lines


def _typed_lines(lines: list[str]) -> list[str]:
    """Return what was typed if the lines open with a prompt, so that output cannot outvote it."""
    for line in lines:
        if opening := _PROMPT.match(line):
            break
        if not line.startswith("#"):
            return []
    else:
        return []
    typed: list[str] = []
    continued = False
    for line in lines:
        match = _PROMPT.match(line)
        if match and match.lastgroup == opening.lastgroup:
            typed.append(_PLAIN_PROMPTS[str(match.lastgroup)] + line[match.end() :])
        elif opening["python"] and (match := _PYTHON_CONTINUATION.match(line)):
            typed.append(line[match.end() :])
        elif continued:
            typed.append(line)
        else:
            continue
        continued = line.endswith("\\")
    return typed
