"""What adding a language gained, and what it cost the others, on the validation owners."""

from collections.abc import Iterator

from plangrec_core import Detector

from ..dataset.held_out_sets import Example, fence_set, line_set
from ..dataset.splits import Dataset
from ..evaluation.scores import score
from ..tables import markdown_table
from .data import NewLanguage

_LENGTHS = (1, 5)


def compare(before: Detector, after: Detector, base: Dataset, new: NewLanguage, seed: int) -> str:
    """Return a Markdown table. Every label competes, so the new one can steal inputs."""

    def old_runs(length: int) -> list[Example]:
        return [
            run for run in line_set(base, "validation", length, seed) if run.label in base.labels
        ]

    sets = {
        **{f"21 languages, runs of {n}": old_runs(n) for n in _LENGTHS},
        "tagged fences of the old languages": fence_set(base, "validation", seed),
        **{f"{new.labels[0]}, runs of {n}": list(_runs(new, n)) for n in _LENGTHS},
    }
    rows = []
    for name, examples in sets.items():
        if examples:
            old, now = (_accuracy(detector, examples) for detector in (before, after))
            change = f"{100 * (now - old):+.2f}"
            rows.append([name, f"{len(examples):,}", f"{old:.1%}", f"{now:.1%}", change])
    return markdown_table(["Set", "Inputs", "Accuracy before", "After", "Change, points"], rows)


def _runs(new: NewLanguage, length: int) -> Iterator[Example]:
    for repository, document in new.files:
        if repository.split == "validation":
            lines = document.valid_lines()
            for end in range(length, len(lines) + 1, length):
                yield Example("\n".join(lines[end - length : end]), document.label, repository.name)


def _accuracy(detector: Detector, examples: list[Example]) -> float:
    found = detector.detect_many(example.text for example in examples)
    labels = [example.label for example in examples]
    return score(labels, found).accuracy or 0.0
