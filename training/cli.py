"""`plangrec-train`: each step of the pipeline, or all of them in order."""

import json
import os
from collections.abc import Callable
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any, TypeVar

import click

from plangrec_core import Detector, PLangRecError

from .benchmark import dataset_lines, measure_speed, standard_library_lines
from .corpus import acceptance_table, build_corpus
from .dataset import Dataset, build_dataset
from .evaluation import as_table
from .evaluation import evaluate as evaluate_bundle
from .manifest import DEFAULT_MANIFEST, read_manifest
from .scan_evaluation import evaluate_scan
from .settings import LineSettings, MetaSettings
from .workspace import Workspace, finished_file

_Function = TypeVar("_Function", bound=Callable[..., Any])
_FOLDER = click.Path(file_okay=False, path_type=Path)
_EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

_work = click.option("--work", type=_FOLDER, required=True, help="Where everything made is kept.")
_run = click.option("--run", default="default", help="Names a set of models within --work.")
_seed = click.option("--seed", type=click.IntRange(0), default=0, help="Seeds every random choice.")
_manifest = click.option(
    "--manifest",
    type=_EXISTING_FILE,
    default=DEFAULT_MANIFEST,
    show_default="the shipped model's",
    help="Repositories to learn from.",
)


def _options(settings: type) -> Callable[[_Function], _Function]:
    """Add an option for each field of a settings class."""

    def decorate(function: _Function) -> _Function:
        for field in reversed(fields(settings)):
            name, kind = f"--{field.name.replace('_', '-')}", click.IntRange(1)
            option = click.option(
                name, type=kind, default=field.default, help=field.metadata["help"]
            )
            function = option(function)
        return function

    return decorate


class _Steps(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (PLangRecError, OSError) as error:
            raise click.ClickException(str(error)) from error
        except ModuleNotFoundError as error:
            message = f"this step needs {error.name}: install plangrec with its [train] extra"
            raise click.ClickException(message) from error


@click.group(cls=_Steps, context_settings={"show_default": True})
def main() -> None:
    """Build the data and the models. An interrupted step goes on where it stopped."""


@main.command()
@_work
@_manifest
@click.option("--clones", type=_FOLDER, show_default="WORK/clones", help="Holds owner+name clones.")
@click.option("--remote", default="https://github.com", help="Where missing clones come from.")
@click.option("--jobs", type=click.IntRange(1), default=os.cpu_count() or 1, help="Processes.")
def corpus(work: Path, manifest: Path, clones: Path | None, remote: str, jobs: int) -> None:
    """Extract labelled files, fences and text from git clones."""
    repositories = read_manifest(manifest)
    failures = build_corpus(
        repositories, clones or work / "clones", Workspace(work).corpus, remote, jobs
    )
    for failure in failures:
        click.echo(failure, err=True)
    if failures:
        raise click.ClickException("run again, or take these repositories out of the manifest")
    click.echo(acceptance_table(Workspace(work).corpus, repositories), err=True)


@main.command()
@_work
@_manifest
def dataset(work: Path, manifest: Path) -> None:
    """Split the corpus by owner, drop duplicates and write memory-mapped tables."""
    space = Workspace(work)
    build_dataset(read_manifest(manifest), space.corpus, space.dataset)


@main.command()
@_work
@_run
@_seed
@_options(LineSettings)
def line(work: Path, run: str, seed: int, **settings: int) -> None:
    """Train the line model."""
    from .line_training import train_line_model

    train_line_model(*_open(work, run), LineSettings(**settings), seed)


@main.command()
@_work
@_run
@_seed
@_options(LineSettings)
def folds(work: Path, run: str, seed: int, **settings: int) -> None:
    """Train line models that each leave out one fold of owners."""
    from .line_training import train_fold_models

    train_fold_models(*_open(work, run), LineSettings(**settings), seed)


@main.command()
@_work
@_run
@_seed
@_options(MetaSettings)
def meta(work: Path, run: str, seed: int, **settings: int) -> None:
    """Train the meta-model on out-of-fold line predictions."""
    from .meta_training import train_meta_model

    train_meta_model(*_open(work, run), MetaSettings(**settings), seed)


@main.command()
@_work
@_run
@_seed
def calibrate(work: Path, run: str, seed: int) -> None:
    """Fit temperatures and the writing threshold on the validation owners."""
    from .calibration import calibrate as fit

    click.echo(json.dumps([asdict(part) for part in fit(*_open(work, run), seed)]), err=True)


@main.command()
@_work
@_run
@_seed
@click.option("--out", type=_FOLDER, show_default="WORK/runs/RUN/bundle", help="Bundle folder.")
def export(work: Path, run: str, seed: int, out: Path | None) -> None:
    """Write the ONNX bundle and check it against PyTorch."""
    from .export import export as write_bundle

    folder = out or Workspace(work, run).bundle
    difference = write_bundle(*_open(work, run), folder, seed)
    click.echo(f"wrote {folder}; it differs from PyTorch by {difference:.4f} at most", err=True)


@main.command()
@_work
@_run
@_seed
@click.option("--model", type=_FOLDER, show_default="the run's bundle", help="Bundle to measure.")
@click.option(
    "--split",
    type=click.Choice(["validation", "test"]),
    default="validation",
    help="Make choices on validation owners; keep test owners for reporting.",
)
@click.option("--posts", type=_EXISTING_FILE, multiple=True, help="JSON Lines of tagged snippets.")
def evaluate(
    work: Path, run: str, seed: int, model: Path | None, split: str, posts: tuple[Path, ...]
) -> None:
    """Print a bundle's figures, and write the details to WORK/runs/RUN/SPLIT.json."""
    data, folder = _open(work, run)
    detector = Detector(model=model or Workspace(work, run).bundle)
    results = evaluate_bundle(detector, data, split, posts, seed)
    with finished_file(folder / f"{split}.json") as partial:
        details = {name: asdict(scores) for name, scores in results.items()}
        partial.write_text(json.dumps(details, indent=1), "utf-8")
    click.echo(as_table(results))


_PIPELINE = (corpus, dataset, line, folds, meta, calibrate, export, evaluate)
_PIPELINE_OPTIONS = {
    option.name: option for step in _PIPELINE for option in step.params if option.name != "model"
}


@main.command("all", params=list(_PIPELINE_OPTIONS.values()))
@click.pass_context
def run_all(context: click.Context, /, **options: Any) -> None:
    """Run every step above, in order."""
    options["model"] = options["out"]
    for step in _PIPELINE:
        context.invoke(
            step, **{str(option.name): options[str(option.name)] for option in step.params}
        )


@main.command()
@click.option("--model", type=_FOLDER, show_default="the shipped one", help="Bundle to measure.")
@click.option("--work", type=_FOLDER, help="Take lines of 21 languages from this dataset.")
def benchmark(model: Path | None, work: Path | None) -> None:
    """Measure speed and memory on one core, by default on Python's standard library."""
    lines = dataset_lines(Dataset(Workspace(work).dataset)) if work else standard_library_lines()
    for report in measure_speed(lines, model):
        click.echo(report)


main.add_command(evaluate_scan)


def _open(work: Path, run: str) -> tuple[Dataset, Path]:
    space = Workspace(work, run)
    return Dataset(space.dataset), space.run
