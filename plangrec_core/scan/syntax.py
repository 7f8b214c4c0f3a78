"""What a text's syntax says of its language, by the patterns in the languages table."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import takewhile

from ..languages import SUPPORTED, Table, describe, family_of

_MARKED_CHARACTERS = 200
_MIN_FOREIGN_LINES = 3
_FOREIGN_TO_OWN = 2
# Nearly every language writes a call and an assignment like this.
_UNIVERSAL = re.compile(r"""[\w.]+(?:\(| ?= ?(?:["'\[{(\d]|(?!function)[\w.]+\()| = [\w.]+;?$)""")
# Many languages let a plain string run over lines, and keep other languages' code in one.
_OPEN_STRING = re.compile(r"""(?:[^"]|"[^"]*")*+"(?<!"")[^"]*|.*[(=, ](?:'|\[=*\[)""")
_WRAPPING_LINES = 8
_NOTHING = "(?!)"


@cache
def accepted_languages(expected: tuple[str, ...]) -> frozenset[str]:
    """Return the languages in which a whole file may be written under a name."""
    rows = [describe(language) for language in expected]
    bases = {row.extends for row in rows if row.extends}
    return frozenset({*expected, *bases, *(other for row in rows for other in row.accepts)})


@cache
def relatives(languages: tuple[str, ...], table: Table = SUPPORTED) -> tuple[str, ...]:
    """Return the languages that a name accepts, with their families."""
    accepted = sorted(accepted_languages(languages))
    return tuple(dict.fromkeys(id_ for language in accepted for id_ in family(language, table)))


@cache
def family(language: str, table: Table = SUPPORTED) -> tuple[str, ...]:
    """Return the languages that a few lines cannot tell from this one, itself included."""
    members = (id_ for id_ in table.rows if family_of(id_) == family_of(language))
    return tuple(dict.fromkeys((*members, language)))


@cache
def supersets(expected: tuple[str, ...], table: Table) -> tuple[str, ...]:
    """Return the languages that extend the expected ones, and that their name does not allow."""
    extending = (row.id for row in table.rows.values() if row.decisive and row.extends in expected)
    return tuple(id_ for id_ in extending if id_ not in accepted_languages(expected))


def is_proven(text: str, languages: tuple[str, ...]) -> bool:
    """Tell whether a text begins, or has a line that begins, as only these languages do."""
    opening, line = _proofs(languages)
    return bool(opening.match(text) or line.search("\n" + text))


def begins_with_proof(line: str, languages: tuple[str, ...]) -> bool:
    """Tell whether a trimmed line begins as only these languages' lines do."""
    return bool(_proofs(languages)[1].match("\n" + line))


def opens_as(text: str, languages: tuple[str, ...], table: Table) -> bool:
    """Tell whether a text's shebang line, or the shape of its start, is one of these languages'."""
    return getattr(table.by_shebang(text), "id", None) in languages or bool(
        _proofs(languages)[0].match(text)
    )


def opening_language(text: str, table: Table) -> str | None:
    """Return the language that a text opens as, if it does."""
    if row := table.by_shebang(text):
        return row.id
    with_opening = (row.id for row in table.rows.values() if row.opening)
    return next((id_ for id_ in with_opening if opens_as(text, (id_,), table)), None)


def outweighs(lines: Sequence[str], theirs: tuple[str, ...], ours: tuple[str, ...]) -> bool:
    """Tell whether trimmed lines show syntax of their languages that ours cannot account for."""
    before = takewhile(lambda line: not begins_with_proof(line, theirs), lines[:_WRAPPING_LINES])
    if any(map(_OPEN_STRING.fullmatch, before)):
        return False
    lines = [line[:_MARKED_CHARACTERS] for line in lines]
    marks = [
        (_is_marked(line, theirs), _is_marked(line, ours))
        for line in lines
        if not _UNIVERSAL.match(line)
    ]
    foreign, own = marks.count((True, False)), marks.count((False, True))
    if proofs := sum(1 for _ in _proofs(theirs)[1].finditer("\n".join(["", *lines]))):
        return proofs > 1 or foreign >= own
    # What wraps embedded code or a table of data comes first.
    is_wrapped = marks[:1] == [(False, True)]
    return not is_wrapped and foreign >= max(_MIN_FOREIGN_LINES, _FOREIGN_TO_OWN * own)


def is_decisive(text: str, superset: str) -> bool:
    """Tell whether a text has syntax that the language which this one extends lacks."""
    text = "\n" + text
    return any(pattern.search(text) for pattern in _decisive(superset))


def _is_marked(line: str, languages: tuple[str, ...]) -> bool:
    return bool(_marks(languages).search(line)) or begins_with_proof(line, languages)


@cache
def _proofs(languages: tuple[str, ...]) -> tuple[re.Pattern[str], re.Pattern[str]]:
    rows = list(map(describe, languages))
    opening = _either(row.opening for row in rows if row.opening)
    line = _either(pattern for row in rows for pattern in row.proof)
    # A search skips straight to a literal line feed; it would try `^` at every character.
    return re.compile(opening), re.compile(rf"\n[ \t]*+(?:{line})", re.MULTILINE)


@cache
def _marks(languages: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(_either(pattern for id_ in languages for pattern in describe(id_).marks))


@cache
def _decisive(superset: str) -> list[re.Pattern[str]]:
    return [re.compile(pattern, re.MULTILINE) for pattern in describe(superset).decisive]


def _either(patterns: Iterable[str]) -> str:
    return "|".join(patterns) or _NOTHING
