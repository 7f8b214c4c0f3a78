"""Many inputs' excerpts, end to end."""

import math
from collections.abc import Iterable

from .lines import Excerpt


class Excerpts:
    """The excerpts that have lines. Kept apart, they would keep the garbage collector busy.

    It takes from `source` only until it holds `room` lines, where a blank input counts as one.
    """

    def __init__(self, source: Iterable[Excerpt], room: float = math.inf) -> None:
        self.lines: list[str] = []
        self.starts: list[int] = []
        self.sizes: list[int] = []
        self.layouts: list[bytes] = []
        self.transcripts: list[bool] = []
        self.declared: dict[int, str] = {}
        self.blanks: list[int] = []
        """The places in `source` of those that were left out."""
        for lines, transcript, layout, declared in source:
            if lines:
                if declared:
                    self.declared[len(self)] = declared
                self.starts.append(len(self.lines))
                self.sizes.append(len(lines))
                self.lines += lines
                self.layouts.append(layout)
                self.transcripts.append(transcript)
            else:
                self.blanks.append(len(self) + len(self.blanks))
                room -= 1
            if len(self.lines) >= room:
                break

    def __len__(self) -> int:
        return len(self.sizes)

    def __getitem__(self, row: int) -> Excerpt:
        lines = self.lines[self.starts[row] : self.starts[row] + self.sizes[row]]
        return Excerpt(lines, self.transcripts[row], self.layouts[row], self.declared.get(row))
