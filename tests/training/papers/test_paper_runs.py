import json
import os
import socket
import subprocess
import sys
from collections import Counter
from random import Random

import numpy as np
import pytest
import torch
from click.testing import CliRunner

from plangrec_apps.cli.main import main as plangrec
from plangrec_core import Detector
from plangrec_training.papers.plangrec import training
from plangrec_training.papers.plangrec.balanced import OWNERS, SHUFFLED, BalancedDataset, Design
from tests.training.steps import train
from tests.training.tiny_corpus import program

QUICK = ["--protocol", SHUFFLED, "--set=epoch_lines=640", "--set=meta.snippets=400"]
BRNN = ["--preset=brnn-toy", *QUICK, "--set=epochs=3", "--set=cell_units=8"]


def paper(command, work, run, *options):
    result = train("paper", command, "--work", work, "--run", run, *options)
    assert result.exit_code == 0, result.output
    return result


def report(work, run):
    return json.loads((work / "runs" / run / "paper.json").read_text())


@pytest.fixture(scope="module")
def brnn(work):
    paper("train", work, "brnn", *BRNN)
    return work / "runs/brnn"


def labelled(dataset):
    lines = dataset.lines(np.arange(len(dataset.line_sources)))
    return list(zip(lines, dataset.targets(dataset.line_sources).tolist(), strict=True))


def test_shuffled_lines_are_balanced_valid_and_never_on_two_sides(work):
    dataset = BalancedDataset(work / "dataset", Design(SHUFFLED, True, True, 20))
    held = [dataset.held_out(SHUFFLED, split) for split in ("validation", "test")]
    parts = [labelled(dataset), *(list(zip(*part, strict=True)) for part in held)]
    assert dataset.labels == ["go", "python", "sql"]
    for part in parts:
        assert len(set(Counter(target for _, target in part).values())) == 1
        assert all(len(line) >= 10 and line == line.strip() for line, _ in part)
    assert [len(part) for part in parts[1:]] == [60, 60]
    assert len(set().union(*parts)) == sum(map(len, parts))
    epoch = dataset.draw(dataset.epoch_lines, np.random.default_rng(0))
    assert sorted(epoch) == list(range(len(parts[0])))


def test_all_lines_with_their_repeats_are_still_drawn_evenly(work):
    dataset = BalancedDataset(work / "dataset", Design(OWNERS, False, False, 20))
    lines = labelled(dataset)
    assert len(set(lines)) < len(lines) > dataset.epoch_lines
    drawn = dataset.draw(9000, np.random.default_rng(0))
    assert np.bincount(dataset.targets(dataset.line_sources[drawn])).tolist() == [3000] * 3


def test_plangrec_detect_runs_the_bundle(brnn):
    for extension, language in {"py": "python", "go": "go", "sql": "sql"}.items():
        arguments = ["detect", "--json", f"--model={brnn / 'bundle'}"]
        result = CliRunner().invoke(plangrec, [*arguments, "--text", program(extension, Random(0))])
        assert json.loads(result.stdout)["candidates"][0]["language"] == language


def test_one_line_is_answered_by_the_line_model_alone(brnn):
    detector = Detector(model=brnn / "bundle")
    line = "return value from {"
    found = {one.language: one.probability for one in detector.detect(line).candidates}
    expected = detector.line_probabilities([line])[0]
    expected **= 1 / detector.bundle.calibration.temperatures[0]
    actual = [found[label] for label in detector.languages]
    np.testing.assert_allclose(actual, expected / expected.sum(), atol=1e-3)


def test_the_token_steps_refuse_a_character_model(work, brnn):
    assert "paper train" in train("export", "--work", work, "--run=brnn").stderr


