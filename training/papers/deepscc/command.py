"""`plangrec-train deepscc`."""

import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import click

from plangrec_core import Detector
from plangrec_core.frontends.extras import require_extra

from ...dataset.splits import Dataset
from ...options import FOLDER, posts_option, seed_option, split_option, work_option
from ...workspace import Workspace, finished_file
from . import LIBRARIES
from .settings import PRESETS

_INPUTS = {"paper": 10_000, "cpu": 360, "toy": 19}


@click.command()
@work_option
@click.option("--out", type=FOLDER, show_default="WORK/deepscc/SIZE", help="Gets the results.")
@click.option(
    "--size",
    type=click.Choice(list(PRESETS)),
    default="cpu",
    help="paper needs a GPU, cpu about an hour of one core, and toy only proves the path.",
)
@click.option("--base", default="FacebookAI/roberta-base", help="A RoBERTa: hub name or folder.")
@click.option("--masked-snippets", type=click.IntRange(0), help="For masked-language training.")
@click.option("--snippets", type=click.IntRange(1), help="For fine-tuning.")
@click.option("--tokens", type=click.IntRange(3, 512), help="How much of a snippet is read.")
@click.option("--frozen-layers", type=click.IntRange(0), help="Lowest layers left as they are.")
@click.option("--batch", type=click.IntRange(1), help="Snippets in a step.")
@click.option("--rate", type=click.FloatRange(0, min_open=True), help="Highest learning rate.")
@click.option("--model", type=FOLDER, show_default="the shipped one", help="Bundle to compare.")
@split_option
@posts_option
@click.option("--inputs", type=click.IntRange(1), help="Inputs of each set on which to compare.")
@seed_option
def deepscc(
    work: Path,
    out: Path | None,
    size: str,
    base: str,
    model: Path | None,
    split: str,
    posts: tuple[Path, ...],
    inputs: int | None,
    seed: int,
    **changes: Any,
) -> None:
    """Train DeepSCC into OUT/model, and compare it with a bundle in OUT/metrics.json.

    Options without a default take their values from --size. Finished training is not repeated.
    """
    require_extra("deepscc", *LIBRARIES)
    from .evaluation import as_table, evaluate
    from .peer import DeepSccPeer
    from .training import train

    settings = replace(PRESETS[size], **{k: v for k, v in changes.items() if v is not None})
    dataset, detector = Dataset(Workspace(work).dataset), Detector(model=model)
    out = out or work / "deepscc" / size
    peer = DeepSccPeer(train(dataset, out, base, settings, seed))
    metrics = evaluate(peer, detector, dataset, split, posts, inputs or _INPUTS[size], seed)
    with finished_file(out / "metrics.json") as partial:
        recipe = {"base": base, "settings": asdict(settings), "seed": seed}
        partial.write_text(json.dumps(recipe | metrics, indent=1), "utf-8")
    click.echo(as_table(metrics))
