"""A change, scanned for mismatches and for untagged blocks."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from plangrec_core import Detector, InputError
from plangrec_core.fences.tagging import MAX_MARKDOWN_BYTES, Suggestion, find_fences, suggest_tags
from plangrec_core.files.content import has_ignore_comment, is_markdown
from plangrec_core.files.selection import RULE_FILES
from plangrec_core.scan import Entry, Report, Rules, Selector, Skip, scan
from plangrec_core.scan.prepared import expected_languages
from plangrec_core.text.reading import decode

from .changes import Change
from .contents import Contents
from .inputs import Inputs

_READ_LIMIT = MAX_MARKDOWN_BYTES + 1
_SKIPPED_MODES = {"120000": Skip.SYMLINK, "160000": Skip.SUBMODULE}


class UntaggedFence(NamedTuple):
    """A block that the change touches, and the tag for it."""

    path: str
    suggestion: Suggestion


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
    pages = [e for e in entries if inputs.fences and not e.rules.skip and is_markdown(e)]
    code = [entry for entry in entries if not isinstance(expected_languages(entry), Skip)]
    wanted = {entry.path: files[entry.path] for entry in code + pages}
    contents.gather(change.head, wanted, _READ_LIMIT)
    detector = Detector("cpu")
    report = scan(entries, detector)
    return Outcome(change, report, list(_touched_fences(pages, change, contents, detector)))


def _touched_fences(
    pages: list[Entry], change: Change, contents: Contents, detector: Detector
) -> Iterator[UntaggedFence]:
    old_blobs = {blob.sha for blob in change.before.values()}
    for page in pages:
        if change.tree[page.path].sha in old_blobs:
            continue
        markdown = _as_markdown(page.read(_READ_LIMIT))
        suggestions = [] if has_ignore_comment(markdown) else suggest_tags(markdown, detector)
        old_path = change.renamed_from.get(page.path, page.path)
        old_blob = change.before.get(old_path)
        old_blocks = set()
        if suggestions and old_blob and old_blob.mode not in _SKIPPED_MODES:
            old = _as_markdown(contents.read(old_path, old_blob, _READ_LIMIT))
            old_blocks = {fence.code for fence in find_fences(old) if not fence.info}
        for suggestion in suggestions:
            if suggestion.fence.code not in old_blocks:
                yield UntaggedFence(page.path, suggestion)


def _as_markdown(data: bytes) -> str:
    """Return a page's text, or nothing for one that is binary or past the limit."""
    try:
        return decode(data) if len(data) <= MAX_MARKDOWN_BYTES else ""
    except InputError:
        return ""
