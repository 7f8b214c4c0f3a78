"""Fine-tunes a run's line models on a new language, with replay of the old ones and EWC."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from plangrec_core import InputError

from ..dataset.sampling import Sampler
from ..dataset.splits import Dataset
from ..model.checkpoints import load_finished
from ..model.line_training import LINE_CHECKPOINT, fit_line_network, fold_checkpoint, fold_of
from ..model.vocabulary import load_vocabulary
from ..networks.architectures import LineNetwork
from .consolidation import Consolidation, fisher_information, grown_network

_NEW_FEATURES = 4000
_FISHER_DIVISOR = 5
_PACE = 0.4
# The new language is drawn this often. Its prior is set right by the meta-model's usual sampling.
_NEW_SHARE = 0.08


@dataclass(frozen=True)
class Tuning:
    """How to fine-tune."""

    lines: int
    """Old and new together, for each line model."""
    ewc: float
    """The penalty's strength; zero leaves replay alone."""
    seed: int


def tune_line_models(
    dataset: Dataset, new: Dataset, source: Path, run: Path, tuning: Tuning
) -> None:
    """Extend the line model and each fold model, so that the meta-model can be fitted as before."""
    folds = len(list(source.glob("fold-*.pt")))
    if not folds:
        raise InputError(f"{source} has no fold models; run `plangrec-train folds` first")
    everything = np.ones(len(dataset.line_sources), np.bool_)
    _tune(dataset, new, everything, source / LINE_CHECKPOINT, run, tuning)
    owners = fold_of(dataset, dataset.line_sources, folds)
    for fold in range(folds):
        _tune(dataset, new, owners != fold, fold_checkpoint(source, fold), run, tuning)
    for path in run.glob("fold-*.pt"):
        if not (source / path.name).exists():
            path.unlink()


def _tune(
    dataset: Dataset, new: Dataset, chosen: NDArray[np.bool_], path: Path, run: Path, tuning: Tuning
) -> None:
    saved = load_finished(path, "line" if path.name == LINE_CHECKPOINT else "folds")
    old = LineNetwork.from_state(saved["network"])
    if old.output.out_features != len(dataset.labels) - 1:
        raise InputError(f"{path} was trained on other labels than the dataset's")
    if not len(old.vocabulary):
        raise InputError(f"{path} was adopted from a bundle, which does not list its features")
    features = load_vocabulary(new)
    is_unknown = ~np.isin(features, old.vocabulary.cpu().numpy())
    network = grown_network(old, features[is_unknown][:_NEW_FEATURES])

    is_new = dataset.targets(dataset.line_sources) == len(dataset.labels) - 1
    replay, fresh = (
        Sampler(dataset.line_sources, chosen & part, dataset.stored_labels)
        for part in (~is_new, is_new)
    )
    # A fold may hold all of the new language's owners.
    share = _NEW_SHARE if (chosen & is_new).any() else 0

    def draw(count: int, random: np.random.Generator) -> NDArray[np.intp]:
        added = int(count * share)
        old_lines = replay.draw(count - added, random)
        return np.concatenate([old_lines, fresh.draw(added, random)]) if added else old_lines

    penalty = None
    if tuning.ewc:
        torch.manual_seed(tuning.seed)
        random = np.random.default_rng(tuning.seed)
        sample = dataset.lines(replay.draw(-(-tuning.lines // _FISHER_DIVISOR), random))
        penalty = Consolidation(network, fisher_information(old, sample), tuning.ewc)
    recipe = f"{saved['recipe']} + {dataset.fingerprint} {tuning}"
    fit_line_network(network, dataset, draw, tuning.lines, run / path.name, recipe, penalty, _PACE)
