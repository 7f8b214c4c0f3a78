"""One run: find the change, check it, and publish the outcome."""

import secrets
import tempfile
from pathlib import Path

from plangrec_core import InputError
from plangrec_core.scan.formats import annotation, as_annotations, as_sarif
from plangrec_core.text.display import percent

from .api import connect
from .changes import PULL_REQUEST_EVENTS, find_change
from .checks import Outcome, check
from .comment import keep_comment
from .contents import Contents
from .inputs import Inputs
from .summary import MAX_COMMENT_BYTES, MAX_SUMMARY_BYTES, as_markdown


def run(inputs: Inputs) -> int:
    """Return the exit code: 1 if there are findings of a kind that `fail-on` names, else 0."""
    client = connect(inputs)
    repository = client.get_repo(inputs.repository)
    change = find_change(inputs, repository)
    with tempfile.TemporaryDirectory() as cache:
        outcome = check(change, Contents(repository, inputs.workspace, Path(cache)), inputs)
    report = outcome.report
    if report.errors:
        raise InputError(f"Could not read {report.errors[0]}")

    _annotate(outcome, "warning" if inputs.fail_on == "never" else "error")
    url = f"{inputs.server_url}/{inputs.repository}"
    _append(inputs.summary_file, as_markdown(outcome, url, MAX_SUMMARY_BYTES))
    if inputs.sarif_file:
        sarif = inputs.workspace / inputs.sarif_file
        sarif.parent.mkdir(parents=True, exist_ok=True)
        # A link that came with the checkout must not redirect the write.
        sarif.unlink(missing_ok=True)
        sarif.write_text(as_sarif(report), "utf-8")
    _set_outputs(outcome, inputs)

    has_findings = bool(report.findings or outcome.fences)
    if inputs.comment and inputs.event_name in PULL_REQUEST_EVENTS:
        issue = repository.get_issue(inputs.event["pull_request"]["number"])
        body = as_markdown(outcome, url, MAX_COMMENT_BYTES)
        if not keep_comment(client, issue, body, has_findings):
            print(
                "No comment was written: the token lacks `pull-requests: write`, as it does on "
                "pull requests from forks. The step summary has the results."
            )
    failing = {"never": False, "mismatch": bool(report.findings), "any": has_findings}
    return int(failing[inputs.fail_on])


def _annotate(outcome: Outcome, level: str) -> None:
    print(outcome.change.description)
    print(as_annotations(outcome.report, level))
    for path, found in outcome.fences:
        message = (
            f"This block looks like {found.tag} ({percent(found.confidence or 0)}). Tag it so."
        )
        line = str(found.fence.line)
        print(annotation("notice", message, file=path, line=line, title="Untagged code block"))


def _set_outputs(outcome: Outcome, inputs: Inputs) -> None:
    outputs = {
        "mismatches": len(outcome.report.findings),
        "untagged-fences": len(outcome.fences),
        "files-scanned": outcome.report.files_scanned,
        "sarif-file": inputs.sarif_file,
    }
    end = secrets.token_hex()
    _append(inputs.output_file, "".join(f"{k}<<{end}\n{v}\n{end}\n" for k, v in outputs.items()))


def _append(path: Path, text: str) -> None:
    with path.open("a", encoding="utf-8") as stream:
        stream.write(text)
