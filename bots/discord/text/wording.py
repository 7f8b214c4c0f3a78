"""Everything that the bot says about code. Users' text appears only inside a fence or a file."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from plangrec_core import Detection
from plangrec_core.languages import describe
from plangrec_core.text.display import percent

from ..settings import Mode
from .fences import FENCE
from .labels import Label

MESSAGE_LIMIT = 2000
MAX_PUBLIC_LINES = 25
MAX_PUBLIC_CHARACTERS = 1400
"""For all of a reply's code together; the rest of the message limit is for its wording."""
MAX_PRIVATE_MESSAGES = 4

_LONGEST_COLOURED_LINE = 1000
_PAGE_CHARACTERS = MESSAGE_LIMIT - 40
_SHOWN_FENCE = r"\`\`\`"
_LEAST_SHOWN_PROBABILITY = 0.005


@dataclass(frozen=True)
class Reply:
    """A public reply."""

    text: str
    has_more: bool
    """Some code is left out that a button may show privately."""


def compose_reply(labels: Sequence[Label], mode: Mode) -> Reply:
    """Return the reply for one or more labels: languages, the code that fits, and one tip."""
    parts, has_more = [], False
    free_lines, free_characters = MAX_PUBLIC_LINES, MAX_PUBLIC_CHARACTERS
    for label in labels:
        parts.append(_heading(label, numbered=len(labels) > 1 or label.number > 1))
        if not can_show(label):
            continue
        lines, characters = label.code.count("\n") + 1, length(label.code)
        fits = lines <= free_lines and characters <= free_characters
        if mode is Mode.HIGHLIGHT and fits and _can_fence(label.code) and not label.block.spoiler:
            parts.append(_fenced(label.code, label.language))
            free_lines -= lines
            free_characters -= characters
        else:
            has_more = True
    return Reply("\n".join([*parts, _tip(labels)]), has_more)


def expired_reply(languages: Iterable[str]) -> str:
    """Return what is left of a reply once the bot stops following its original."""
    names = ", ".join(f"**{describe(language).name}**" for language in dict.fromkeys(languages))
    return f"This looked like {names}."


def can_show(label: Label) -> bool:
    """Say whether a copy of the code is both safe and more colourful than the original."""
    return not label.secret and _tag(label.language) is not None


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
                pages.append(_fenced("\n".join(page), label.language))
                page, used = [], 0
            page.append(line)
            used += length(line) + 1
        pages.append(_fenced("\n".join(page), label.language))
    return pages if len(pages) <= MAX_PRIVATE_MESSAGES else None


def file_name(label: Label) -> str:
    """Return a name under which Discord highlights the code as an attachment."""
    return f"code{label.number}{_extension(label.language)}"


def candidates_report(detections: Sequence[Detection]) -> str:
    """Return the private answer to a command: each block's verdict and top candidates."""
    parts = []
    for number, found in enumerate(detections, 1):
        verdict = (
            f"No language ({found.reason.explanation})"
            if found.reason
            else f"**{describe(str(found.language)).name}** ({percent(found.confidence)})"
        )
        parts.append(f"Block {number}: {verdict}" if len(detections) > 1 else verdict)
        shares = [
            f"{describe(language).name} {percent(share)}"
            for rank, (language, share) in enumerate(found.candidates)
            if rank < 3 or share >= _LEAST_SHOWN_PROBABILITY
        ]
        if shares:
            parts.append("-# Candidates: " + " · ".join(shares))
    return "\n".join(parts)


def length(text: str) -> int:
    """Count in UTF-16 units, the strictest reading of Discord's limits."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def _heading(label: Label, numbered: bool) -> str:
    subject = f"Block {label.number}" if numbered else "This"
    name = f"**{describe(label.language).name}**"
    if label.from_tag:
        return f"{subject} is meant as {name}, but the tag is out of place."
    if label.detection.transcript:
        return f"{subject} looks like a {name} session."
    return f"{subject} looks like {name}."


def _tip(labels: Sequence[Label]) -> str:
    label = next((label for label in labels if _tag(label.language)), None)
    if label is None:
        return f"-# Discord has no highlighting for {describe(labels[0].language).name}."
    if label.block.whole_file:
        return f"-# Next time, upload it as a `{_extension(label.language)}` file to get colours."
    opening = f"{_SHOWN_FENCE}{_tag(label.language)}"
    return f"-# Next time, open the block with {opening} (no spaces), then start a new line."


def _tag(language: str) -> str | None:
    return describe(language).fence_tags.get("discord")


def _extension(language: str) -> str:
    return next(iter(describe(language).extensions), ".txt")


def _can_fence(code: str) -> bool:
    """Discord has no way to escape a fence inside a block, and colours no very long line."""
    return FENCE not in code and max(map(length, code.split("\n"))) <= _LONGEST_COLOURED_LINE


def _fenced(code: str, language: str) -> str:
    # A block of newlines alone would not close at its own fence.
    body = code if code.strip("\n") else " "
    return f"{FENCE}{_tag(language)}\n{body}\n{FENCE}"