def test_two_processes_learn_what_one_does(work, brnn):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    torchrun += ["--master-addr=127.0.0.1", f"--master-port={port}", "-m", "--"]
    loopback = {"GLOO_SOCKET_IFNAME": "lo", "CUDA_VISIBLE_DEVICES": "", "OMP_NUM_THREADS": "1"}
    command = [
        *torchrun,
        "plangrec_training",
        "paper",
        "train",
        f"--work={work}",
        "--run=two",
        *BRNN,
    ]
    result = subprocess.run(command, env=os.environ | loopback, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert result.stdout.count("shuffled lines, test") == 1
    one, two = (torch.load(run / "line.pt")["network"] for run in (brnn, work / "runs/two"))
    torch.testing.assert_close(two, one, atol=2e-3, rtol=0)
    # Each process summed half of a batch, so rounding differs; lone copies would not differ at all.
    assert not all(torch.equal(two[name], one[name]) for name in one)


def test_other_steps_refuse_torchrun(work, monkeypatch):
    monkeypatch.setenv("TORCHELASTIC_RUN_ID", "none")
    assert "torchrun" in train("line", "--work", work, "--run=none").stderr
    assert "torchrun" in train("paper", "tokens", "--work", work, "--run=none").stderr


def test_a_search_goes_on_where_it_stopped(work, monkeypatch):
    options = ["--preset=mlp-toy", *QUICK, "--set=epochs=1", "--vary=embedding=0,7"]
    options += ["--vary=rate=1e-9,0.1"]
    real_fit, trials = training.fit, []

    def fit(network, settings, *rest):
        trials.append((settings.embedding, settings.rate))
        if len(trials) == 3:
            raise KeyboardInterrupt
        return real_fit(network, settings, *rest)

    monkeypatch.setattr(training, "fit", fit)
    assert train("paper", "search", "--work", work, "--run=grid", *options).exit_code == 130
    result = paper("search", work, "grid", *options)
    assert trials == [(0, 1e-9), (0, 0.1), (7, 1e-9), (7, 1e-9), (7, 0.1)]
    assert len(result.stdout.splitlines()) == 4
    assert json.loads(result.stderr.rpartition("best: ")[2])["rate"] == 0.1


def test_a_search_of_meta_models_takes_the_range_of_table_7(work, brnn):
    result = paper("search", work, "brnn", *BRNN, "--set=meta.epochs=1", "--meta", "--vary=layers")
    assert [json.loads(row)["meta.layers"] for row in result.stdout.splitlines()] == [1, 2, 3]


@pytest.mark.parametrize("words", [[], ["--project-words"]])
def test_the_token_model_learns_from_shuffled_lines(work, words):
    options = ["--protocol", SHUFFLED, "--lines=40000", "--width=16", "--hidden=8", *words]
    paper("tokens", work, "tokens", *options)
    assert report(work, "tokens")["scores"]["shuffled lines, test"]["accuracy"] > 0.95


def test_the_analyses_list_every_mistake(work):
    untrained = ["--set=rate=1e-9", "--set=epochs=1", "--set=meta.epochs=1"]
    paper("train", work, "poor", "--preset=mlp-toy", *QUICK, *untrained)
    mistakes, *pictures = paper("analyse", work, "poor", "--points=12").stdout.splitlines()
    with open(mistakes) as stream:
        rows = list(map(json.loads, stream))
    scores = report(work, "poor")["scores"]["shuffled lines, test"]
    assert 0 < len(rows) == round(scores["lines"] * (1 - scores["accuracy"]))
    assert all(row["guess"] != row["language"] for row in rows)
    assert [os.path.getsize(picture) > 5000 for picture in pictures] == [True, True]


def test_resources_are_measured_in_new_processes(brnn, monkeypatch):
    monkeypatch.setattr("plangrec_training.papers.plangrec.resources._INPUTS", {"two lines": 2})
    monkeypatch.setattr("plangrec_training.papers.plangrec.resources._BATCHES", (3,))
    result = train("paper", "resources", "--model", brnn / "bundle", "--repeats=1")
    start_up, memory, steady = (float(row.split("|")[2]) for row in result.stdout.splitlines()[2:])
    assert min(start_up, steady) > 0
    assert 20 < memory < 2000
