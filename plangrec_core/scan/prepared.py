"""An entry made ready for judging, or the reason why it cannot be."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice, tee
from operator import itemgetter

from ..errors import InputError
from ..files.content import is_minified, skip_reason
from ..files.entries import Entry, Skip
from ..languages import SUPPORTED, TEXT, Table, describe
from ..text.line_kinds import MIN_VALID_LENGTH, LineKind, classify_lines
from ..text.lines import with_lf_ends
from ..text.reading import decode
from .syntax import opening_language, relatives

READ_CHARACTERS = 64_000
READ_BYTES = 2 * READ_CHARACTERS + 2
"""Two bytes a character, so that a UTF-16 file shows as much of itself as a UTF-8 one."""
MIN_VALID_LINES = 5

_LINE = re.compile(".+")


@dataclass(frozen=True, slots=True)
class PreparedFile:
    """The start of a file, and what its name promises."""

    entry: Entry
    expected: tuple[str, ...]
    """Empty for a file without an extension."""
    text: str
    """With LF line ends."""
    signed: str | None
    """The language whose signature it begins with."""
    table: Table = SUPPORTED
    """The languages that the model knows."""

    @property
    def extension(self) -> str:
        """In lower case, with its dot."""
        return "." + self.entry.path.rpartition(".")[2].lower()

    def opening(self, count: int, language: str | None = None) -> list[str]:
        """Return its first valid lines, read as the language of its name or as another."""
        language = language or next(iter(self.expected), TEXT)
        preamble = _preamble(language).match(self.text)
        found = _LINE.finditer(self.text, preamble.end() if preamble else 0)
        lines, classified = tee(map(str.strip, map(itemgetter(0), found)))
        valid = (
            line
            for line, kind in zip(lines, classify_lines(classified, language), strict=True)
            if kind is LineKind.CODE and len(line) >= MIN_VALID_LENGTH
        )
        return list(islice(valid, count))


def prepare(entry: Entry, table: Table = SUPPORTED) -> PreparedFile | Skip:
    """Read an entry, unless its name is reason enough to skip it."""
    expected = expected_languages(entry, table)
    if isinstance(expected, Skip):
        return expected
    data = entry.read(READ_BYTES)
    try:
        text = with_lf_ends(decode(data)[:READ_CHARACTERS])
    except InputError:
        return Skip.BINARY
    if skip := skip_reason(text, entry.rules.hand_written):
        return skip
    start = text[:500].lstrip()
    signed = next((id_ for id_, pattern in _signatures(table) if pattern.match(start)), None)
    file = PreparedFile(entry, expected, text, signed, table)
    # An error page saved under a download's name is often short, or all on one line.
    if not signed or signed in expected or not expected:
        if is_minified(text):
            return Skip.MINIFIED
        if not _has_enough_code(file):
            return Skip.TOO_LITTLE_CODE
    return file


def expected_languages(entry: Entry, table: Table = SUPPORTED) -> tuple[str, ...] | Skip:
    """Return what an entry's name and rules stand for, or why it need not be read."""
    rules, name = entry.rules, entry.path.rpartition("/")[2]
    if rules.skip:
        return rules.skip
    attributed = table.by_name(rules.attributed) if rules.attributed else None
    if rules.languages is not None:
        rows = list(filter(None, map(table.by_name, rules.languages)))
    elif rows := table.by_path(name):
        # Dockerfile.go builds a Go program, and is none.
        rows += table.by_path(name.partition(".")[0])
    if (rules.attributed and not attributed) or len(rows) < len(rules.languages or ()):
        return Skip.UNKNOWN_EXTENSION
    expected = tuple([row.id for row in rows])
    return _with_attribute(expected, attributed and attributed.id, "." in name)


@cache
def _signatures(table: Table) -> list[tuple[str, re.Pattern[str]]]:
    return [(row.id, re.compile(row.signature)) for row in table.rows.values() if row.signature]


@cache
def _with_attribute(
    expected: tuple[str, ...], attributed: str | None, has_extension: bool
) -> tuple[str, ...] | Skip:
    if any(describe(id_).prose for id_ in (*expected, attributed) if id_):
        return Skip.PROSE
    if not expected:
        # Many set the attribute on every file to steer GitHub's statistics, so it accuses none.
        return () if attributed or not has_extension else Skip.UNKNOWN_EXTENSION
    return tuple(dict.fromkeys((*expected, attributed) if attributed else expected))


def code_lines(text: str, language: str) -> Iterator[tuple[int, str]]:
    """Yield the numbered, trimmed lines that are code if the text is in that language."""
    lines = text.split("\n")
    kinds = classify_lines(map(str.strip, lines), language)
    for number, (line, kind) in enumerate(zip(lines, kinds, strict=True), 1):
        if kind is LineKind.CODE and (trimmed := line.strip()):
            yield number, trimmed


def _has_enough_code(file: PreparedFile) -> bool:
    if len(file.opening(MIN_VALID_LINES)) == MIN_VALID_LINES:
        return True
    # Under a wrong name, code can pass for a comment: JSON's braces in Pascal, `dir/*` in Java.
    other = opening_language(file.text, file.table)
    if other is None or other in relatives(file.expected, file.table):
        return False
    return len(file.opening(MIN_VALID_LINES, other)) == MIN_VALID_LINES


@cache
def _preamble(language: str) -> re.Pattern[str]:
    """Match the comments that open a file: a licence is too long to go through line by line."""
    row = describe(language)
    blocks = [(re.escape(opener), re.escape(closer)) for opener, closer in row.block_comments]
    no_block = "".join(f"(?!{opener})" for opener, _ in blocks)
    comments = [
        *(f"(?>{opener}(?s:.*?){closer})" for opener, closer in blocks),
        *(f"{no_block}{re.escape(marker)}.*" for marker in row.line_comments),
    ]
    return re.compile(rf"(?:\s*+(?>{'|'.join(comments)})[ \t]*+\n)*+")
