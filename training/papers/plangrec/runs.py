"""A run under the paper's protocol, from its dataset to its figures."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plangrec_core import InputError
from plangrec_core.inference.meta_features import Floats

from ...dataset.splits import Records
from ...evaluation.scores import Guesses
from ...model.calibration import calibrate
from ...model.checkpoints import load_finished
from ...model.distributed import process_group
from ...model.export import export
from ...model.line_training import LINE_CHECKPOINT, fit_line_network, new_line_network
from ...model.meta_training import META_CHECKPOINT
from ...model.settings import LineSettings
from ...networks.architectures import LineNetwork, best_device
from ...tables import markdown_table
from ...workspace import Workspace, finished_file, require
from .balanced import OWNERS, SHUFFLED, BalancedDataset, Design
from .fitting import History
from .networks import CharacterNetwork, trainable_parameters
from .presets import CharacterSettings, Preset
from .training import CharacterStack, LineTrainer, MetaTrainer

REPORT_FILE = "paper.json"

_MAX_CALIBRATION_SNIPPETS = 60_000
_WORD_GROUPS = 32


@dataclass(frozen=True)
class TrainedLines:
    """A finished line model of either kind, with its dataset."""

    dataset: BalancedDataset
    network: CharacterNetwork | LineNetwork
    recipe: str

    @classmethod
    def load(cls, space: Workspace) -> "TrainedLines":
        """Return what `paper train` or `paper tokens` left in a run."""
        report = json.loads(require(space.run / REPORT_FILE, "paper train").read_text("utf-8"))
        dataset = BalancedDataset(space.dataset, Design(**report["design"]))
        saved = load_finished(space.run / LINE_CHECKPOINT, "paper train")
        if saved["recipe"] != report["recipe"] or dataset.fingerprint not in saved["recipe"]:
            raise InputError(f"{space.run} is out of date; run `plangrec-train paper train` again")
        if "preset" not in report:
            return cls(dataset, LineNetwork.from_state(saved["network"]), saved["recipe"])
        network = CharacterNetwork(
            CharacterSettings(**report["preset"]["line"]), len(dataset.labels)
        )
        network.load_state_dict(saved["network"])
        return cls(dataset, network.to(best_device()).eval(), saved["recipe"])

    def judge(self, lines: Sequence[str]) -> Floats:
        """Return each line's probabilities."""
        if isinstance(self.network, LineNetwork):
            return self.network.judge_lines(lines)[0]
        return self.network.judge_lines(lines)


def train_characters(
    space: Workspace, design: Design, preset: Preset, out: Path, seed: int
) -> str | None:
    """Train and export a character model. Return a table of its figures, in the leader only."""
    dataset = BalancedDataset(space.dataset, design)
    lines = LineTrainer(dataset, seed)
    with process_group() as is_leader:
        line, line_history = lines.train(preset.line, space.run / LINE_CHECKPOINT)
    if not is_leader:
        return None
    recipe = lines.recipe(preset.line)
    meta_trainer = MetaTrainer(dataset, line.judge_lines, recipe, seed)
    meta, meta_history = meta_trainer.train(preset.meta, space.run / META_CHECKPOINT)
    stack = CharacterStack(dataset, line, meta, preset.meta.bins)
    snippets = min(_MAX_CALIBRATION_SNIPPETS, -(-preset.meta.snippets // 4))
    calibrate(dataset, space.run, seed, stack, snippets)
    export(dataset, space.run, out, seed, stack)
    details = {
        "preset": asdict(preset),
        "line": {"parameters": trainable_parameters(line), **_summary(line_history)},
        "meta": {"parameters": trainable_parameters(meta), **_summary(meta_history)},
    }
    return _report(TrainedLines(dataset, line, recipe), space.run, details)


def train_tokens(
    space: Workspace, design: Design, settings: LineSettings, project_words: bool, seed: int
) -> str:
    """Train the shipped kind of line model on the paper's dataset; return a table."""
    dataset = BalancedDataset(space.dataset, design)
    words = _WithoutOwners(space.dataset, design) if project_words else dataset
    network = new_line_network(words, settings, seed)
    recipe = f"{dataset.fingerprint} {settings} {project_words} {seed}"
    path = space.run / LINE_CHECKPOINT
    fit_line_network(network, dataset, dataset.draw, settings.lines, path, recipe)
    details = {"settings": asdict(settings), "project_words": project_words}
    return _report(TrainedLines(dataset, network.eval(), recipe), space.run, details)


class _WithoutOwners(BalancedDataset):
    """Deals lines out to make-believe owners, so that one project's names enter the vocabulary."""

    def __init__(self, folder: Path, design: Design) -> None:
        super().__init__(folder, design)
        self.folder /= "project-words"

    def owners(self, records: Records) -> NDArray[np.uint64]:
        return np.arange(len(records), dtype=np.uint64) % np.uint64(_WORD_GROUPS)


def _held_out_sets(design: Design) -> dict[str, tuple[str, str]]:
    """Name the (protocol, split) pairs on which a line model is measured."""
    shuffled = {f"shuffled lines, {split}": (SHUFFLED, split) for split in ("validation", "test")}
    owners = {"unseen owners, validation": (OWNERS, "validation")}
    return shuffled | owners if design.protocol == SHUFFLED else owners


def _summary(history: History) -> dict[str, Any]:
    epochs = [epoch._asdict() for epoch in history.epochs]
    return {"cpu_seconds": round(history.cpu_seconds), "epochs": epochs}


def _report(trained: TrainedLines, run: Path, details: dict[str, Any]) -> str:
    dataset = trained.dataset
    scores = {
        name: _score(trained, *dataset.held_out(*chosen))
        for name, chosen in _held_out_sets(dataset.design).items()
    }
    report = {
        "recipe": trained.recipe,
        "design": asdict(dataset.design),
        "training_lines": len(dataset.line_sources),
        **details,
        "scores": scores,
    }
    with finished_file(run / REPORT_FILE) as partial:
        partial.write_text(json.dumps(report, indent=1), "utf-8")
    rows = [
        [name, f"{one['lines']:,}", f"{one['accuracy']:.2%}", f"{one['macro_f1']:.2%}"]
        for name, one in scores.items()
    ]
    return markdown_table(["One line", "Lines", "Accuracy", "Macro-F1"], rows)


def _score(trained: TrainedLines, lines: list[str], targets: NDArray[np.int64]) -> dict[str, float]:
    names = np.array(trained.dataset.labels)
    guesses = Guesses(names[targets].tolist(), names[trained.judge(lines).argmax(axis=1)].tolist())
    accuracy, macro_f1 = float(guesses.right.mean()), guesses.macro_f1(np.ones(len(lines)))
    return {"lines": len(lines), "accuracy": accuracy, "macro_f1": macro_f1}
