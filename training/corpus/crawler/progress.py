"""How far each language's crawl has come, kept in a file beside the manifest."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from plangrec_core import InputError

from ...workspace import finished_file
from .api import Found
from .slices import Slice

_FORMAT_VERSION = 1


@dataclass
class Search:
    """One search for a language."""

    filters: str = ""
    pending: list[Slice] = field(default_factory=list)
    reserve: list[Found] = field(default_factory=list)
    """Repositories of owners that the manifest has already."""
    taken: list[str] = field(default_factory=list)
    """Stays when a row is deleted from the manifest, so that it does not come back."""


def load_searches(path: Path) -> dict[str, Search]:
    """Return the searches by name, or raise InputError."""
    if not path.exists():
        return {}
    try:
        saved = json.loads(path.read_bytes())
        if saved["format_version"] != _FORMAT_VERSION:
            raise InputError(f"{path} is from a newer release of plangrec")
        return {
            language: Search(
                search["filters"],
                [Slice(*row) for row in search["pending"]],
                [Found(*row) for row in search["reserve"]],
                search["taken"],
            )
            for language, search in saved["searches"].items()
        }
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is damaged; delete it to search from the start") from error


def save_searches(path: Path, searches: dict[str, Search]) -> None:
    """Replace the file in one step."""
    rows = {language: asdict(search) for language, search in searches.items()}
    with finished_file(path) as partial:
        partial.write_text(json.dumps({"format_version": _FORMAT_VERSION, "searches": rows}))
