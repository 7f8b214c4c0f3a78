"""`plangrec fences`."""

import codecs
import io
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from plangrec_core import Detector, InputError
from plangrec_core.fences.tagging import MAX_MARKDOWN_BYTES, Suggestion, splice_tags, suggest_tags
from plangrec_core.files.content import has_ignore_comment, is_markdown
from plangrec_core.files.disk import disk_entries
from plangrec_core.files.rewriting import rewrite
from plangrec_core.frontends.commands import (
    EXIT_ERROR,
    EXIT_FINDINGS,
    device_option,
    model_option,
    report,
)
from plangrec_core.inference.devices import Device
from plangrec_core.scan import Rules
from plangrec_core.text.display import percent, printable
from plangrec_core.text.reading import decode

from .diffs import unified_diff


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False))
@click.option("--fix", is_flag=True, help="Write the tags that are certain enough.")
@click.option("--diff", is_flag=True, help="Show what --fix would write.")
@device_option
@model_option
def fences(
    paths: tuple[Path, ...], fix: bool, diff: bool, device: Device, model: Path | None
) -> None:
    """Name the language of untagged fenced blocks in Markdown files and folders.

    Exits with 0 when clean, 1 when findings remain, 2 on an error.
    """
    if fix and diff:
        raise click.UsageError("Use --fix or --diff, not both.")
    detector = Detector(device, model)
    files = found = writable = errors = skipped = 0
    for path, rules in dict(_markdown_files(paths)).items():
        try:
            suggestions = None if rules.skip else _check(path, detector, fix, diff)
        except (OSError, InputError) as error:
            report(f"{path}: {getattr(error, 'strerror', None) or error}")
            errors += 1
            continue
        if suggestions is None:
            skipped += 1
            continue
        files += 1
        found += len(suggestions)
        writable += sum(suggestion.writable for suggestion in suggestions)
    outcome = f"{writable} written" if fix else f"--fix would write {writable}"
    checked = f"{files} ({skipped} skipped)" if skipped else files
    report(f"files checked: {checked}; blocks to tag: {found}" + (f"; {outcome}" if found else ""))
    remaining = found - writable if fix else found
    sys.exit(EXIT_ERROR if errors else EXIT_FINDINGS if remaining else 0)


def _markdown_files(paths: Sequence[Path]) -> Iterator[tuple[Path, Rules]]:
    for path in paths:
        is_folder = path.is_dir()
        # A named file is read even if it is a link or a pipe, and reported if it is missing.
        if not is_folder and (path.is_symlink() or not path.is_file()):
            yield path, Rules()
            continue
        for entry in disk_entries([path]):
            # A folder that cannot be listed comes as an entry, so that reading it reports why.
            if not is_folder or is_markdown(entry) or entry.path.endswith("/"):
                yield Path(entry.path), entry.rules


def _check(path: Path, detector: Detector, fix: bool, diff: bool) -> list[Suggestion] | None:
    """Return a file's suggestions, or None if it asks to be left alone."""
    with path.open("rb") as stream:
        original = stream.read(MAX_MARKDOWN_BYTES + 1)
    if len(original) > MAX_MARKDOWN_BYTES:
        raise InputError(f"larger than the limit of {MAX_MARKDOWN_BYTES // 10**6} MB")
    markdown = decode(original)
    if has_ignore_comment(markdown):
        return None
    suggestions = suggest_tags(markdown, detector)
    certain = [suggestion for suggestion in suggestions if suggestion.writable]
    if fix and certain:
        rewrite(path, original, splice_tags(original, certain))
    if diff:
        _print_diff(path, original, splice_tags(original, certain))
    for suggestion in suggestions:
        written = fix and suggestion.writable
        note = "" if suggestion.writable else "; check it and tag it by hand"
        if not (diff and suggestion.writable):
            click.echo(
                f"{printable(str(path))}:{suggestion.fence.line}: "
                f"{'tagged as' if written else 'untagged block looks like'} {suggestion.tag} "
                f"({percent(suggestion.confidence)}){note}",
                err=diff,
            )
    return suggestions


def _print_diff(path: Path, original: bytes, edited: bytes) -> None:
    name = printable(path.as_posix())
    # Without a tab after it, `patch` ends a name at its first blank.
    name += "\t" if " " in name else ""
    for line in unified_diff(_patch_lines(original), _patch_lines(edited), name):
        if sys.stdout.isatty():
            click.echo(printable(line.rstrip("\r\n").expandtabs(4)))
        else:
            ending = "" if line.endswith("\n") else "\n\\ No newline at end of file\n"
            click.echo((line + ending).encode(errors="surrogateescape"), nl=False)


def _patch_lines(data: bytes) -> list[str]:
    """Split as patching tools do, after LF alone, and keep every byte unless they are UTF-16."""
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = decode(data) if wide else data.decode(errors="surrogateescape")
    return io.StringIO(text, newline="\n").readlines()
