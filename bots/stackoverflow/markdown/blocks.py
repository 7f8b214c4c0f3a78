"""A post's code blocks: finding them, reading their labels and splicing new labels in."""

import html
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from plangrec_core.fences.commonmark import block_parser, is_closed, split_keeping_ends

Kind = Literal["fenced", "indented", "pre"]

_MARKUP = re.compile(
    r"<!--\s*(?:language(?P<all>-all)?:\s*(?P<label>[^\s>]{1,40}?)\s*-->"
    r"|(?P<snippet>begin|end) snippet\b|)"
    r"|<pre(?P<attributes>(?:\s[^<>]{0,200})?>\s*<code(?:\s[^<>]{0,200})?)>",
    re.IGNORECASE,
)
_CLASS_LABEL = re.compile(r"\blang(?:uage)?-[\w+#.-]+")
_PRE_END = re.compile(r"</pre>", re.IGNORECASE)
_HTML_TAG = re.compile(r"</?(?:code|b|i|em|strong|a|s|del|sub|sup)(?:\s[^<>]{0,500})?>", re.I)


@dataclass(frozen=True)
class Block:
    """One block of code, as the site will show it."""

    kind: Kind
    line: int
    """Where it starts, counted from one."""
    column: int
    """Where on that line a label goes."""
    code: str
    label: str | None
    """What the author declared, in a fence, a comment or a class."""
    editable: bool
    """It has no label, is outside a stack snippet, and can safely take one."""
    comment_indent: int | None = None
    """If its label is a comment on a line above, the width of the lists and quotes around it."""


class Parsed(NamedTuple):
    """A post's blocks, and the text around them."""

    blocks: list[Block]
    prose: str


def parse(markdown: str) -> Parsed:
    """Find fenced, indented and `<pre><code>` blocks, also inside lists and quotes."""
    indents: dict[int, int] = {}
    tokens = _parser().parse(markdown, {"indents": indents})
    reader = _Reader(split_keeping_ends(markdown), indents)
    blocks = [block for token in tokens for block in reader.read(token)]
    return Parsed(blocks, "\n".join(token.content for token in tokens if token.type == "inline"))


def with_labels(markdown: str, labels: Iterable[tuple[Block, str]]) -> str:
    """Label each block, given in document order, and leave its code as it is."""
    lines = split_keeping_ends(markdown)
    for block, label in reversed(list(labels)):
        line = lines[block.line - 1]
        before, after = line[: block.column], line[block.column :]
        comment = f"<!-- language: lang-{label.removeprefix('lang-')} -->"
        if block.kind == "fenced":
            before += label
        elif block.comment_indent is None:
            before += comment
        else:
            ending = _ending(line) or _ending(lines[block.line - 2]) or "\n"
            container = before.expandtabs(4)[: block.comment_indent]
            # If the block opens a list item, the comment takes the bullet.
            before = re.sub(r"[^>\s]", " ", before)
            before = f"{container}{comment}{ending}{before.rstrip()}{ending}{before}"
        lines[block.line - 1] = before + after
    return "".join(lines)


class _Reader:
    """Turns tokens into blocks, remembering the comments that govern later ones."""

    def __init__(self, lines: list[str], indents: dict[int, int]) -> None:
        self._lines = lines
        self._indents = indents
        self._next_label: str | None = None
        self._lasting_label: str | None = None
        self._in_snippet = False

    def read(self, token: Token) -> Iterator[Block]:
        first = token.map[0] if token.map else 0
        if token.type == "fence":
            column = self._lines[first].index(token.markup) + len(token.markup)
            label = next(iter(token.info.split()), None)
            yield self._block("fenced", first, column, token.content, label, is_closed(token))
        elif token.type == "code_block":
            column = self._column(first, token.content.partition("\n")[0].lstrip(" \t"))
            yield self._block("indented", first, column, token.content, own_line=True)
        elif token.type == "html_block":
            yield from self._read_html(token.content, first)
        elif token.type == "inline":
            # A comment at the end of a paragraph governs the block below too.
            last = _MARKUP.fullmatch(token.content, max(token.content.rfind("<!--"), 0))
            if last and last["label"]:
                self._obey(last)

    def _read_html(self, text: str, line: int) -> Iterator[Block]:
        rows = text.split("\n")
        opening = len(text) - len(text.lstrip(" \t"))
        position = row = row_start = 0
        while match := _MARKUP.search(text, position):
            if not match["attributes"]:
                self._obey(match)
                position = text.find("-->", match.start()) + 1 or len(text)
                continue
            closing = _PRE_END.search(text, match.end())
            if not closing:
                return
            position = closing.end()
            while row_start + len(rows[row]) < match.start():
                row_start, row = row_start + len(rows[row]) + 1, row + 1
            column = self._column(line + row, rows[row][match.start() - row_start :])
            code = html.unescape(_HTML_TAG.sub("", text[match.end() : closing.start()]))
            declared = _CLASS_LABEL.search(match["attributes"])
            label = declared[0] if declared else None
            own_line = match.start() == opening
            yield self._block("pre", line + row, column, code, label, own_line=own_line)

    def _obey(self, comment: re.Match[str]) -> None:
        if comment["snippet"]:
            self._in_snippet = comment["snippet"].lower() == "begin"
            self._next_label = None
        elif comment["all"]:
            self._lasting_label = comment["label"]
        elif comment["label"]:
            self._next_label = comment["label"]

    def _column(self, line: int, rest: str) -> int:
        """Return where `rest`, the end of a line as the parser saw it, starts in the source."""
        source = self._lines[line]
        return len(source) - len(_ending(source)) - len(rest)

    def _block(
        self,
        kind: Kind,
        line: int,
        column: int,
        code: str,
        label: str | None = None,
        closed: bool = True,
        own_line: bool = False,
    ) -> Block:
        label = label or self._next_label or self._lasting_label
        self._next_label = None
        editable = closed and not label and not self._in_snippet
        indent = None
        if own_line:
            margin = self._lines[line][:column]
            indent = len(margin.expandtabs(4)) - self._indents[line]
            # A bullet that touches its quote's mark cannot be blanked without shifting the code.
            editable = editable and not re.search(r">[^>\s]", margin)
        return Block(kind, line + 1, column, code, label, editable, indent)


def _ending(line: str) -> str:
    return line[-2:] if line.endswith("\r\n") else line[-1:] if line.endswith(("\r", "\n")) else ""


def _note_indent(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A rule that matches nothing and records how far a block stands in from its container."""
    state.env["indents"][line] = state.sCount[line] - state.blkIndent
    return False


@cache
def _parser() -> MarkdownIt:
    parser = block_parser()
    parser.block.ruler.before("code", "note_indent", _note_indent)
    return parser
