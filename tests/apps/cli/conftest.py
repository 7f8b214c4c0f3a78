import pytest
from click.testing import CliRunner

from plangrec_apps.cli.main import main


@pytest.fixture
def plangrec(tmp_path, monkeypatch):
    """Runs the command in an empty folder; a traceback fails the test."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments, stdin=None: CliRunner().invoke(
        main, arguments, input=stdin, catch_exceptions=False
    )
