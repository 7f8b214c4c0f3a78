"""`.plangrec.toml` and `[tool.plangrec]`."""

import difflib
import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import webencodings

from ..errors import InputError
from ..languages import whole_table
from ..text.reading import decode
from .ignoring import PathPatterns

DEFAULT_MIN_CONFIDENCE = 0.7
FORMAT_VERSION = 1
OWN_FILE = ".plangrec.toml"
PYPROJECT = "pyproject.toml"
MAX_SETTINGS_BYTES = 1_000_000

FENCE_FORMATS = ("text", "json", "sarif", "github")

_KEYS = ("exclude", "extensions", "fences", "min-confidence", "version")
_FENCE_KEYS = ("check-tags", "fallback", "format", "min-confidence")
_OUR_HEADING = re.compile(r"""^[ \t\[]*+tool *\. *["']?plangrec["' ]*[.\]=]""", re.MULTILINE)
_TAG = re.compile(r"[A-Za-z][\w+#-]*", re.ASCII)


@dataclass(frozen=True)
class FenceSettings:
    """The `fences` table. Raises InputError if a value is wrong."""

    min_confidence: float | None = None
    """None stands for the fitted threshold."""
    fallback: str | None = None
    """The tag for blocks that stay uncertain."""
    check_tags: bool = False
    format: str = "text"

    def __post_init__(self) -> None:
        if self.min_confidence is not None:
            _confidence(self.min_confidence)
        tag = self.fallback
        if tag is not None and not (isinstance(tag, str) and _TAG.fullmatch(tag)):
            raise InputError("fallback must be one word, such as text")
        if not isinstance(self.check_tags, bool):
            raise InputError("check-tags must be true or false")
        if self.format not in FENCE_FORMATS:
            raise InputError(f"format must be one of {', '.join(FENCE_FORMATS)}")


@dataclass(frozen=True)
class ProjectSettings:
    """One settings file."""

    folder: str = ""
    """Where it lies: empty or ending in a slash. Its patterns are relative to this."""
    exclude: PathPatterns | None = None
    extensions: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    min_confidence: float = DEFAULT_MIN_CONFIDENCE
    """The scan's."""
    fences: FenceSettings = FenceSettings()

    def excludes(self, path: str) -> bool:
        """Tell whether a file, or a folder ending in a slash, is left out."""
        return self.exclude is not None and self.exclude.excludes(path[len(self.folder) :])

    def languages(self, path: str) -> tuple[str, ...] | None:
        """Return the languages given to the longest extension that the path ends in."""
        endings = [ending for ending in self.extensions if path.lower().endswith(ending)]
        return self.extensions[max(endings, key=len)] if endings else None


def load_settings(folder: str, read: Callable[[str], bytes]) -> ProjectSettings | None:
    """Return a folder's own settings, if it has any. Raise InputError if they are wrong."""
    for name in (OWN_FILE, PYPROJECT):
        data = read(folder + name)
        try:
            if data and (table := _our_table(data, name)) is not None:
                return _parse(folder, table)
        except (InputError, ValueError, RecursionError) as error:
            raise InputError(f"{folder}{name}: {error}") from error
    return None


def nearest_settings(path: str, read: Callable[[str], bytes]) -> ProjectSettings:
    """Return the settings that govern a file, given its path from the top of its tree.

    Args:
        read: returns a settings file by such a path; empty if there is none.
    """
    settings = ProjectSettings()
    for folder in ("", *(path[: end + 1] for end, char in enumerate(path) if char == "/")):
        if not (folder and settings.excludes(folder)):
            settings = load_settings(folder, read) or settings
    return settings


def _our_table(data: bytes, name: str) -> Any:
    text = webencodings.decode(data, "utf-8")[0]
    if name == PYPROJECT and "plangrec" not in text:
        return None
    try:
        if len(data) > MAX_SETTINGS_BYTES:
            raise InputError("larger than the limit of 1 MB")
        table = tomllib.loads(decode(data))
    except (InputError, ValueError, RecursionError):
        # A template's pyproject.toml is often not TOML, and may name us as a dependency.
        if name == PYPROJECT and not _OUR_HEADING.search(text):
            return None
        raise
    tools = table.get("tool")
    if isinstance(tools, dict) and "plangrec" in tools:
        return tools["plangrec"]
    return table if name == OWN_FILE else None


def _parse(folder: str, table: Any) -> ProjectSettings:
    _check_keys(table, "tool.plangrec", _KEYS)
    if table.get("version", FORMAT_VERSION) != FORMAT_VERSION:
        raise InputError(f"this release reads only version {FORMAT_VERSION}; upgrade plangrec")
    fences = table.get("fences", {})
    _check_keys(fences, "fences", _FENCE_KEYS)
    extensions = table.get("extensions", {})
    if not isinstance(extensions, dict):
        raise InputError('extensions must be a table, such as { ".inc" = "php" }')
    return ProjectSettings(
        folder,
        PathPatterns(_strings(table.get("exclude", []), "exclude")),
        {
            "." + ending.lower().lstrip("*."): tuple(map(_language_id, _strings(names, ending)))
            for ending, names in extensions.items()
        },
        _confidence(table.get("min-confidence", DEFAULT_MIN_CONFIDENCE)),
        FenceSettings(**{key.replace("-", "_"): value for key, value in fences.items()}),
    )


def _check_keys(table: Any, name: str, keys: tuple[str, ...]) -> None:
    if not isinstance(table, dict):
        raise InputError(f"{name} must be a table")
    for key in table:
        if key not in keys:
            close = difflib.get_close_matches(key.lower(), keys, 1)
            advice = f"did you mean {close[0]!r}?" if close else f"use {', '.join(keys)}"
            advice = "it belongs in the fences table" if key in _FENCE_KEYS else advice
            raise InputError(f"unknown key {key!r}; {advice}")


def _confidence(value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 1:
        raise InputError("min-confidence must be a number from 0 to 1")
    return value


def _strings(value: Any, key: str) -> list[str]:
    values = value if isinstance(value, list) else [value]
    if not all(isinstance(item, str) for item in values):
        raise InputError(f"{key} must be a string or a list of strings")
    return values


def _language_id(name: str) -> str:
    # Any row will do: the scan looks it up again among the languages of the model that it runs.
    if language := whole_table().by_name(name):
        return language.id
    raise InputError(f"unknown language {name!r}; `plangrec languages` lists them")
