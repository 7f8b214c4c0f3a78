"""What a training run can vary."""

from dataclasses import dataclass, field
from typing import Any


def _setting(default: int, description: str) -> Any:
    return field(default=default, metadata={"help": description})


@dataclass(frozen=True)
class LineSettings:
    """Of the line model and of the fold models that stand in for it."""

    lines: int = _setting(12_000_000, "Lines that the line model sees.")
    fold_lines: int = _setting(3_000_000, "Lines that each fold model sees.")
    folds: int = _setting(3, "Groups of owners for out-of-fold predictions (two or more).")
    features: int = _setting(1_550_000, "Hashed features that get an embedding.")
    width: int = _setting(40, "Width of a token's vector.")
    hidden: int = _setting(16, "LSTM units in each direction.")
    stride: int = _setting(2, "Tokens in each of the LSTM's steps: 1, or 2, which is quicker.")
    head: int = _setting(256, "Units in the layer that reads the LSTM's states.")


@dataclass(frozen=True)
class MetaSettings:
    """Of the meta-model and the segment model."""

    snippets: int = _setting(800_000, "Snippets of the corpus that the meta-model learns from.")
    epochs: int = _setting(2, "Passes over those snippets and the pastes.")
    segment_epochs: int = _setting(4, "Passes over the segment model's examples.")
    meta_hidden: int = _setting(32, "The meta-model's LSTM units in each direction.")
    segment_hidden: int = _setting(64, "The segment model's LSTM units in each direction.")
