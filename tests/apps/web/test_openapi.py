import subprocess
import sysconfig
from pathlib import Path

OPTIONS = "--checks=all --max-examples=40 --seed=1 --generation-database=none --no-color"
# An array that is too long breaks the schema, and 413 is the right refusal for it.
CONFIG = "checks.negative_data_rejection.expected-statuses = [400, 405, 413]"


def test_schemathesis_finds_no_gap_between_the_document_and_the_server(server_url, tmp_path):
    (tmp_path / "schemathesis.toml").write_text(CONFIG)
    program = Path(sysconfig.get_path("scripts"), "schemathesis")
    command = [program, "run", f"{server_url}/openapi.json", *OPTIONS.split()]
    command.append("--suppress-health-check=too_slow")
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stdout + result.stderr
    assert "Tested: 4" in result.stdout
