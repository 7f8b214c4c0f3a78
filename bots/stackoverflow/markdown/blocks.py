"""A post's code blocks and their labels, and the text around them."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from plangrec_core.fences.commonmark import block_parser, is_closed

from .lines import Line, joined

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


class Position(NamedTuple):
    """A line and a column, both from zero."""

    place: int
    column: int


@dataclass(frozen=True)
class Block:
    """One block of code, as the site will show it."""

    kind: Kind
    line: int
    """Where it starts, counted from one."""
    end: int
    """Its last line."""
    column: int
    """Where on its first line a label goes."""
    code: str
    label: str | None = None
    """What the author declared, in a fence, a comment or a class."""
    label_at: Position | None = None
    """Where that is written, unless it is for all the blocks that follow."""
    closed: bool = True
    in_snippet: bool = False
    editable: bool = True
    """It is outside a stack snippet, and can safely take a label or change its own."""
    comment_indent: int | None = None
    """If its label is a comment on a line above, the width of the lists and quotes around it."""

    @property
    def places(self) -> range:
        """Its lines, from zero."""
        return range(self.line - 1, self.end)


class Passage(NamedTuple):
    """A paragraph, a heading or a stretch of HTML."""

    places: range
    is_html: bool


class Parsed(NamedTuple):
    """A post as the site reads it."""

    lines: Sequence[Line]
    blocks: list[Block]
    passages: list[Passage]
    margins: list[int]
    """For each line, the width of the lists around it, up to its first quote."""
    quoted: list[bool]
    """For each line, whether it is in a quote, with or without a mark of its own."""

    @property
    def prose(self) -> str:
        """The paragraphs and headings."""
        places = (place for text in self.passages if not text.is_html for place in text.places)
        return joined(self.lines[place] for place in places)


def parse(lines: Sequence[Line]) -> Parsed:
    """Find fenced, indented and `<pre><code>` blocks, also inside lists and quotes.

    Raises:
        InputError: the post is nested too deeply, or would take too long to parse.
    """
    indents: dict[int, tuple[int, int]] = {}
    tokens = _parser().parse(joined(lines), {"indents": indents})
    reader = _Reader(lines, indents)
    parsed = Parsed(lines, [], [], [0] * len(lines), [False] * len(lines))
    quotes = quote_margin = 0
    for token in tokens:
        places = range(*token.map or (0, 0))
        if token.type.startswith("blockquote"):
            if not quotes:
                quote_margin = lines[places.start].indent if token.level else 0
            quotes += token.nesting
        elif not token.nesting:
            parsed.blocks.extend(reader.read(token, places))
            if token.type in ("inline", "html_block"):
                parsed.passages.append(Passage(places, token.type == "html_block"))
            for place in places:
                parsed.margins[place] = quote_margin if quotes else indents[places.start][0]
                parsed.quoted[place] = quotes > 0
    return parsed


class _Reader:
    """Turns tokens into blocks, remembering the comments that govern later ones."""

    def __init__(self, lines: Sequence[Line], indents: dict[int, tuple[int, int]]) -> None:
        self._lines = lines
        self._indents = indents
        self._next_label: tuple[str, Position] | None = None
        self._lasting_label: str | None = None
        self._in_snippet = False

    def read(self, token: Token, places: range) -> Iterator[Block]:
        first, end = places.start, places.stop
        if token.type == "fence":
            column = self._lines[first].text.index(token.markup) + len(token.markup)
            block = Block("fenced", first + 1, end, column, token.content, closed=is_closed(token))
            if info := token.info.lstrip():
                self._next_label = info.split()[0], self._position(first, len(info))
            yield self._finish(block)
        elif token.type == "code_block":
            rest = token.content.partition("\n")[0].lstrip(" \t")
            column = self._position(first, len(rest)).column
            yield self._finish(Block("indented", first + 1, end, column, token.content), True)
        elif token.type == "html_block":
            yield from self._read_html(token.content, first)
        elif token.type == "inline":
            # A comment at the end of a paragraph governs the block below too.
            last = _MARKUP.fullmatch(token.content, max(token.content.rfind("<!--"), 0))
            if last and last["label"]:
                place = first + token.content.count("\n", 0, last.start("label"))
                self._obey(last, Position(place, self._lines[place].text.rfind(last["label"])))

    def _read_html(self, text: str, first: int) -> Iterator[Block]:
        rows = text.split("\n")
        opening = len(text) - len(text.lstrip(" \t"))
        offset = row = row_start = 0

        def locate(at: int) -> Position:
            nonlocal row, row_start
            while row_start + len(rows[row]) < at:
                row_start, row = row_start + len(rows[row]) + 1, row + 1
            return self._position(first + row, row_start + len(rows[row]) - at)

        while match := _MARKUP.search(text, offset):
            if not match["attributes"]:
                self._obey(match, locate(max(match.start(), match.start("label"))))
                offset = text.find("-->", match.start()) + 1 or len(text)
                continue
            closing = _PRE_END.search(text, match.end())
            if not closing:
                return
            offset = closing.end()
            place, column = locate(match.start())
            if declared := _CLASS_LABEL.search(text, *match.span("attributes")):
                self._next_label = declared[0], locate(declared.start())
            code = html.unescape(_HTML_TAG.sub("", text[match.end() : closing.start()]))
            block = Block("pre", place + 1, locate(offset).place + 1, column, code)
            yield self._finish(block, own_line=match.start() == opening)

    def _obey(self, comment: re.Match[str], label_at: Position) -> None:
        if comment["snippet"]:
            self._in_snippet = comment["snippet"].lower() == "begin"
            self._next_label = None
        elif comment["all"]:
            self._lasting_label = comment["label"]
        elif comment["label"]:
            self._next_label = comment["label"], label_at

    def _position(self, place: int, rest: int) -> Position:
        """Count from the line's end, since the parser takes off what lists and quotes put first."""
        return Position(place, len(self._lines[place].text) - rest)

    def _finish(self, block: Block, own_line: bool = False) -> Block:
        label, label_at = self._next_label or (self._lasting_label, None)
        self._next_label = None
        editable = block.closed and not self._in_snippet
        indent = None
        if own_line:
            margin = self._lines[block.line - 1].text[: block.column]
            indent = len(margin.expandtabs(4)) - self._indents[block.line - 1][1]
            # A bullet that touches its quote's mark cannot be blanked without shifting the code.
            editable = editable and not re.search(r">[^>\s]", margin)
        return replace(
            block,
            label=label,
            label_at=label_at,
            in_snippet=self._in_snippet,
            editable=editable,
            comment_indent=indent,
        )


def _note_indent(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Record where a block's container starts, and how far in it stands; matches nothing."""
    state.env["indents"][line] = state.blkIndent, state.sCount[line] - state.blkIndent
    return False


@cache
def _parser() -> MarkdownIt:
    parser = block_parser()
    parser.block.ruler.before("code", "note_indent", _note_indent)
    return parser
