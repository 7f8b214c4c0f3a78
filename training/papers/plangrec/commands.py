"""`plangrec-train paper`."""

import json
from collections.abc import Callable
from dataclasses import fields, replace
from functools import wraps
from pathlib import Path
from typing import Any

import click

from plangrec_core.inference.bundle import SHIPPED_MODEL
from plangrec_core.inference.devices import Device

from ...dataset.sampling import PAPER_LANGUAGES
from ...model.settings import LineSettings
from ...options import (
    FOLDER,
    out_option,
    own_run_option,
    refuse_torchrun,
    seed_option,
    settings_options,
    work_option,
)
from ...workspace import Workspace
from .balanced import OWNERS, SHUFFLED, BalancedDataset, Design
from .presets import BRNN_GRID, META_GRID, META_PREFIX, MLP_GRID, PRESETS, Grid, Preset
from .resources import measure_resources

_SEARCH_EPOCHS = 10

_preset = click.option(
    "--preset", type=click.Choice(list(PRESETS)), required=True, help="The models' settings."
)
_set = click.option(
    "--set", "changes", multiple=True, metavar="NAME=VALUE", help="Change one of those settings."
)


def _design(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options that choose and split the lines, and pass them on as `design`."""

    @click.option(
        "--protocol",
        type=click.Choice([OWNERS, SHUFFLED]),
        default=OWNERS,
        help="Validate on unseen owners or, as the paper does, on lines of the training files.",
    )
    @click.option("--distinct/--repeats", default=True, help="The paper keeps repeated lines.")
    @click.option(
        "--downsample/--all-lines",
        default=True,
        help="Discard lines down to the scarcest language's, or draw evenly from all.",
    )
    @click.option(
        "--held-out",
        type=click.IntRange(1),
        default=2000,
        help="Shuffled validation lines, and test lines, for each language.",
    )
    @wraps(command)
    def with_design(**options: Any) -> None:
        design = Design(**{field.name: options.pop(field.name) for field in fields(Design)})
        command(design=design, **options)

    return with_design


@click.group()
@click.pass_context
def paper(context: click.Context) -> None:
    """The PLangRec paper's own dataset, models and analyses."""
    if context.invoked_subcommand not in ("train", "search"):
        refuse_torchrun()


@paper.command()
@work_option
@own_run_option
@seed_option
@_preset
@_set
@out_option
@_design
def train(
    work: Path,
    run: str,
    seed: int,
    preset: str,
    changes: tuple[str, ...],
    out: Path | None,
    design: Design,
) -> None:
    """Train a character model and its meta-model, export them, and print one-line figures."""
    chosen = _changed(PRESETS[preset], changes)
    from .runs import train_characters

    space = Workspace(work, run)
    if table := train_characters(space, design, chosen, out or space.bundle, seed):
        click.echo(f"wrote {out or space.bundle}", err=True)
        click.echo(table)


@paper.command()
@work_option
@own_run_option
@seed_option
@settings_options(LineSettings, "fold_lines", "folds")
@click.option(
    "--project-words", is_flag=True, help="Also learn the features that only one owner uses."
)
@_design
def tokens(
    work: Path, run: str, seed: int, project_words: bool, design: Design, **settings: int
) -> None:
    """Train the shipped kind of line model on the paper's dataset, and print its figures."""
    from .runs import train_tokens

    space = Workspace(work, run)
    click.echo(train_tokens(space, design, LineSettings(**settings), project_words, seed))


@paper.command()
@work_option
@own_run_option
@seed_option
@_preset
@_set
@click.option(
    "--vary",
    multiple=True,
    metavar="NAME[=A,B]",
    help="Try these values, or else the paper's. By default, all of its table.",
)
@click.option("--meta", is_flag=True, help="Search meta-models over the run's trained line model.")
@_design
def search(
    work: Path,
    run: str,
    seed: int,
    preset: str,
    changes: tuple[str, ...],
    vary: tuple[str, ...],
    meta: bool,
    design: Design,
) -> None:
    """Try every combination of settings, printing a line of JSON for each."""
    # The paper's trials run for ten epochs at one rate.
    plain: dict[str, Any] = {"epochs": _SEARCH_EPOCHS, "patience": _SEARCH_EPOCHS, "decay": 1.0}
    base = PRESETS[preset]
    base = _changed(Preset(replace(base.line, **plain), replace(base.meta, **plain)), changes)
    grid = _grid(base, vary, meta)
    from ...model.distributed import process_group
    from .runs import TrainedLines
    from .search import Trainer
    from .search import search as trials
    from .training import LineTrainer, MetaTrainer

    space = Workspace(work, run)
    trainer: Trainer
    if meta:
        trained = TrainedLines.load(space)
        trainer = MetaTrainer(trained.dataset, trained.judge, trained.recipe, seed)
    else:
        trainer = LineTrainer(BalancedDataset(space.dataset, design), seed)
    with process_group() as is_leader:
        best: dict[str, Any] = {}
        for result in trials(trainer, base, grid, space.run / "search"):
            best = result if result["accuracy"] > best.get("accuracy", -1) else best
            if is_leader:
                click.echo(json.dumps(result))
    if is_leader:
        click.echo(f"best: {json.dumps(best)}", err=True)


@paper.command()
@_preset
@_set
def parameters(preset: str, changes: tuple[str, ...]) -> None:
    """Count a preset's trainable parameters, for 21 languages."""
    chosen = _changed(PRESETS[preset], changes)
    from .networks import CharacterNetwork, HistogramNetwork, trainable_parameters

    line = trainable_parameters(CharacterNetwork(chosen.line, len(PAPER_LANGUAGES)))
    meta = trainable_parameters(HistogramNetwork(chosen.meta, len(PAPER_LANGUAGES)))
    click.echo(f"line model: {line:,}\nmeta-model: {meta:,}")


@paper.command()
@work_option
@own_run_option
@seed_option
@click.option("--points", type=click.IntRange(10), default=1000, help="Lines in the t-SNE plot.")
def analyse(work: Path, run: str, seed: int, points: int) -> None:
    """Write a run's misclassified lines, confusion matrix and t-SNE plot."""
    from .analyses import analyse as write_analyses
    from .runs import TrainedLines

    space = Workspace(work, run)
    for path in write_analyses(TrainedLines.load(space), space.run / "analyses", points, seed):
        click.echo(path)


@paper.command()
@click.option(
    "--model", type=FOLDER, default=SHIPPED_MODEL, show_default="the shipped one", help="A bundle."
)
@click.option("--device", type=click.Choice(["cpu", "cuda"]), default="cpu", help="Where it runs.")
@click.option("--repeats", type=click.IntRange(1), default=30, help="Processes for each figure.")
def resources(model: Path, device: Device, repeats: int) -> None:
    """Measure a bundle's start-up time, steady-state time and memory."""
    click.echo(measure_resources(model, device, repeats))


def _changed(preset: Preset, changes: tuple[str, ...]) -> Preset:
    return preset.changed(dict(change.partition("=")[::2] for change in changes))


def _grid(preset: Preset, vary: tuple[str, ...], meta: bool) -> Grid:
    table = META_GRID if meta else BRNN_GRID if preset.line.blocks else MLP_GRID
    grid = {}
    for item in vary:
        name, _, values = item.partition("=")
        name = META_PREFIX + name.removeprefix(META_PREFIX) if meta else name
        if name.startswith(META_PREFIX) != meta:
            raise click.UsageError(f"varying {name} needs --meta")
        if not values and name not in table:
            raise click.UsageError(f"the paper has no range for {name}; give its values")
        grid[name] = tuple(values.split(",")) if values else table[name]
        # A mistake should not wait for its trial.
        for value in grid[name]:
            preset.changed({name: value})
    return grid or table
