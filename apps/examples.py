"""The examples that the page and the desktop app offer."""

import tomllib
from collections.abc import Iterable
from pathlib import Path


def load_examples(labels: Iterable[str]) -> dict[str, str]:
    """Return the code of each label that has an example."""
    examples = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {label: examples[label] for label in labels if label in examples}
