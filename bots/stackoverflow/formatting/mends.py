"""One edit to a post's formatting, and making several so that nothing else changes."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from ..markdown.blocks import Parsed, parse
from ..markdown.lines import Line, ended

_TRIES = 3
_FENCE = re.compile(r"[ \t]*(`{3,})")


class Fault(StrEnum):
    """What is wrong with a post's formatting. Each is a finding's `kind`."""

    UNFORMATTED = "unformatted"
    STRAY_LINES = "stray_lines"
    LOOKALIKE_FENCE = "lookalike_fence"
    FENCE_LINE = "fence_line"
    SWALLOWED_HTML = "swallowed_html"
    QUOTED = "quoted"


class Mend(NamedTuple):
    """Lines to put in the place of others."""

    fault: Fault
    advice: str
    places: range
    lines: Sequence[Line]
    block: range | None = None
    """Which of the new lines must make one closed block."""


def fence(
    post: Parsed,
    fault: Fault,
    advice: str,
    places: range,
    code: Sequence[Line],
    label: str = "",
    before: str = "",
    after: str = "",
) -> Mend:
    """Return the mend that puts `code` in a fence, between words that shared its lines."""
    first, last = post.lines[places[0]], post.lines[places[-1]]
    width = post.margins[places[0]]
    # Code that stands outside its list's margin would end the list, and the fence with it.
    margin = " " * width * all(line.blank or line.indent >= width for line in code)
    longest = max((len(own[1]) for line in code if (own := _FENCE.match(line.text))), default=2)
    marker = margin + "`" * (longest + 1)

    above = [first.saying(before.rstrip())] if before.strip() else []
    if above or (places[0] and not post.lines[places[0] - 1].blank):
        above.append(first.saying(""))
    below = [last.saying(margin + after.lstrip())] if after.strip() else []
    if below or (places.stop < len(post.lines) and not post.lines[places.stop].blank):
        below.insert(0, last.saying(""))
    lines = [*above, first.saying(marker + label), *code, last.saying(marker), *below]
    return Mend(fault, advice, places, lines, range(len(above), len(lines) - len(below)))


def make(post: Parsed, mends: Sequence[Mend]) -> tuple[Parsed, list[Mend]]:
    """Return the edited post, and the mends that were made.

    Markdown is full of effects at a distance. So the result is parsed again, and a mend is given
    up if its block does not come out as meant, or if it makes or unmakes another.
    """
    kept: list[Mend] = []
    for mend in sorted(mends, key=lambda mend: mend.places.start):
        if not kept or kept[-1].places.stop <= mend.places.start:
            kept.append(mend)
    for _ in range(_TRIES):
        if not kept:
            break
        lines, starts = _splice(post.lines, kept)
        edited = parse(lines)
        if not (failed := set(_failures(post, edited, kept, starts))):
            return edited, kept
        kept = [mend for number, mend in enumerate(kept) if number not in failed]
    return post, []


def _splice(old: Sequence[Line], mends: Sequence[Mend]) -> tuple[list[Line], list[int]]:
    """Return the new lines, and where among them each mend's start."""
    lines: list[Line] = []
    starts, done = [], 0
    for mend in mends:
        lines += old[done : mend.places.start]
        starts.append(len(lines))
        lines += mend.lines
        done = mend.places.stop
    return ended([*lines, *old[done:]]), starts


def _failures(
    post: Parsed, edited: Parsed, mends: Sequence[Mend], starts: Sequence[int]
) -> Iterator[int]:
    """Yield the numbers of the mends to blame for whatever is not as meant."""
    replaced = {place for mend in mends if mend.block for place in mend.places}
    kept, comparable = set(), len(post.lines)
    for block in post.blocks:
        if replaced.isdisjoint(block.places):
            kept.add((block.line - 1, block.column, block.code))
        elif not replaced.issuperset(block.places):
            comparable = block.line - 1  # Markers were paired wrongly from here on.
            break
    meant = {
        range(start + mend.block.start, start + mend.block.stop): number
        for number, (mend, start) in enumerate(zip(mends, starts, strict=True))
        if mend.block
    }
    for block in edited.blocks:
        if block.kind == "fenced" and block.closed and meant.pop(block.places, None) is not None:
            continue
        number = bisect_right(starts, block.line - 1) - 1
        place = block.line - 1
        if number >= 0:
            place += mends[number].places.stop - starts[number] - len(mends[number].lines)
        if (place, block.column, block.code) in kept:
            kept.remove((place, block.column, block.code))
        elif place < comparable:
            yield max(number, 0)
    yield from meant.values()
    old_starts = [mend.places.start for mend in mends]
    yield from (max(bisect_right(old_starts, place) - 1, 0) for place, _, _ in kept)
