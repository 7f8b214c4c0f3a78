"""The `linguist-` attributes of `.gitattributes` files, read as git reads them."""

import codecs
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from .patterns import Pattern, compile_pattern, rule_lines, subject

ATTRIBUTES_FILE = ".gitattributes"

_OURS = {f"linguist-{name}": name for name in ("language", "generated", "vendored")}
_MACRO = "[attr]"
_LONGEST_LINE = 2047
"""Git passes over longer ones."""
_WORD = re.compile(r"[^ \t\r]+")
_QUOTED = re.compile(r'"((?:[^"\\]|\\[abfnrtv"\\]|\\[0-3][0-7]{2})*+)"')
_ATTRIBUTE = re.compile(r"([-!]?+)([\w.][-\w.]*)(?:=(.*))?", re.ASCII)

State = str | bool | None
"""A value, set, unset, or made unspecified again."""


@dataclass(frozen=True)
class AttributeLine:
    """One pattern and what it sets, or a macro's definition."""

    folder: str
    text: str
    states: dict[str, State]
    """In the line's order."""
    macro: str | None

    @cached_property
    def pattern(self) -> Pattern | None:
        """Compiled at need, since most lines set nothing of ours."""
        return compile_pattern(self.text)


def parse_attributes(folder: str, text: str, allow_macros: bool = True) -> Iterator[AttributeLine]:
    """Yield the lines of a folder's file that git accepts. It allows macros only at the top."""
    for line in rule_lines(text):
        first = _WORD.search(line)
        if not first or first[0].startswith("#") or len(line) > _LONGEST_LINE:
            continue
        quoted = _QUOTED.match(line, first.start())
        pattern = _unquoted(quoted[1]) if quoted else first[0]
        states = _states(line[(quoted or first).end() :])
        macro = pattern[len(_MACRO) :] if pattern.startswith(_MACRO) else ""
        allowed = allow_macros if macro else not (pattern.startswith("!") or pattern.endswith("/"))
        if allowed and states is not None:
            yield AttributeLine(folder, pattern, states, macro or None)


def attributes_of(path: str, lines: Sequence[AttributeLine]) -> dict[str, str | None]:
    """Return `language`, `generated` and `vendored`, given the lines with outer folders first."""
    macros = {line.macro: line.states for line in lines if line.macro}
    wanted = _OURS.keys() | macros.keys()
    found: dict[str, State] = {}
    # The last word on an attribute wins, and a macro counts only if its own last word sets it.
    for line in reversed(lines):
        if line.macro or wanted.isdisjoint(line.states):
            continue
        if line.pattern and line.pattern.matches(subject(path[len(line.folder) :])):
            pending = list(line.states.items())
            while pending:
                name, state = pending.pop()
                if name not in found:
                    found[name] = state
                    pending += macros.get(name, {}).items() if state is True else ()
    return {
        _OURS[name]: str(state).lower() if isinstance(state, bool) else state
        for name, state in found.items()
        if name in _OURS
    }


def _states(text: str) -> dict[str, State] | None:
    """Return None if a name is not valid, which makes git drop the whole line."""
    states: dict[str, State] = {}
    for word in _WORD.findall(text):
        if not (match := _ATTRIBUTE.fullmatch(word)):
            return None
        sign, name, value = match.groups()
        states.pop(name, None)
        states[name] = {"-": False, "!": None}.get(sign, True if value is None else value)
    return states


def _unquoted(text: str) -> str:
    """Undo C's escapes, in which git writes other characters as their bytes in UTF-8."""
    return codecs.decode(text.encode(), "unicode_escape").encode("latin-1").decode(errors="replace")
