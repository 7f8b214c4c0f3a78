"""Runs the steps of action.yml as GitHub's runner does."""

import json
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import yaml

from tests.action.fake_github import TOKEN

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
STEPS = {step["id"]: step for step in ACTION["runs"]["steps"]}


@dataclass
class Result:
    code: int
    log: str
    summary: str
    outputs: dict

    def annotated(self, level):
        return re.findall(rf"^::{level} file=([^,]*),", self.log, re.MULTILINE)


def expand(text, context):
    return re.sub(r"\$\{\{ (\S+) \}\}", lambda match: context[match[1]], text)


def run_step(step_id, workspace, environment, inputs=()):
    context = {
        "github.token": TOKEN,
        "github.action_path": str(ROOT),
        "steps.python.outputs.python-path": sys.executable,
    }
    assert set(inputs) <= set(ACTION["inputs"])
    for name, declared in ACTION["inputs"].items():
        context[f"inputs.{name}"] = dict(inputs).get(name, expand(declared["default"], context))
    step = STEPS[step_id]
    variables = {name: expand(value, context) for name, value in step["env"].items()}
    return subprocess.run(
        [step["shell"], "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
        cwd=workspace,
        env={"PATH": os.environ["PATH"], "RUNNER_OS": "Linux", **environment, **variables},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=300,
    )


def run_check(runner_temp, server, workspace, event_name, event, sha, inputs):
    files = Path(tempfile.mkdtemp(dir=runner_temp))
    (files / "event").write_text(json.dumps(event))
    for name in ("output", "summary"):
        (files / name).touch()
    environment = {
        "RUNNER_TEMP": str(runner_temp),
        "GITHUB_API_URL": server.api_url,
        "GITHUB_SERVER_URL": server.url,
        "GITHUB_REPOSITORY": "octo/shop",
        "GITHUB_SHA": sha,
        "GITHUB_WORKSPACE": str(workspace),
        "GITHUB_EVENT_NAME": event_name,
        "GITHUB_EVENT_PATH": str(files / "event"),
        "GITHUB_OUTPUT": str(files / "output"),
        "GITHUB_STEP_SUMMARY": str(files / "summary"),
    }
    done = run_step("check", workspace, environment, inputs)
    assert "Traceback" not in done.stdout, done.stdout
    written = re.findall(r"(\S+)<<(\w+)\n(.*?)\n\2\n", (files / "output").read_text(), re.DOTALL)
    context = {f"steps.check.outputs.{name}": value for name, _, value in written}
    outputs = {
        name: expand(output["value"], context)
        for name, output in ACTION["outputs"].items()
        if context
    }
    return Result(done.returncode, done.stdout, (files / "summary").read_text("utf-8"), outputs)
