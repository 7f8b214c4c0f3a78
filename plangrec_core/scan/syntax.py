"""The languages table's patterns, compiled when first needed."""

import re
from collections.abc import Iterable
from functools import cache

from ..languages import LANGUAGES, describe, family_of

_MARKED_CHARACTERS = 200
_NOTHING = "(?!)"


@cache
def accepted_languages(expected: tuple[str, ...]) -> frozenset[str]:
    """Return the languages in which a whole file may be written under a name."""
    rows = [describe(language) for language in expected]
    bases = {row.extends for row in rows if row.extends}
    return frozenset({*expected, *bases, *(other for row in rows for other in row.accepts)})


@cache
def relatives(languages: tuple[str, ...]) -> tuple[str, ...]:
    """Return the languages that a name accepts, with their families."""
    accepted = sorted(accepted_languages(languages))
    return tuple(dict.fromkeys(id_ for language in accepted for id_ in family(language)))


@cache
def family(language: str) -> tuple[str, ...]:
    """Return the languages that a few lines cannot tell from this one, itself included."""
    return tuple(id_ for id_ in LANGUAGES if family_of(id_) == family_of(language)) or (language,)


@cache
def supersets(expected: tuple[str, ...]) -> tuple[str, ...]:
    """Return the languages that extend the expected ones, and that their name does not allow."""
    extending = (row.id for row in LANGUAGES.values() if row.decisive and row.extends in expected)
    return tuple(id_ for id_ in extending if id_ not in accepted_languages(expected))


def is_proven(text: str, languages: tuple[str, ...]) -> bool:
    """Tell whether a text begins, or has a line that begins, as only these languages do."""
    opening, line = _proofs(languages)
    return bool(opening.match(text) or line.search("\n" + text))


def is_marked(line: str, languages: tuple[str, ...]) -> bool:
    """Tell whether a trimmed line has syntax of these languages, which others may share."""
    line = line[:_MARKED_CHARACTERS]
    return bool(_marks(languages).search(line) or _proofs(languages)[1].match("\n" + line))


def is_decisive(text: str, superset: str) -> bool:
    """Tell whether a text has syntax that the language which this one extends lacks."""
    text = "\n" + text
    return any(pattern.search(text) for pattern in _decisive(superset))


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
