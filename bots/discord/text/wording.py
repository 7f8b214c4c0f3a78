"""Public replies, and private copies. Users' text appears only inside a fence or a file."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from plangrec_core.languages import describe

from ..settings import Mode
from .fences import FENCE
from .labels import Label
from .tips import tip_for

MESSAGE_LIMIT = 2000
MAX_PUBLIC_LINES = 25
MAX_PUBLIC_CHARACTERS = 1400
"""For all of a reply's code together."""
MAX_PRIVATE_MESSAGES = 4

_LONGEST_COLOURED_LINE = 1000
_PAGE_CHARACTERS = MESSAGE_LIMIT - 40


@dataclass(frozen=True)
class Reply:
    """A public reply."""

    text: str
    has_more: bool
    """Some code is left out that a button may show privately."""


def compose_reply(labels: Sequence[Label], mode: Mode) -> Reply:
    """Return the reply for one or more labels: languages, the code that fits, and one tip."""
    headings = [_heading(label, numbered=len(labels) > 1 or label.number > 1) for label in labels]
    tip = f"-# {tip_for(labels)}"
    wording = "\n".join([*headings, *(fenced("", label.tag) for label in labels), tip])
    free_characters = min(MAX_PUBLIC_CHARACTERS, MESSAGE_LIMIT - length(wording))
    parts, has_more, free_lines = [], False, MAX_PUBLIC_LINES
    for label, heading in zip(labels, headings, strict=True):
        parts.append(heading)
        if not can_show(label):
            continue
        lines, characters = label.code.count("\n") + 1, length(label.code)
        fits = lines <= free_lines and characters <= free_characters
        if mode is Mode.HIGHLIGHT and fits and _can_fence(label.code) and not label.block.spoiler:
            parts.append(fenced(label.code, label.tag))
            free_lines -= lines
            free_characters -= characters
        else:
            has_more = True
    return Reply("\n".join([*parts, tip]), has_more)


def expired_reply(languages: Iterable[str]) -> str:
    """Return what is left of a reply once the bot stops following its original."""
    names = ", ".join(f"**{describe(language).name}**" for language in dict.fromkeys(languages))
    return f"This looked like {names}."


def can_show(label: Label) -> bool:
    """Say whether a copy of the code is both safe and easier to read than the original."""
    return not label.secret and label.gains_from_a_copy


def private_pages(labels: Sequence[Label]) -> list[str] | None:
    """Return messages that hold the code whole, or None if it has to go as files."""
    pages: list[str] = []
    for label in labels:
        if not _can_fence(label.code):
            return None
        page: list[str] = []
        used = 0
        for line in label.code.split("\n"):
            if used + length(line) > _PAGE_CHARACTERS:
                pages.append(fenced("\n".join(page), label.tag))
                page, used = [], 0
            page.append(line)
            used += length(line) + 1
        pages.append(fenced("\n".join(page), label.tag))
    return pages if len(pages) <= MAX_PRIVATE_MESSAGES else None


def length(text: str) -> int:
    """Count in UTF-16 units, the strictest reading of Discord's limits."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def _heading(label: Label, numbered: bool) -> str:
    subject = f"Block {label.number}" if numbered else "This"
    name = f"**{describe(label.language).name}**"
    if label.from_tag and label.block.misplaced:
        return f"{subject} is meant as {name}, but the tag is out of place."
    if label.from_tag:
        return f"{subject} is meant as {name}."
    if label.detection.transcript:
        return f"{subject} looks like a {name} session."
    return f"{subject} looks like {name}."


def _can_fence(code: str) -> bool:
    """Discord has no way to escape a fence inside a block, and colours no very long line."""
    return FENCE not in code and max(map(length, code.split("\n"))) <= _LONGEST_COLOURED_LINE


def fenced(code: str, tag: str) -> str:
    """Return a block. The code must hold no fence."""
    # A block of newlines alone would not close at its own fence.
    body = code if code.strip("\n") else " "
    return f"{FENCE}{tag}\n{body}\n{FENCE}"
