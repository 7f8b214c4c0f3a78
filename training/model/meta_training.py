"""Trains the meta-model on predictions for owners that the predicting model never saw.

On lines that it was trained on, a line model is far surer than it will be in use, and a
meta-model fitted to that learns nothing.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from plangrec_core import InputError
from plangrec_core.inference.meta_features import Floats, summarise_all
from plangrec_core.inference.model import index_lines

from ..dataset.snippets import draw_snippets
from ..dataset.splits import Dataset
from ..manifest import stable_hash
from ..networks.architectures import LineNetwork, MetaNetwork, best_device
from ..workspace import finished_file
from .checkpoints import Parts, load_finished, set_learning_rate, train_in_rounds
from .line_training import LINE_CHECKPOINT, fold_checkpoint, fold_of
from .settings import MetaSettings

META_CHECKPOINT = "meta.pt"

_SNIPPETS_PER_PASS = 10_000
_BATCH_SNIPPETS = 512
_RATE = 0.002
_MIN_DEVIATION = 0.1


def load_networks(run: Path) -> tuple[LineNetwork, MetaNetwork]:
    """Return a run's finished line model and meta-model."""
    line = load_finished(run / LINE_CHECKPOINT, "line")["network"]
    if "table" not in line:
        raise InputError(f"{run} holds a character model; `plangrec-train paper train` exports it")
    meta = load_finished(run / META_CHECKPOINT, "meta")["network"]
    return LineNetwork.from_state(line), MetaNetwork.from_state(meta)


def summarise_inputs(network: LineNetwork, inputs: Sequence[Sequence[str]], title: str) -> Floats:
    """Return the meta-model's input for each list of lines."""
    parts = []
    for start in tqdm(range(0, len(inputs), _SNIPPETS_PER_PASS), title, leave=False):
        lines, rows, counts = index_lines(inputs[start : start + _SNIPPETS_PER_PASS])
        parts.append(summarise_all(*network.judge_lines(lines), rows, counts))
    return np.concatenate(parts)


def train_meta_model(dataset: Dataset, run: Path, settings: MetaSettings, seed: int) -> None:
    """Make the out-of-fold examples, or reuse them, and fit the meta-model."""
    folds = max(1, len(list(run.glob("fold-*.pt"))))
    files = [_examples(dataset, run, fold, folds, settings.snippets, seed) for fold in range(folds)]
    device = best_device()
    summaries, targets = (
        torch.from_numpy(np.concatenate([np.load(file)[name] for file in files])).to(device)
        for name in ("summaries", "targets")
    )
    torch.manual_seed(seed)
    network = MetaNetwork(len(dataset.labels), settings.meta_hidden).to(device)
    network.mean.copy_(summaries.mean(0))
    network.scale.copy_(1 / summaries.std(0).clamp(min=_MIN_DEVIATION))
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1)

    def run_round(number: int, random: np.random.Generator) -> float:
        batches = torch.split(torch.from_numpy(random.permutation(len(targets))), _BATCH_SNIPPETS)
        total = torch.zeros((), device=device)
        for step, batch in enumerate(batches):
            remaining = 1 - (number + step / len(batches)) / settings.epochs
            loss = torch.nn.functional.cross_entropy(network(summaries[batch]), targets[batch])
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            set_learning_rate(optimiser, _RATE * remaining)
            optimiser.step()
            total += loss.detach()
        return float(total) / len(batches)

    recipe = f"{[file.name for file in files]} {settings} {seed}"
    parts: Parts = {"network": network, "optimiser": optimiser}
    train_in_rounds(run / META_CHECKPOINT, recipe, settings.epochs, parts, run_round)


def _examples(dataset: Dataset, run: Path, fold: int, folds: int, total: int, seed: int) -> Path:
    """Write one fold's summaries and targets, unless they are there."""
    saved = load_finished(fold_checkpoint(run, fold), "folds")
    digest = stable_hash(f"{saved['recipe']} {dataset.fingerprint} {total} {seed}")
    path = run / f"examples-{fold}-{digest:016x}.npz"
    if not path.exists():
        documents = dataset.documents("train")
        chosen = fold_of(dataset, documents.records, folds) == fold
        # The fold model cannot name a label whose every owner is in this fold.
        others = fold_of(dataset, dataset.line_sources, folds) != fold
        chosen &= np.isin(documents.records["label"], dataset.line_sources["label"][others])
        random = np.random.default_rng(digest)
        drawn = draw_snippets(dataset, documents, chosen, total // folds, random)
        snippets = list(tqdm(drawn, f"snippets of fold {fold}", total // folds, leave=False))
        network = LineNetwork.from_state(saved["network"])
        summaries = summarise_inputs(network, [snippet.lines for snippet in snippets], "judging")
        targets = np.array([dataset.labels.index(snippet.label) for snippet in snippets], np.int64)
        for stale in run.glob(f"examples-{fold}-*.npz"):
            stale.unlink()
        with finished_file(path) as partial:
            np.savez(partial, summaries=summaries, targets=targets)
    return path
