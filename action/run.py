"""One run: find the change, check it, and publish the outcome."""

import secrets
import tempfile
from pathlib import Path

from plangrec_core import InputError
from plangrec_core.scan.formats import as_sarif

from .api import connect
from .changes import PULL_REQUEST_EVENTS, find_change
from .checks import Outcome, check
from .contents import Contents
from .inputs import Inputs
from .publishing.comment import keep_comment
from .publishing.log import log_findings
from .publishing.review import Review, suggest
from .publishing.summary import MAX_COMMENT_BYTES, MAX_SUMMARY_BYTES, as_markdown


def run(inputs: Inputs) -> int:
    """Return the exit code: 1 if there are findings of a kind that `fail-on` names, else 0."""
    client = connect(inputs)
    repository = client.get_repo(inputs.repository)
    change = find_change(inputs, repository)
    with tempfile.TemporaryDirectory() as cache:
        head = Contents(repository, change.head, change.tree, inputs.workspace, Path(cache))
        base = Contents(repository, change.base, change.before, inputs.workspace, Path(cache))
        outcome = check(change, head, base, inputs)
    report = outcome.report
    if report.errors:
        raise InputError(f"Could not read {report.errors[0]}")

    url = f"{inputs.server_url}/{inputs.repository}"
    is_pull_request = inputs.event_name in PULL_REQUEST_EVENTS
    number = inputs.event["pull_request"]["number"] if is_pull_request else None
    review = Review()
    try:
        _write_files(outcome, inputs, url)
        if inputs.suggest and number:
            pull = repository.get_pull(number)
            review = suggest(pull, repository.get_commit(change.head), outcome.pages.checked)
    finally:
        log_findings(outcome, "warning" if inputs.fail_on == "never" else "error", review)

    has_findings = bool(report.findings or outcome.pages.findings)
    if inputs.comment and number:
        body = as_markdown(outcome, url, MAX_COMMENT_BYTES)
        if not keep_comment(client, repository.get_issue(number), body, has_findings):
            print(
                "No comment was written: the token lacks `pull-requests: write`, as it does on "
                "pull requests from forks. The step summary has the results."
            )
    failing = {"never": False, "mismatch": bool(report.findings), "any": has_findings}
    return int(failing[inputs.fail_on])


def _write_files(outcome: Outcome, inputs: Inputs, repository_url: str) -> None:
    _append(inputs.summary_file, as_markdown(outcome, repository_url, MAX_SUMMARY_BYTES))
    if inputs.sarif_file:
        sarif = inputs.workspace / inputs.sarif_file
        sarif.parent.mkdir(parents=True, exist_ok=True)
        # A link that came with the checkout must not redirect the write.
        sarif.unlink(missing_ok=True)
        sarif.write_text(as_sarif(outcome.report), "utf-8")
    outputs = {
        "mismatches": len(outcome.report.findings),
        "untagged-fences": outcome.pages.untagged,
        "wrong-tags": len(outcome.pages.findings) - outcome.pages.untagged,
        "files-scanned": outcome.report.files_scanned,
        "sarif-file": inputs.sarif_file,
    }
    end = secrets.token_hex()
    _append(inputs.output_file, "".join(f"{k}<<{end}\n{v}\n{end}\n" for k, v in outputs.items()))


def _append(path: Path, text: str) -> None:
    with path.open("a", encoding="utf-8", newline="\n") as stream:
        stream.write(text)
