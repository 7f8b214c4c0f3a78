"""Entries in, a report out, a batch at a time."""

from collections.abc import Iterable

from ..detector import Detector
from .entries import Entry, Skip
from .report import Identified, Report
from .subjects import Subject, prepare
from .verdicts import judge

_FILES_PER_BATCH = 128


def scan(entries: Iterable[Entry], detector: Detector) -> Report:
    """Judge every entry. One that cannot be read is listed in the report's errors."""
    report = Report()
    batch: list[Subject] = []
    for entry in entries:
        try:
            subject = prepare(entry)
        except OSError as error:
            report.errors.append(f"{entry.path}: {error.strerror or error}")
            continue
        if isinstance(subject, Skip):
            report.skipped[subject] += 1
            continue
        batch.append(subject)
        if len(batch) == _FILES_PER_BATCH:
            _record(batch, detector, report)
            batch = []
    _record(batch, detector, report)
    return report


def _record(batch: list[Subject], detector: Detector, report: Report) -> None:
    report.files_scanned += len(batch)
    for subject, (language, finding) in zip(batch, judge(batch, detector), strict=True):
        if finding:
            report.findings.append(finding)
        if language:
            report.languages[language] += 1
            if not subject.expected:
                report.identified.append(Identified(subject.entry.path, language))
