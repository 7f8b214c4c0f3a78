"""Finding a Markdown text's fenced blocks, and the places where its markers do not pair up."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import NamedTuple

from markdown_it.token import Token

from ..files.content import has_ignore_comment
from ..text.fence_tags import is_known_tag
from .commonmark import is_closed, split_keeping_ends
from .dialects import page_parser

_LEAD_CHARACTERS = 200
_TAG = re.compile(r"(?:\{ ?\.?|\.)?([A-Za-z][\w+#-]*)")
_ATTRIBUTE = r"(?:(?!lang)[\w-]+=(?:\"[^\"]*\"|'[^']*'|[^\s\"'{}]+)|#[\w:-]+)"
_ONLY_ATTRIBUTES = re.compile(
    rf"(?!lang)[\w-]+=\S|\{{[\d, -]+\}}|\{{ *+(?:{_ATTRIBUTE} *+)++\}}"
    r"|\[[^\]]+\]$|showLineNumbers\b"
)
# HackMD's `js=10` is a tag with a first line number, and `js=+` counts on from the block before.
_NUMBERED_TAG = re.compile(r"([\w-]+)=[\d+!]")
_OPENER = re.compile(r"^ {0,3}(`{3,}+|~{3,}+) ?[A-Za-z{][^`\n]*$", re.MULTILINE)
_CODE_SPAN = re.compile(r"`++[^`\n]*+`")


@dataclass(frozen=True)
class Fence:
    """A closed fenced block."""

    line: int
    """Of the opening marker, counted from one."""
    end_line: int
    marker: str
    info: str
    """Whatever follows the opening marker: a tag, attributes, both or nothing."""
    code: str
    lead: str = ""
    """The end of the paragraph or heading just before it."""
    offsets: tuple[int, ...] = ()
    """Where in the page's text the marker ends, `info` starts, and a tag that starts it ends."""

    @property
    def untagged(self) -> bool:
        """It has no info, or only attributes such as `title="a.py"` and `{1,3}`."""
        numbered = _NUMBERED_TAG.match(self.info)
        if numbered and is_known_tag(numbered[1]):
            return False
        return not self.info or bool(_ONLY_ATTRIBUTES.match(self.info))

    @property
    def tag(self) -> str:
        """The word that names its language, also in `{r}` and `{.python}`; or nothing."""
        word = None if self.untagged else _TAG.match(self.info)
        return word[1] if word else ""


class Problem(NamedTuple):
    """A fault of a page that keeps blocks from being checked, and that only a person can mend."""

    line: int
    message: str


class Blocks(NamedTuple):
    """What a page holds."""

    fences: list[Fence]
    """Without those that may be an accident of markers that do not pair up."""
    problems: list[Problem]
    ignored: bool = False
    """A comment outside its code says `plangrec: ignore`."""


def find_fences(markdown: str) -> Iterator[Fence]:
    """Yield every sound, closed fence, also inside lists, quotes, admonitions and components.

    Raises:
        InputError: the text is nested too deeply, or would take too long to parse.
    """
    return iter(read_blocks(markdown).fences)


def read_blocks(markdown: str, mdx: bool = False) -> Blocks:
    """Parse a Markdown or MDX text, or raise InputError as `find_fences` does."""
    lines = split_keeping_ends(markdown)
    starts = [0, *accumulate(map(len, lines))]
    tokens = page_parser(mdx).parse(markdown.removeprefix("\ufeff"))
    broken, problems = _broken_fences(tokens, lines)
    fences = []
    for token, lead in fence_tokens(tokens):
        first, end = token.map or (0, 0)
        if first not in broken:
            after_marker = starts[first] + lines[first].index(token.markup) + len(token.markup)
            info_start = after_marker + len(token.info) - len(token.info.lstrip())
            fence = Fence(first + 1, end, token.markup, token.info.strip(), token.content, lead)
            offsets = (after_marker, info_start, info_start + len(fence.tag))
            fences.append(replace(fence, offsets=offsets))
    ignored = has_ignore_comment(markdown) and has_ignore_comment(_without_code(lines, tokens))
    return Blocks(fences, problems, ignored)


def fence_tokens(tokens: Sequence[Token]) -> Iterator[tuple[Token, str]]:
    """Yield each fence among markdown-it's tokens with the words that lead up to it."""
    lead = ""
    for token in tokens:
        if token.type == "fence":
            yield token, lead
            lead = ""
        elif token.type in ("inline", "container_heading"):
            lead = token.content[-_LEAD_CHARACTERS:]


def _broken_fences(tokens: Sequence[Token], lines: Sequence[str]) -> tuple[set[int], list[Problem]]:
    """Return the first lines, from zero, of the fences to keep away from, and the reasons.

    Once a marker is missed, each bare closing marker seems to open a block. That shows only later,
    when such a block swallows a tagged opener or is never closed. It may have begun anywhere since
    the last fence with a tag, so all the bare fences since then are in doubt.

    Code that is indented too little cuts its block short, and leaves the closing marker to open
    another. So the bare fences after such a block are in doubt too, up to the next tag.
    """
    faults: list[tuple[int, str, list[int]]] = []
    bare: list[int] = []
    after_cut: list[int] | None = None
    for token, _ in fence_tokens(tokens):
        first, end = token.map or (0, 0)
        if token.info.strip():
            bare, after_cut = [], None
        else:
            (bare if after_cut is None else after_cut).append(first)
        if swallowed := _swallowed_opener(token):
            fault = f"this block runs past the opening fence on line {first + 1 + swallowed}"
            faults.append((first, fault, bare or [first]))
            bare, after_cut = [], None
        elif not is_closed(token) and after_cut is None:
            faults.append((first, "this block is never closed", bare))
            after_cut = bare if end < len(lines) and lines[end].strip() else None
            bare = []
    broken = {line for first, _, doubted in faults for line in (first, *doubted)}
    # A block that ends with its quote or list item is harmless if nothing is held back.
    return broken, [_problem(*fault) for fault in faults if fault[2]]


def _problem(first: int, fault: str, doubted: Sequence[int]) -> Problem:
    start, last = min(first, *doubted), max(first, *doubted)
    span = f"from line {start + 1} to {'here' if last == first else f'line {last + 1}'}"
    advice = "look for a missing marker, or code indented less than its fence"
    return Problem(first + 1, f"{fault}, so nothing {span} is tagged; {advice}")


def _swallowed_opener(fence: Token) -> int:
    """Return the line of a block's code, from one, that was meant to open another; or zero."""
    for opener in _OPENER.finditer(fence.content):
        # A shorter marker, or the other kind, is properly quoted.
        if opener[1].startswith(fence.markup):
            return fence.content.count("\n", 0, opener.start()) + 1
    return 0


def _without_code(lines: Sequence[str], tokens: Sequence[Token]) -> str:
    prose = list(lines)
    for token in tokens:
        if token.type in ("fence", "code_block") and token.map:
            for line in range(token.map[0], min(token.map[1], len(prose))):
                prose[line] = "\n"
    return _CODE_SPAN.sub("", "".join(prose))
