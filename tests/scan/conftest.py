import json

import pytest
from click.testing import CliRunner

from plangrec_apps.cli.main import main


@pytest.fixture
def run(tmp_path, monkeypatch, detector):
    """Runs the command in an empty folder, with the model loaded once."""
    monkeypatch.chdir(tmp_path)
    for command in ("scan", "fences"):
        monkeypatch.setattr(f"plangrec_apps.cli.{command}.Detector", lambda *_: detector)
    return lambda *arguments: CliRunner().invoke(main, arguments, catch_exceptions=False)


@pytest.fixture
def scan_json(run):
    return lambda *arguments: json.loads(run("scan", "--format", "json", *arguments).stdout)


@pytest.fixture
def accused(scan_json):
    return lambda *arguments: [finding["path"] for finding in scan_json(*arguments)["findings"]]
