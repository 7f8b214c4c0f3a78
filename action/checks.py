"""A change, handed to the core's scan and to its check of pages."""

from dataclasses import dataclass
from functools import partial

from plangrec_core import Detector
from plangrec_core.files.selection import RULE_FILES
from plangrec_core.files.settings import MAX_SETTINGS_BYTES
from plangrec_core.scan import Entry, Report, Rules, Selector, scan

from .changes import Change
from .contents import Contents
from .inputs import Inputs
from .pages import Pages, check_pages


@dataclass(frozen=True)
class Outcome:
    """What one run found."""

    change: Change
    report: Report
    pages: Pages


def check(change: Change, head: Contents, base: Contents, inputs: Inputs) -> Outcome:
    """Check the changed files under the head's own settings and attributes."""
    files = {path: blob for path, blob in change.files.items() if inputs.paths.selects(path)}
    folders = {path[: end + 1] for path in files for end, char in enumerate(path) if char == "/"}
    head.expect(folder + name for folder in ("", *sorted(folders)) for name in RULE_FILES)
    head.expect(files)
    read_rules = partial(head.read, limit=MAX_SETTINGS_BYTES + 1)
    selector = Selector(read_rules, min_confidence=inputs.min_confidence)
    entries = [
        Entry(
            path, partial(head.read, path), Rules(blob.skip) if blob.skip else selector.rules(path)
        )
        for path, blob in files.items()
    ]
    detector = Detector("cpu")
    report = scan(entries, detector)
    if not inputs.fences:
        return Outcome(change, report, Pages())
    pages = check_pages(entries, head, base, detector, read_rules, inputs.check_tags)
    return Outcome(change, report, pages)
