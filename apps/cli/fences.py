"""`plangrec fences`."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from plangrec_core import Detector, InputError
from plangrec_core.fences.checking import CheckedPage, check_page
from plangrec_core.fences.checkouts import Surroundings
from plangrec_core.fences.diffs import patch_lines
from plangrec_core.fences.pages import Page, is_page, size_limit
from plangrec_core.files.disk import disk_entries
from plangrec_core.files.entries import Rules
from plangrec_core.files.rewriting import check_writable, rewrite
from plangrec_core.files.settings import FENCE_FORMATS, FenceSettings
from plangrec_core.frontends.commands import (
    EXIT_ERROR,
    EXIT_FINDINGS,
    device_option,
    model_option,
    report,
)
from plangrec_core.inference.devices import Device
from plangrec_core.languages import table_of
from plangrec_core.text.display import printable

from .fence_formats import Outcome, render

_STDIN = Path("-")
_PATH = click.Path(path_type=Path, readable=False, allow_dash=True)


@click.command()
@click.argument("paths", nargs=-1, required=True, type=_PATH)
@click.option("--fix", is_flag=True, help="Write the tags.")
@click.option("--diff", is_flag=True, help="Show what --fix would write, as a patch.")
@click.option("--fallback", metavar="TAG", help="The tag for blocks that stay uncertain.")
@click.option(
    "--check-tags/--no-check-tags",
    default=None,
    help="Also find tags that are misspelt or that the code contradicts.",
)
@click.option("--min-confidence", type=float, help="How sure to be of a tag, from 0 to 1.")
@click.option("--format", "form", type=click.Choice(FENCE_FORMATS), help="[default: text]")
@click.option("--stdin-name", type=_PATH, default="-", help="The path that - stands for.")
@device_option
@model_option
def fences(
    paths: tuple[Path, ...],
    fix: bool,
    diff: bool,
    form: str | None,
    stdin_name: Path,
    device: Device,
    model: Path | None,
    **options: Any,
) -> None:
    """Name the language of untagged code blocks in documentation pages and folders.

    Give - to read standard input; --fix then prints the tagged page.
    Exits with 0 when clean or fixed, 1 when there are findings, 2 on an error.
    """
    piped = _STDIN in paths
    if diff and (fix or form):
        raise click.UsageError(f"Use {'--fix' if fix else '--format'} or --diff, not both.")
    if piped and len(paths) > 1:
        raise click.UsageError("Give - by itself.")
    given = {name: value for name, value in options.items() if value is not None}
    FenceSettings(**given)  # A wrong option is one error, and not one for each page.
    detector = Detector(device, model)
    surroundings = Surroundings(() if piped else paths, table_of(detector.languages))
    form = "text" if diff else form or surroundings.settings(_STDIN).format

    outcome = Outcome()
    for path, rules in {stdin_name: Rules()}.items() if piped else dict(_pages(paths)).items():
        if rules.skip:
            outcome.files_skipped += 1
            continue
        settings = replace(surroundings.settings(path), **given)
        try:
            page = _read(path, piped)
            checked = check_page(page, detector, settings, surroundings.habits(path))
            if fix and checked.findings and not piped:
                check_writable(path)
        except (OSError, InputError) as error:
            _note_error(outcome, path, error)
            continue
        outcome.add(checked)
        for line, message in checked.problems:
            report(f"{path}:{line}: {message}")
        if piped and fix:
            click.echo(checked.fixed().encode(), nl=False)

    # Files change only once their findings are out, so a closed pipe cannot hide a change.
    if diff:
        _print_patch(outcome.pages)
    else:
        for piece in render(outcome, form, fix):
            click.echo(piece, err=piped and fix)
    written = None if not fix else len(outcome.findings) if piped else _write(outcome)
    report(outcome.summary(written))
    sys.exit(EXIT_ERROR if outcome.errors else EXIT_FINDINGS if outcome.findings and not fix else 0)


def _pages(paths: Sequence[Path]) -> Iterator[tuple[Path, Rules]]:
    for path in paths:
        is_folder = path.is_dir()
        # A named file is read even if it is a link or a pipe, and reported if it is missing.
        if not is_folder and (path.is_symlink() or not path.is_file()):
            yield path, Rules()
            continue
        for entry in disk_entries([path]):
            # A folder that cannot be listed comes as an entry, so that reading it reports why.
            if not is_folder or is_page(entry) or entry.path.endswith("/"):
                yield Path(entry.path), entry.rules


def _read(path: Path, piped: bool) -> Page:
    name = path.as_posix()
    with click.open_file("-", "rb") if piped else path.open("rb") as stream:
        return Page.from_bytes(stream.read(size_limit(name) + 1), name)


def _write(outcome: Outcome) -> int:
    written = 0
    for checked in outcome.pages:
        path = Path(checked.page.name)
        try:
            # It may have been written already, under the name of a link.
            if checked.findings and path.read_bytes() != (edited := checked.fixed().encode()):
                rewrite(path, checked.page.encode(), edited)
            written += len(checked.findings)
        except OSError as error:
            _note_error(outcome, path, error)
    return written


def _note_error(outcome: Outcome, path: Path, error: Exception) -> None:
    outcome.errors.append(f"{path}: {getattr(error, 'strerror', None) or error}")
    report(outcome.errors[-1])


def _print_patch(pages: Sequence[CheckedPage]) -> None:
    for checked in pages:
        for line in patch_lines(checked.page, checked.fixed()):
            if sys.stdout.isatty():
                click.echo("\n".join(printable(part.expandtabs(4)) for part in line.splitlines()))
            else:
                click.echo(line.encode(errors="surrogateescape"), nl=False)
