"""Grid search that goes on where it stopped, even within a trial."""

import json
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any, Protocol

from torch import nn

from ...manifest import stable_hash
from ...model.distributed import from_leader, rank
from ...workspace import finished_file
from .fitting import History
from .networks import trainable_parameters
from .presets import META_PREFIX, Grid, Preset


class Trainer(Protocol):
    """Of line models or of meta-models."""

    def recipe(self, settings: Any) -> str: ...

    def train(self, settings: Any, path: Path) -> tuple[nn.Module, History]: ...


def search(trainer: Trainer, preset: Preset, grid: Grid, folder: Path) -> Iterator[dict[str, Any]]:
    """Yield each combination with its validation accuracy. Results are kept; weights are not."""
    of_meta = any(name.startswith(META_PREFIX) for name in grid)
    for values in product(*grid.values()):
        trial = preset.changed(dict(zip(grid, values, strict=True)))
        settings = trial.meta if of_meta else trial.line
        path = folder / f"{stable_hash(trainer.recipe(settings)):016x}.json"
        result = from_leader(json.loads(path.read_text("utf-8")) if path.exists() else None)
        if result is None:
            network, history = trainer.train(settings, path.with_suffix(".pt"))
            result = {
                "accuracy": max(epoch.accuracy for epoch in history.epochs),
                "parameters": trainable_parameters(network),
                "recipe": trainer.recipe(settings),
            }
            if rank() == 0:
                with finished_file(path) as partial:
                    partial.write_text(json.dumps(result), "utf-8")
                path.with_suffix(".pt").unlink()
        tried = {name: getattr(settings, name.removeprefix(META_PREFIX)) for name in grid}
        yield {**tried, "accuracy": result["accuracy"], "parameters": result["parameters"]}
