"""A change, scanned for mismatches and for untagged blocks."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from plangrec_core import Detector, InputError
from plangrec_core.fences.checking import Finding, check_page
from plangrec_core.fences.habits import Habits, sampled_pages
from plangrec_core.fences.pages import MAX_NOTEBOOK_BYTES, Page, is_page
from plangrec_core.files.selection import RULE_FILES
from plangrec_core.files.settings import nearest_settings
from plangrec_core.scan import Entry, Report, Rules, Selector, Skip, scan
from plangrec_core.scan.prepared import expected_languages

from .changes import Change
from .contents import Contents
from .inputs import Inputs

_READ_LIMIT = MAX_NOTEBOOK_BYTES + 1
_SKIPPED_MODES = {"120000": Skip.SYMLINK, "160000": Skip.SUBMODULE}


class UntaggedFence(NamedTuple):
    """A block that the change touches, and the tag for it."""

    path: str
    suggestion: Finding


@dataclass(frozen=True)
class Outcome:
    """What one run found."""

    change: Change
    report: Report
    fences: list[UntaggedFence]


def check(change: Change, contents: Contents, inputs: Inputs) -> Outcome:
    """Scan the changed files under the head's own settings and attributes."""
    files = {path: blob for path, blob in change.files.items() if inputs.paths.match_file(path)}
    folders = {path[: end + 1] for path in files for end, char in enumerate(path) if char == "/"}
    rule_files = {
        path: blob
        for path in (folder + name for folder in ("", *folders) for name in RULE_FILES)
        if (blob := change.tree.get(path)) and blob.mode not in _SKIPPED_MODES
    }
    contents.gather(change.head, rule_files, _READ_LIMIT)

    def read_rule_file(path: str) -> bytes:
        blob = rule_files.get(path)
        return contents.read(path, blob, _READ_LIMIT) if blob else b""

    selector = Selector(read_rule_file, min_confidence=inputs.min_confidence)
    entries = [
        Entry(
            path,
            partial(contents.read, path, blob),
            Rules(skip) if (skip := _SKIPPED_MODES.get(blob.mode)) else selector.rules(path),
        )
        for path, blob in files.items()
    ]
    pages = [e for e in entries if inputs.fences and not e.rules.skip and is_page(e)]
    code = [entry for entry in entries if not isinstance(expected_languages(entry), Skip)]
    wanted = {entry.path: files[entry.path] for entry in code + pages}
    contents.gather(change.head, wanted, _READ_LIMIT)
    detector = Detector("cpu")
    report = scan(entries, detector)
    fences = _touched_fences(pages, change, contents, detector, read_rule_file)
    return Outcome(change, report, list(fences))


def _touched_fences(
    entries: list[Entry],
    change: Change,
    contents: Contents,
    detector: Detector,
    read_rule_file: Callable[[str], bytes],
) -> Iterator[UntaggedFence]:
    old_blobs = {blob.sha for blob in change.before.values()}
    entries = [entry for entry in entries if change.tree[entry.path].sha not in old_blobs]
    habits = _habits(change, contents) if entries else None
    for entry in entries:
        settings = nearest_settings(entry.path, read_rule_file).fences
        old_path = change.renamed_from.get(entry.path, entry.path)
        old_blob = change.before.get(old_path)
        old_blocks = set()
        try:
            page = Page.from_bytes(entry.read(_READ_LIMIT), entry.path)
            findings = check_page(page, detector, settings, habits).findings
        except InputError:
            continue
        if findings and old_blob and old_blob.mode not in _SKIPPED_MODES:
            with suppress(InputError):
                old = Page.from_bytes(contents.read(old_path, old_blob, _READ_LIMIT), old_path)
                old_blocks = {(fence.tag, fence.code) for fence in old.blocks().fences}
        for finding in findings:
            if (finding.fence.tag, finding.fence.code) not in old_blocks:
                yield UntaggedFence(entry.path, finding)


def _habits(change: Change, contents: Contents) -> Habits:
    files = {path: blob for path, blob in change.tree.items() if blob.mode not in _SKIPPED_MODES}
    contents.gather(change.head, {path: files[path] for path in sampled_pages(files)}, _READ_LIMIT)
    return Habits.of_repository(files, lambda path, limit: contents.read(path, files[path], limit))
