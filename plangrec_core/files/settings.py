"""`.plangrec.toml` and `[tool.plangrec]`."""

import difflib
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from pathspec import GitIgnoreSpec

from ..errors import InputError
from ..languages import by_name
from ..text.reading import decode

DEFAULT_MIN_CONFIDENCE = 0.7
FORMAT_VERSION = 1
OWN_FILE = ".plangrec.toml"
PYPROJECT = "pyproject.toml"
MAX_SETTINGS_BYTES = 1_000_000

_KEYS = ("exclude", "extensions", "min-confidence", "version")


@dataclass(frozen=True)
class ProjectSettings:
    """One settings file."""

    folder: str = ""
    """Where it lies: empty or ending in a slash. Its patterns are relative to this."""
    exclude: GitIgnoreSpec | None = None
    extensions: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    min_confidence: float = DEFAULT_MIN_CONFIDENCE

    def excludes(self, path: str) -> bool:
        """Tell whether a file, or a folder ending in a slash, is left out."""
        return self.exclude is not None and self.exclude.match_file(path[len(self.folder) :])

    def languages(self, path: str) -> tuple[str, ...] | None:
        """Return the languages given to the longest extension that the path ends in."""
        endings = [ending for ending in self.extensions if path.lower().endswith(ending)]
        return self.extensions[max(endings, key=len)] if endings else None


def load_settings(folder: str, read: Callable[[str], bytes]) -> ProjectSettings | None:
    """Return a folder's own settings, if it has any. Raise InputError if they are wrong."""
    for name in (OWN_FILE, PYPROJECT):
        data = read(folder + name)
        try:
            # Someone else's broken pyproject.toml is not ours to complain about.
            if not data or (name == PYPROJECT and b"plangrec" not in data.replace(b"\0", b"")):
                continue
            if len(data) > MAX_SETTINGS_BYTES:
                raise InputError("larger than the limit of 1 MB")
            table = tomllib.loads(decode(data))
            tools = table.get("tool")
            if isinstance(tools, dict) and "plangrec" in tools:
                return _parse(folder, tools["plangrec"])
            if name == OWN_FILE:
                return _parse(folder, table)
        except (InputError, ValueError, RecursionError) as error:
            raise InputError(f"{folder}{name}: {error}") from error
    return None


def _parse(folder: str, table: Any) -> ProjectSettings:
    if not isinstance(table, dict):
        raise InputError("tool.plangrec must be a table")
    for key in table:
        if key not in _KEYS:
            close = difflib.get_close_matches(key.lower(), _KEYS, 1)
            advice = f"did you mean {close[0]!r}?" if close else f"use {', '.join(_KEYS)}"
            raise InputError(f"unknown key {key!r}; {advice}")
    if table.get("version", FORMAT_VERSION) != FORMAT_VERSION:
        raise InputError(f"this release reads only version {FORMAT_VERSION}; upgrade plangrec")
    confidence = table.get("min-confidence", DEFAULT_MIN_CONFIDENCE)
    if type(confidence) not in (int, float) or not 0 <= confidence <= 1:
        raise InputError("min-confidence must be a number from 0 to 1")
    extensions = table.get("extensions", {})
    if not isinstance(extensions, dict):
        raise InputError('extensions must be a table, such as { ".inc" = "php" }')
    return ProjectSettings(
        folder,
        GitIgnoreSpec.from_lines(_strings(table.get("exclude", []), "exclude")),
        {
            "." + ending.lower().lstrip("*."): tuple(map(_language_id, _strings(names, ending)))
            for ending, names in extensions.items()
        },
        confidence,
    )


def _strings(value: Any, key: str) -> list[str]:
    values = value if isinstance(value, list) else [value]
    if not all(isinstance(item, str) for item in values):
        raise InputError(f"{key} must be a string or a list of strings")
    return values


def _language_id(name: str) -> str:
    if language := by_name(name):
        return language.id
    raise InputError(f"unknown language {name!r}; `plangrec languages` lists them")
