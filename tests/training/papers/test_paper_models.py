import math

import numpy as np
import pytest
import torch
from onnxruntime import InferenceSession
from torch import nn

from plangrec_core import InputError
from plangrec_core.inference.paper_components import encode_characters
from plangrec_training.model import checkpoints
from plangrec_training.papers.plangrec.fitting import Examples, History, fit
from plangrec_training.papers.plangrec.graphs import character_graph
from plangrec_training.papers.plangrec.networks import (
    CharacterNetwork,
    HistogramNetwork,
    trainable_parameters,
)
from plangrec_training.papers.plangrec.presets import PRESETS, Fitting
from tests.training.steps import interrupted_at_round


@pytest.mark.parametrize(
    ("preset", "count"), [("brnn-as-counted", 9_005_621), ("mlp", 66_499_977), ("brnn", 11_892_789)]
)
def test_parameter_counts(preset, count):
    with torch.device("meta"):
        assert trainable_parameters(CharacterNetwork(PRESETS[preset].line, 21)) == count
        assert trainable_parameters(HistogramNetwork(PRESETS[preset].meta, 21)) == 640_821


@pytest.mark.parametrize(
    "changes",
    [
        {"blocks": 2, "cell": "lstm", "activation": "selu", "dropout": 0.2},
        {"blocks": 3, "cell": "gru", "embedding": 0, "layers": 2, "activation": "leaky-relu"},
        {"blocks": 0, "layers": 3, "activation": "elu"},
    ],
)
def test_each_architecture_answers_alike_in_onnx(changes):
    torch.manual_seed(0)
    network = CharacterNetwork(PRESETS["brnn-toy"].changed(changes).line, 5)
    lines = ["def f(x): return x", "SELECT é FROM t " * 5, "int main(void) {"]
    symbols = encode_characters(lines)
    network(torch.from_numpy(symbols))  # Gives the normalisations some statistics.
    expected = network.eval().judge_lines(lines)
    assert np.abs(expected[0] - expected[1]).max() > 1e-3
    [actual] = InferenceSession(character_graph(network)).run(None, {"symbols": symbols})
    np.testing.assert_allclose(actual, expected, atol=1e-5)


@pytest.mark.parametrize(
    "changes",
    [
        {"depth": 1},
        {"cell": "rnn"},
        {"rate": "nan"},
        {"units": "1.5"},
        {"meta.bins": 7},
        {"layers": 0},
    ],
)
def test_a_bad_setting_is_named(changes):
    with pytest.raises(InputError, match=next(iter(changes)).removeprefix("meta.")):
        PRESETS["mlp"].changed(changes)


def test_the_rate_decays_after_a_bad_epoch_and_three_in_a_row_end_training():
    history = History(Fitting(layers=1, units=1, rate=1.0))
    stops = []
    for loss in (3, 2, 2.5, 1, 1.1, math.nan, 1.05):
        history.record(loss, 0)
        stops.append(history.should_stop())
    rates = [epoch.rate for epoch in history.epochs]
    assert rates == pytest.approx([1, 1, 1, 0.2, 0.2, 0.04, 0.008])
    assert stops == [False] * 6 + [True]


def fit_signs(path, validation_is_opposite, epochs=20):
    inputs = np.random.default_rng(0).normal(size=(64, 1)).astype(np.float32)
    signs = (inputs[:, 0] > 0).astype(np.int64)
    train = Examples(64, lambda numbers: (inputs[numbers], signs[numbers]))
    validation = Examples(64, lambda some: (inputs[some], signs[some] ^ validation_is_opposite))
    torch.manual_seed(0)
    network = nn.Sequential(nn.Dropout(0.1), nn.Linear(1, 2))
    settings = Fitting(layers=1, units=1, batch=8, epochs=epochs)
    return network, fit(network, settings, train, validation, path, "signs")


def test_training_stops_early_for_good_and_keeps_the_best_epoch(tmp_path):
    first_epoch, _ = fit_signs(tmp_path / "one.pt", True, epochs=1)
    for _ in range(2):
        network, history = fit_signs(tmp_path / "many.pt", True)
        assert len(history.epochs) == 4
        torch.testing.assert_close(network.state_dict(), first_epoch.state_dict())
    assert checkpoints.load_finished(tmp_path / "many.pt", "")["done"] == 4


def test_an_epoch_cut_short_ends_with_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr("plangrec_training.papers.plangrec.fitting._ROUND_EXAMPLES", 32)
    whole, whole_history = fit_signs(tmp_path / "whole.pt", False, epochs=3)
    with interrupted_at_round(3), pytest.raises(KeyboardInterrupt):
        fit_signs(tmp_path / "cut.pt", False, epochs=3)
    cut, cut_history = fit_signs(tmp_path / "cut.pt", False, epochs=3)
    assert cut_history.epochs == whole_history.epochs
    torch.testing.assert_close(cut.state_dict(), whole.state_dict())
