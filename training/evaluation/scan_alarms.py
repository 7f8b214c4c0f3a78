"""How often the scan cries wolf, and how many renamed files it catches, on held-out owners."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import click
from tqdm import tqdm

from plangrec_core import Detector
from plangrec_core.languages import Table, family_of, table_of
from plangrec_core.scan import Entry, Finding, Selector, scan
from plangrec_core.scan.exemptions import is_related
from plangrec_core.scan.prepared import PreparedFile, prepare

from ..corpus.clones import blob_reader, ensure_clone, list_files
from ..corpus.file_labels import label_by_content, label_by_path
from ..manifest import DEFAULT_MANIFEST, SPLITS, Repository, read_manifest, stable_hash

_MIN_CODE_LINES = 10


@dataclass
class Tally:
    """The counts over all repositories."""

    files_scanned: int = 0
    alarms: list[Finding] = field(default_factory=list)
    renamed: Counter[str] = field(default_factory=Counter)
    caught: Counter[str] = field(default_factory=Counter)
    named_right: int = 0


def repository_entries(files: dict[str, str], read: Callable[[str], bytes]) -> list[Entry]:
    """Return a commit's files, under its own settings and attributes, in a fixed random order."""

    def start(path: str, limit: int) -> bytes:
        return read(files[path])[:limit]

    selector = Selector(lambda path: read(files[path]) if path in files else b"")
    entries = [Entry(path, partial(start, path), selector.rules(path)) for path in files]
    return sorted(entries, key=lambda entry: stable_hash(entry.path))


def renamed_entries(
    entries: list[Entry], table: Table, per_language: int
) -> Iterator[tuple[str, Entry]]:
    """Yield files of known language, each under the usual extension of an unrelated one."""
    usual = [row.extensions[0] for row in table.rows.values() if row.extensions and not row.prose]
    sharing = [(ending, tuple(row.id for row in table.by_path("a" + ending))) for ending in usual]
    taken: Counter[str | None] = Counter()
    for entry in entries:
        provisional = label_by_path(entry.path)
        if provisional is None or taken[provisional] >= per_language:
            continue
        prepared = prepare(entry, table)
        if (
            not isinstance(prepared, PreparedFile)
            or len(prepared.opening(_MIN_CODE_LINES)) < _MIN_CODE_LINES
        ):
            continue
        language = label_by_content(provisional, prepared.text)
        if language is None or language not in prepared.expected:
            continue
        taken[provisional] += 1
        targets = [ending for ending, ids in sharing if not is_related(language, ids, table)]
        extension = targets[stable_hash(entry.path) % len(targets)]
        path = f"{entry.path}/renamed{extension}"
        yield language, Entry(path, entry.read)


def _measure(
    repository: Repository, git_dir: Path, detector: Detector, per_language: int, tally: Tally
) -> None:
    with blob_reader(git_dir) as read:
        entries = repository_entries(list_files(git_dir, repository.commit), read)
        report = scan(entries, detector)
        renamed = list(renamed_entries(entries, table_of(detector.languages), per_language))
        found = scan((entry for _, entry in renamed), detector).findings
    tally.files_scanned += report.files_scanned
    tally.alarms += [
        replace(finding, path=f"{repository.name}/{finding.path}") for finding in report.findings
    ]
    truth = {entry.path: language for language, entry in renamed}
    tally.renamed.update(truth.values())
    tally.caught.update(truth[finding.path] for finding in found)
    tally.named_right += sum(
        family_of(finding.detected) == family_of(truth[finding.path]) for finding in found
    )


@click.command("evaluate-scan")
@click.option(
    "--clones",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    help="Holds owner+name clones.",
)
@click.option("--remote", default="https://github.com", help="Where missing clones come from.")
@click.option(
    "--manifest",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    default=DEFAULT_MANIFEST,
    show_default="the shipped model's",
    help="Repositories and their commits.",
)
@click.option(
    "--split",
    type=click.Choice(SPLITS),
    default="validation",
    help="Make choices on training and validation owners; keep test owners for reporting.",
)
@click.option(
    "--renamed",
    type=click.IntRange(0),
    default=25,
    show_default=True,
    help="Files to rename for each language of a repository, so that large ones do not dominate.",
)
@click.option("--model", type=click.Path(path_type=Path), help="A bundle; else the shipped one.")
def evaluate_scan(
    clones: Path, remote: str, manifest: Path, split: str, renamed: int, model: Path | None
) -> None:
    """Scan held-out repositories as they are, then with files renamed.

    Prints every alarm, to be read and judged true or false, then the counts as JSON.
    """
    detector, tally = Detector(model=model), Tally()
    repositories = [row for row in read_manifest(manifest) if row.split == split]
    for repository in tqdm(repositories, unit="repository", disable=None):
        _measure(repository, ensure_clone(repository, clones, remote), detector, renamed, tally)
    for alarm in tally.alarms:
        click.echo(f"{alarm.path}: {alarm.message} {[line.text for line in alarm.lines]}")
    figures = {
        "repositories": len(repositories),
        "files_scanned": tally.files_scanned,
        "alarms": len(tally.alarms),
        "renamed": tally.renamed.total(),
        "caught": tally.caught.total(),
        "caught_and_named_right": tally.named_right,
        "by_language": {id_: f"{tally.caught[id_]}/{n}" for id_, n in tally.renamed.most_common()},
    }
    click.echo(json.dumps(figures))
