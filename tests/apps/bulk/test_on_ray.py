"""The command on a local Ray instance, in a process of its own as Ray's settings are global."""

import json
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

from plangrec_apps.cli.main import main
from tests.samples import GO, SQL

OWN_PIPELINE = """
import sys
from plangrec_apps.bulk.cluster import connected
from plangrec_apps.bulk.parquet import label_table
from plangrec_core import Detector

with connected(None):
    import ray
    [node] = ray.nodes()
    assert node["NodeManagerAddress"] == "127.0.0.1"
    assert "dashboard" not in ray._private.worker._global_node.all_processes
    rows = ray.data.from_items([{"text": sys.argv[1]}]).map_batches(
        label_table, fn_args=[Detector()], batch_format="pyarrow"
    )
    print(rows.take_all()[0]["language"])
"""


@pytest.fixture(autouse=True)
def _apart_from_the_users_ray(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("RAY_ADDRESS", raising=False)


def label(folder, *arguments):
    command = [Path(sys.executable).with_name("plangrec"), "label", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=600)


def test_a_job_outlives_bad_rows_and_a_bad_file(tmp_path):
    (tmp_path / "in").mkdir()
    pq.write_table(pa.table({"text": [GO, None]}), tmp_path / "in/a.parquet")
    (tmp_path / "in/b.jsonl").write_text(json.dumps({"text": SQL}) + "\n{oops\n")
    (tmp_path / "in/c.jsonl").write_text('{"text": ""}\n' * 200 + '{"language": "mine"}')
    result = label(tmp_path, "in", "out", "--workers=1")
    assert result.returncode == 2
    assert "c.jsonl: it already has a column 'language'" in result.stderr
    reasons = {"missing": 1, "undecodable": 1}
    summary = {"rows": 4, "labelled": 2, "reasons": reasons, "parts": 2, "failed_parts": 1}
    assert json.loads(result.stdout) == summary
    assert pq.read_table(tmp_path / "out/a-00000.parquet")["language"].to_pylist() == ["go", None]
    assert '"language": "sql"' in (tmp_path / "out/b-00000.jsonl").read_text()


def test_gpu_workers_are_scheduled_and_say_why_cuda_fails(tmp_path, monkeypatch):
    monkeypatch.setenv("RAY_OVERRIDE_RESOURCES", '{"GPU": 1}')
    (tmp_path / "a.jsonl").write_text(json.dumps({"text": SQL}))
    result = label(tmp_path, "a.jsonl", "out", "--device=cuda")
    if result.returncode == 0:  # There is a real GPU.
        assert json.loads(result.stdout)["labelled"] == 1
    else:
        assert result.returncode == 2
        assert "onnxruntime-gpu" in result.stderr.splitlines()[-1]


def test_a_detector_can_be_sent_into_a_pipeline_on_a_private_instance(tmp_path):
    command = [sys.executable, "-c", OWN_PIPELINE, GO]
    assert subprocess.check_output(command, cwd=tmp_path, text=True, timeout=600) == "go\n"


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    result = CliRunner().invoke(main, ["label", "in", "out"])
    assert result.exit_code == 2
    assert result.stderr == 'plangrec: label needs the ray extra: pip install ".[ray]"\n'
