"""Which files are the project's own, going by their paths, settings and attributes."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import NamedTuple

import webencodings

from ..errors import InputError
from ..languages import by_linguist_name
from .attributes import ATTRIBUTES_FILE, AttributeLine, attributes_of, parse_attributes
from .entries import Rules, Skip
from .origins import FETCHED, GENERATED, INSTALLED, MINIFIED, VENDORED
from .settings import OWN_FILE, PYPROJECT, ProjectSettings, load_settings

RULE_FILES = (OWN_FILE, PYPROJECT, ATTRIBUTES_FILE)
MAX_DEPTH = 200


def check_depth(path: str) -> None:
    """Refuse a path that is nested past the limit."""
    if path.count("/") > MAX_DEPTH:
        raise InputError(f"{path}: folders are nested more than {MAX_DEPTH} deep")


def _holds(attribute: str | None, usual: re.Pattern[str], path: str) -> bool:
    return bool(usual.search(path)) if attribute is None else attribute != "false"


def _is_fetched(path: str, attributes: Mapping[str, str | None]) -> bool:
    silenced = any(
        attributes.get(name) not in (None, "false") for name in ("vendored", "generated")
    )
    return not silenced and not INSTALLED.search(path) and bool(FETCHED.search(path))


class _Folder(NamedTuple):
    settings: ProjectSettings
    attributes: tuple[AttributeLine, ...]


class Selector:
    """Gives each file of one tree its rules.

    Args:
        read: returns the start of one of the RULE_FILES by its path; empty if there is none.
        root: the tree's top folder, with which every path begins: empty or ending in a slash.
        min_confidence: overrides the settings.
    """

    def __init__(
        self, read: Callable[[str], bytes], root: str = "", min_confidence: float | None = None
    ) -> None:
        self._read = read
        self._root = root
        self._min_confidence = min_confidence
        self._folder = lru_cache(maxsize=1024)(self._load)

    def rules(self, path: str, start: int = 0) -> Rules:
        """Return a file's rules. Folder names before `start` do not make it vendored."""
        check_depth(path)
        settings, lines = self._folder(path[: path.rfind("/") + 1])
        attributes = attributes_of(path, lines)
        own_part = "/" + path[start:].lower()
        if settings.excludes(path):
            return Rules(Skip.EXCLUDED)
        if _holds(attributes.get("vendored"), VENDORED, own_part):
            return Rules(Skip.VENDORED, fetched=_is_fetched(own_part, attributes))
        if _holds(attributes.get("generated"), GENERATED, own_part):
            return Rules(Skip.GENERATED, fetched=_is_fetched(own_part, attributes))
        if MINIFIED.search(own_part):
            return Rules(Skip.MINIFIED, fetched=_is_fetched(own_part, attributes))
        attributed = None
        if (name := attributes.get("language")) not in (None, "true", "false"):
            language = by_linguist_name(str(name))
            if language is None:
                return Rules(Skip.UNKNOWN_EXTENSION)
            attributed = language.id
        return Rules(
            languages=settings.languages(path),
            attributed=attributed,
            hand_written=attributes.get("generated") == "false",
            min_confidence=(
                settings.min_confidence if self._min_confidence is None else self._min_confidence
            ),
        )

    def _load(self, folder: str) -> _Folder:
        if len(folder) <= len(self._root):
            settings, attributes = _Folder(ProjectSettings(), ())
        else:
            settings, attributes = self._folder(folder[: folder.rfind("/", 0, -1) + 1])
        if not settings.excludes(folder):
            settings = load_settings(folder, self._read) or settings
        text = webencodings.decode(self._read(folder + ATTRIBUTES_FILE), "utf-8")[0]
        # Git takes macros only from a checkout's top file. A root of `/` or `C:/` is no checkout.
        is_top = folder == self._root or self._root in ("/", self._root[:1] + ":/")
        return _Folder(
            settings, (*attributes, *parse_attributes(folder, text, allow_macros=is_top))
        )
