"""An outcome as Markdown, for the step summary and the comment."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from plangrec_core.scan.report import counted
from plangrec_core.text.display import percent, printable

from .checks import Outcome

MAX_SUMMARY_BYTES = 1_000_000
MAX_COMMENT_BYTES = 60_000


def as_markdown(outcome: Outcome, repository_url: str, max_bytes: int) -> str:
    """Return the whole outcome, or as many lines of it as fit and a note saying so."""
    kept: list[str] = []
    for line in _lines(outcome, repository_url):
        max_bytes -= len(line.encode()) + 1
        if max_bytes < 0:
            kept += ["", "The rest is cut for length. The job's log lists every finding."]
            break
        kept.append(line)
    return "\n".join(kept) + "\n"


def code_span(text: str) -> str:
    """Return Markdown that shows any text as it is, with no mention, link or markup."""
    text = printable(text.expandtabs(4))
    marker = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{marker} {text} {marker}"


def _lines(outcome: Outcome, repository_url: str) -> Iterator[str]:
    def link(path: str, line: int) -> str:
        address = quote(path, errors="backslashreplace")
        url = f"{repository_url}/blob/{outcome.change.head}/{address}?plain=1#L{line}"
        return f"{code_span(path)}, [line {line}]({url})"

    report = outcome.report
    yield from ("## PLangRec", "", f"**{report.summary}** {outcome.change.description}")
    if report.findings:
        yield from ("", "### Mismatches", "")
    for finding in report.findings:
        yield f"- {link(finding.path, finding.lines[0].line)}: {finding.message}"
        yield from (f"  - Line {line}: {code_span(text)}" for line, text in finding.lines)
    if outcome.fences:
        blocks = counted(len(outcome.fences), "untagged code block", "untagged code blocks")
        yield from ("", f"### {blocks}", "")
    for path, found in outcome.fences:
        advice = f"tag it `{found.tag}` ({percent(found.confidence or 0)})"
        yield f"- {link(path, found.fence.line)}: {advice}"
    if report.identified:
        yield from ("", "### Files without an extension", "")
        yield from (f"- {code_span(path)}: {language}" for path, language in report.identified)
    if report.files_scanned:
        yield from ("", "| Language by content | Files | Share |", "|---|--:|--:|")
        yield from (
            f"| {name} | {files:,} | {share} |" for name, files, share in report.breakdown()
        )
    if report.skipped:
        yield from ("", report.skip_summary)
