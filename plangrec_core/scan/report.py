"""What a scan returns."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..files.entries import Skip
from ..languages import describe
from ..text.display import percent

FORMAT_VERSION = 1


class Evidence(NamedTuple):
    """A line that shows the detected language."""

    line: int
    text: str


@dataclass(frozen=True)
class Finding:
    """A file whose content does not match its name."""

    path: str
    expected: tuple[str, ...]
    detected: str
    confidence: float
    lines: tuple[Evidence, ...]
    """In file order; never empty."""
    extension: str | None
    """The one to use, or None for a language that has none."""

    @property
    def message(self) -> str:
        """The finding in a sentence or two, with none of the file's own text."""
        names = " or ".join(describe(language).name for language in self.expected)
        advice = f" Use the extension {self.extension}." if self.extension else ""
        return (
            f"Named as {names}, but the content is {describe(self.detected).name} "
            f"({percent(self.confidence)}).{advice}"
        )


class Identified(NamedTuple):
    """A file without an extension, and its language."""

    path: str
    language: str


@dataclass
class Report:
    """The outcome of a scan."""

    files_scanned: int = 0
    """Those judged by content."""
    findings: list[Finding] = field(default_factory=list)
    identified: list[Identified] = field(default_factory=list)
    skipped: Counter[Skip] = field(default_factory=Counter)
    languages: Counter[str] = field(default_factory=Counter)
    errors: list[str] = field(default_factory=list)
    """One message for each file that could not be read."""

    @property
    def summary(self) -> str:
        """The outcome in one sentence."""
        if not self.files_scanned:
            return "No eligible file to check."
        found = counted(len(self.findings), "mismatch", "mismatches")
        return f"{counted(self.files_scanned, 'file', 'files')} checked, {found}."

    @property
    def skip_summary(self) -> str:
        """The skipped files by reason; empty if there are none."""
        counts = (f"{n} {why.replace('_', ' ')}" for why, n in self.skipped.most_common())
        return f"Skipped: {', '.join(counts)}." if self.skipped else ""

    def breakdown(self) -> list[tuple[str, int, str]]:
        """Return each language's name, number of files and share, largest first."""
        rows = [(describe(id_).name, files) for id_, files in self.languages.most_common()]
        if rest := self.files_scanned - self.languages.total():
            rows.append(("Not identified", rest))
        return [(name, files, f"{files / self.files_scanned:.1%}") for name, files in rows]

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON form."""
        return {
            "version": FORMAT_VERSION,
            "files_scanned": self.files_scanned,
            "findings": [
                {**vars(finding), "lines": [line._asdict() for line in finding.lines]}
                for finding in self.findings
            ],
            "identified": [file._asdict() for file in self.identified],
            "skipped": dict(self.skipped.most_common()),
            "languages": dict(self.languages.most_common()),
            "errors": self.errors,
        }


def counted(number: int, one: str, many: str) -> str:
    """Return a number with its noun."""
    return f"{number:,} {one if number == 1 else many}"
