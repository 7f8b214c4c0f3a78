"""Takes a bundle's line model into a run, in place of training one and its fold models."""

from pathlib import Path

from plangrec_core import InputError
from plangrec_core.inference.bundle import LINE_MODEL_FILE, Bundle

from ..dataset.splits import Dataset
from ..networks.graphs import line_network_of
from .checkpoints import save_finished
from .line_training import LINE_CHECKPOINT, fold_checkpoint


def adopt_line_model(dataset: Dataset, run: Path, folder: Path) -> None:
    """Write the bundle's line model, and the same again as the only fold model.

    It is too sure of any repository that it learnt from. Pastes, which it never saw, and the
    calibration on validation owners make up for that only in part: real folds are better.
    """
    bundle = Bundle.load(folder)
    if not bundle.components.encoder.startswith("tokens") or bundle.labels != dataset.labels:
        raise InputError(f"{folder} is not a token model with the dataset's labels")
    network = line_network_of(folder / LINE_MODEL_FILE)
    for stale in run.glob("fold-*.pt"):
        stale.unlink()
    for path in (run / LINE_CHECKPOINT, fold_checkpoint(run, 0)):
        save_finished(path, f"adopted {bundle.files[LINE_MODEL_FILE]}", network)
