import os
import re
import sys

import numpy as np
import pytest
from click.testing import CliRunner
from onnx import TensorProto, helper, numpy_helper

from plangrec_core import PLangRecError
from plangrec_training.evaluation.speed import command as benchmark
from plangrec_training.evaluation.speed import rows, trees
from plangrec_training.evaluation.speed.arithmetic import count_flops
from plangrec_training.evaluation.speed.timing import time_process
from tests.samples import GO


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.setattr(benchmark, "_LINES", 100)
    monkeypatch.setattr(rows, "_COLD_STARTS_PER_REPEAT", 1)
    for name in ("a.go", "B.GO", "c d.go", "picture.png"):
        (tmp_path / name).write_text(GO)

    def invoke(*arguments):
        options = [*arguments, "--repeats=1", f"--tree={tmp_path}"]
        return CliRunner().invoke(benchmark.benchmark, options, catch_exceptions=False).stdout

    return invoke


def test_every_row_runs_beside_the_peers(run):
    cores = os.sched_getaffinity(0)
    output = run()
    assert re.findall(r"x as fast as (\w+)", output) == ["Magika", "Guesslang", "Magika"]
    for words in ("3 judged by content", "  6 files:", "  60 files:", "GFLOP/s", "x as long"):
        assert words in output
    assert re.search(r"^cuda rows not run: |, cuda$", output, re.MULTILINE)
    assert os.sched_getaffinity(0) == cores


def test_missing_peers_are_named(run, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "magika", None)
    monkeypatch.setattr("shutil.which", lambda *_, **__: None)
    output = run("scan", "snippet")
    assert output.count("pip install magika") == 2
    assert "npm install" in output
    assert "cold start" not in output


def test_operations_are_counted_from_the_graph(tmp_path):
    weights = {"w": (1, 20, 3), "r": (1, 20, 5), "m": (5, 7)}
    graph = helper.make_graph(
        [
            helper.make_node("LSTM", ["x", "w", "r"], ["", "h"], hidden_size=5),
            helper.make_node("MatMul", ["h", "m"], ["y"]),
        ],
        "graph",
        [helper.make_tensor_value_info("x", TensorProto.FLOAT, ["steps", 2, 3])],
        [helper.make_tensor_value_info("y", TensorProto.FLOAT, [1, 2, 7])],
        [numpy_helper.from_array(np.ones(weights[key], np.float32), key) for key in weights],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    (path := tmp_path / "graph.onnx").write_bytes(model.SerializeToString())
    multiplications = 4 * 2 * 20 * (3 + 5) + 2 * 5 * 7
    assert count_flops(path, [{"x": np.ones((4, 2, 3), np.float32)}]) == 2 * multiplications


def test_peak_memory_is_the_commands_own():
    small, _ = time_process([sys.executable, "-c", "pass"])
    large, output = time_process([sys.executable, "-c", "print(len(b'x' * 100_000_000))"])
    assert output.strip() == b"100000000"
    assert large.megabytes - small.megabytes == pytest.approx(100, abs=15)


def test_a_crash_is_not_timed_as_findings():
    with pytest.raises(PLangRecError, match="ZeroDivisionError"):
        time_process([sys.executable, "-c", "1 / 0"], fine=(0, 1))


def test_a_folder_without_code_is_refused(tmp_path):
    with pytest.raises(PLangRecError, match="no source files"):
        trees.write_tree(trees.folder_files([tmp_path]), 10, tmp_path / "tree")
