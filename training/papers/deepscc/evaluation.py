"""DeepSCC beside a bundle: the same inputs, and a choice among DeepSCC's languages alone."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from plangrec_core import Detector

from ...dataset import held_out_sets as sets
from ...dataset.held_out_sets import Example
from ...dataset.splits import Dataset
from ...evaluation.report.comparison import OURS, compare
from ...tables import markdown_table
from .peer import DeepSccPeer

_RUNS = {"1 line": 1, "5 lines": 5, "10 lines": 10}
_TIMED_LINES = 64


def evaluate(
    peer: DeepSccPeer,
    detector: Detector,
    dataset: Dataset,
    split: str,
    posts: Sequence[Path],
    size: int,
    seed: int,
) -> dict[str, Any]:
    """Return both detectors' figures on up to `size` inputs of each set, and their speeds."""
    languages = sorted(peer.languages.intersection(detector.languages))
    plan = _sets(dataset, split, languages, posts, size, seed)
    results = {}
    for name, examples in tqdm(plan.items(), "evaluation", unit="set"):
        if known := [example for example in examples if example.label in languages]:
            parts = compare(detector, [peer], known, languages, size, seed).detectors
            results[name] = {
                "inputs": parts[OURS].inputs,
                "owners": parts[OURS].owners,
                "languages_in_set": len({example.label for example in known}),
                **{
                    who: {
                        figure: part.figures[figure]._asdict()
                        for figure in ("accuracy", "family_accuracy", "macro_f1")
                    }
                    for who, part in parts.items()
                },
            }
    lines = [example.text for example in plan["1 line"]]
    lines = lines[:: max(len(lines) // _TIMED_LINES, 1)]
    return {
        "split": split,
        "languages": languages,
        "parameters": peer.parameters,
        "versions": {peer.name: peer.version, OURS: detector.bundle.files},
        "lines_per_cpu_second": {
            peer.name: _rate(peer.rank, lines),
            OURS: _rate(detector.detect_many, lines),
        },
        "sets": results,
    }


def as_table(metrics: dict[str, Any]) -> str:
    """Return the main figures as a Markdown table."""
    names = {"accuracy": "accuracy", "macro_f1": "macro-F1"}
    columns = [(who, figure) for figure in names for who in (DeepSccPeer.name, OURS)]
    rows = [
        [name, str(row["inputs"]), *(f"{row[who][key]['value']:.1%}" for who, key in columns)]
        for name, row in metrics["sets"].items()
    ]
    return markdown_table(["Set", "Inputs", *(f"{who} {names[key]}" for who, key in columns)], rows)


def _sets(
    dataset: Dataset, split: str, languages: list[str], posts: Sequence[Path], size: int, seed: int
) -> dict[str, list[Example]]:
    documents, random = dataset.documents(split), np.random.default_rng(seed)
    present = [label for label in languages if len(documents.select(label, "file"))]
    plan = {
        name: [
            example
            for label in present
            for example in sets.line_runs(
                dataset, documents, label, length, -(-size // len(present)), random
            )
        ]
        for name, length in _RUNS.items()
    }
    plan["tagged fences"] = sets.fence_set(dataset, split, seed)
    half: sets.Half = "reporting" if split == "test" else "tuning"
    return plan | {f"{path.stem}, {half} half": sets.posted_set(path, half) for path in posts}


def _rate(detect: Callable[[list[str]], object], lines: list[str]) -> int:
    started = time.process_time()
    detect(lines)
    return round(len(lines) / max(time.process_time() - started, 1e-6))
