"""`plangrec-train add-language`."""

import re
from pathlib import Path

import click

from plangrec_core import Detector
from plangrec_core.languages import OTHER, TEXT, describe

from ..corpus.file_labels import ABSENT
from ..dataset.splits import Dataset
from ..manifest import SPLITS, read_manifest
from ..model.settings import MetaSettings
from ..options import (
    clones_option,
    manifest_option,
    out_option,
    remote_option,
    seed_option,
    settings_options,
    work_option,
)
from ..pastes.store import Pastes
from ..workspace import Workspace, require
from .comparison import compare
from .data import ExtendedDataset, NewLanguage, collect_files

_MIN_OWNERS = 2


@click.command("add-language")
@click.argument("language")
@work_option
@click.option("--from", "source", default="default", help="The run to extend; it is not changed.")
@click.option("--run", show_default="with-LANGUAGE", help="Names the extended models.")
@click.option(
    "--extension",
    "extensions",
    multiple=True,
    show_default="those in languages.toml",
    help="Marks the language's files.",
)
@manifest_option
@clones_option
@remote_option
@click.option(
    "--lines", type=click.IntRange(100), default=200_000, help="Lines that each line model sees."
)
@click.option(
    "--ewc", type=click.FloatRange(0), default=1000.0, help="How firmly old weights are held."
)
@settings_options(MetaSettings)
@seed_option
@out_option
def add_language(
    language: str,
    work: Path,
    source: str,
    run: str | None,
    extensions: tuple[str, ...],
    manifest: Path,
    clones: Path | None,
    remote: str,
    lines: int,
    ewc: float,
    seed: int,
    out: Path | None,
    **meta: int,
) -> None:
    """Teach a trained run one more language, and print what that changed."""
    from ..model.calibration import calibrate
    from ..model.export import export
    from ..model.meta_training import train_meta_models
    from .tuning import Tuning, tune_line_models

    old, space = Workspace(work, source), Workspace(work, run or f"with-{language}")
    base = Dataset(space.dataset)
    suffixes = [f".{name.lower().lstrip('*.')}" for name in extensions]
    suffixes = suffixes or list(describe(language).extensions)
    if not re.fullmatch(r"[a-z][a-z0-9-]*", language):
        raise click.UsageError("a language id has lower-case letters, digits and hyphens")
    if language in (*base.labels, TEXT, OTHER, ABSENT):
        raise click.UsageError(f"the dataset already has the label {language}")
    if not suffixes:
        raise click.UsageError(f"{language} is not in languages.toml; give its --extension")
    folder = out or space.bundle
    if space.run.resolve() == old.run.resolve() or folder.resolve() == old.bundle.resolve():
        raise click.UsageError("--run and --out must not replace the models of --from")
    before = Detector(model=require(old.bundle, "export"))

    repositories = read_manifest(manifest)
    files = collect_files(language, suffixes, repositories, clones or work / "clones", remote)
    owners = {split: {row.owner for row, _ in files if row.split == split} for split in SPLITS}
    counts = ", ".join(f"{len(names)} {split}" for split, names in owners.items())
    if len(owners["train"]) < _MIN_OWNERS:
        raise click.ClickException(f"{language} needs two or more training owners; it has {counts}")
    new = NewLanguage(base, language, files, space.run)
    click.echo(f"{len(new.texts):,} training lines; owners: {counts}", err=True)

    dataset = ExtendedDataset(base, new)
    tune_line_models(dataset, new, old.run, space.run, Tuning(lines, ewc, seed))
    pastes = Pastes(space.pastes)
    train_meta_models(dataset, pastes, space.run, MetaSettings(**meta), seed)
    calibrate(dataset, space.run, seed, pastes=pastes)
    export(dataset, space.run, folder, seed)
    click.echo(f"wrote {folder}", err=True)
    click.echo(compare(before, Detector(model=folder), base, new, seed))
