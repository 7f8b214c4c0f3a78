"""The first look at a file, which needs no model and so runs cheaply in any process."""

from collections.abc import Iterable
from typing import NamedTuple

from ..files.entries import Entry, Skip
from ..languages import SUPPORTED, Table, describe
from .exemptions import has_shebang, is_related
from .prepared import MIN_VALID_LINES, PreparedFile, prepare
from .syntax import is_decisive, is_proven, relatives, supersets

_PROOF_CHARACTERS = 8000
_GLANCE_LINES = 24
_GLANCE_STEP = 3


class Cleared(NamedTuple):
    """A file whose syntax shows its language, and that nothing can be found against."""

    language: str | None


class NeedsModel(NamedTuple):
    """A file for the model to judge."""

    expected: tuple[str, ...]
    glance: str
    """A few lines that may clear it; empty if it needs a close reading in any case."""


class Unreadable(NamedTuple):
    """A file that could not be read."""

    cause: str


Screened = Skip | Cleared | NeedsModel | Unreadable


def read(entry: Entry, table: Table) -> PreparedFile | Skip | Unreadable:
    """Prepare an entry, or say why that failed."""
    try:
        return prepare(entry, table)
    except OSError as error:
        return Unreadable(str(error.strerror or error))


def screen(entries: Iterable[Entry], table: Table = SUPPORTED) -> list[Screened]:
    """Read each entry, and settle those that need no model."""
    files = (read(entry, table) for entry in entries)
    return [_screen(file) if isinstance(file, PreparedFile) else file for file in files]


def _screen(file: PreparedFile) -> Cleared | NeedsModel:
    text, expected, table = file.text, file.expected, file.table
    interpreter = getattr(table.by_shebang(text), "id", None)
    if not expected:
        if has_shebang(text):
            return Cleared(interpreter)
        attributed = table.by_name(file.entry.rules.attributed or "")
        return Cleared(attributed.id) if attributed else NeedsModel(expected, "")
    declared = file.signed or interpreter
    if (declared and not is_related(declared, expected, table)) or any(
        is_decisive(text, id_) for id_ in supersets(expected, table)
    ):
        return NeedsModel(expected, "")
    if interpreter in expected:
        return Cleared(interpreter)
    if language := _proven_language(text[:_PROOF_CHARACTERS], file):
        return Cleared(language)
    lines = file.opening(_GLANCE_LINES)
    step = max(1, min(_GLANCE_STEP, len(lines) // MIN_VALID_LINES))
    return NeedsModel(expected, "\n".join(lines[::step]))


def _proven_language(start: str, file: PreparedFile) -> str | None:
    expected = file.expected
    proven = (id_ for id_ in expected if is_proven(start, relatives((id_,), file.table)))
    language = next(proven, None)
    if language is None:
        return None
    # A header is C unless it shows otherwise, which it may do only further down.
    extending = (id_ for id_ in expected if describe(id_).extends == language)
    shown = (id_ for id_ in extending if is_proven(start, (id_,)) or is_decisive(file.text, id_))
    return next(shown, language)
