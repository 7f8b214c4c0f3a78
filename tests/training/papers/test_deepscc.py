import json
import sys
from dataclasses import replace
from random import Random

import numpy as np
import pytest
import torch
from click.testing import CliRunner
from safetensors.torch import load_file
from tokenizers import ByteLevelBPETokenizer
from transformers import AutoTokenizer, RobertaConfig, RobertaForMaskedLM

from plangrec_core import LANGUAGES, InputError, ModelError
from plangrec_core.errors import MissingExtraError
from plangrec_training.cli import main
from plangrec_training.dataset.splits import Dataset
from plangrec_training.papers.deepscc import load_peer, settings, training
from plangrec_training.papers.deepscc.model import token_ids
from tests.training.tiny_corpus import TEMPLATES, program, publish

SMALL = settings.DeepSccSettings(32, 64, 16, 0, 8, 3e-3, 0.1)


def run(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def weights(folder):
    return load_file(folder / "model.safetensors")


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    folder = tmp_path_factory.mktemp("work")
    (manifest := folder / "manifest.tsv").write_text(publish(folder / "remote"))
    options = ["--work", folder, "--manifest", manifest]
    run("corpus", *options, "--remote", (folder / "remote").as_uri(), "--jobs=1")
    run("dataset", *options)
    return folder


@pytest.fixture(scope="module")
def dataset(work):
    return Dataset(work / "dataset")


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    """A RoBERTa with random weights, small enough to learn in a second."""
    folder = tmp_path_factory.mktemp("base")
    pieces = ByteLevelBPETokenizer()
    pieces.train_from_iterator(
        [program(extension, Random(0)) for extension in TEMPLATES],
        vocab_size=400,
        special_tokens=["<s>", "<pad>", "</s>", "<unk>", "<mask>"],
    )
    pieces.save_model(str(folder))
    shape = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    torch.manual_seed(0)
    config = RobertaConfig(vocab_size=pieces.get_vocab_size(), num_hidden_layers=2, **shape)
    RobertaForMaskedLM(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def trained(work, base):
    sizes = ["--masked-snippets=64", "--snippets=800", "--frozen-layers=0", "--rate=3e-3"]
    result = run("deepscc", "--work", work, "--base", base, "--size=toy", *sizes, "--inputs=60")
    assert "| 5 lines | 60 |" in result.stdout
    return work / "deepscc/toy"


def test_the_papers_19_languages_are_ours():
    assert len(LANGUAGES.keys() & settings.LANGUAGES) == 19


def test_it_learns_and_is_scored_beside_the_shipped_model(trained):
    metrics = json.loads((trained / "metrics.json").read_text())
    assert metrics["languages"] == ["python", "sql"]
    for detector in ("DeepSCC", "PLangRec"):
        assert metrics["sets"]["5 lines"][detector]["accuracy"]["value"] > 0.9
    assert sorted(path.name for path in trained.iterdir()) == ["metrics.json", "model"]


def test_the_peer_ranks_each_text_in_its_place(trained):
    peer = load_peer(trained)
    texts = [program("sql", Random(1)) * 999, " \n", "import cart.user", "DROP TABLE a_\ud800;"]
    assert peer.rank(texts) == [["sql", "python"], [], ["python", "sql"], ["sql", "python"]]
    assert peer.rank([]) == []
    assert AutoTokenizer.from_pretrained(trained / "model").model_max_length == 16


def test_snippets_are_balanced_and_from_training_owners(dataset):
    snippets = training.balanced_snippets(dataset, ["python", "sql"], 200, np.random.default_rng(0))
    assert 90 <= sum(snippet.label == "sql" for snippet in snippets) <= 100
    documents = dataset.documents("train")
    text = "\n".join(documents[index].text for index in range(len(documents.records)))
    # Some snippets of SQL are put in lower case.
    lines = {line.lower() for snippet in snippets for line in snippet.lines} - {"..."}
    assert all(line in text.lower() for line in lines)


def test_masking_follows_robertas_shares_and_spares_its_marks(base):
    tokeniser = AutoTokenizer.from_pretrained(base, model_max_length=64)
    [row] = token_ids(tokeniser, [["<s>old</s> <mask>"]])
    assert not set(row[1:-1]) & set(tokeniser.all_special_ids)
    torch.manual_seed(0)
    ids = torch.tensor([[*row, tokeniser.pad_token_id]] * 4000)
    changed, chosen = training.masked(ids, tokeniser)
    assert not chosen[:, [0, -2, -1]].any()
    assert torch.equal(changed[~chosen], ids[~chosen])
    shares = [chosen[:, 1:-2], changed[chosen] == tokeniser.mask_token_id, (changed == ids)[chosen]]
    assert [share.float().mean() for share in shares] == pytest.approx([0.15, 0.8, 0.1], abs=0.02)


def test_biases_norms_and_frozen_layers_stay_as_they_were(dataset, base, tmp_path):
    after = weights(
        training.train(dataset, tmp_path, str(base), replace(SMALL, frozen_layers=1), 0)
    )
    moved = {k for k, value in weights(base).items() if not torch.equal(after.get(k, value), value)}
    assert len(moved) == 6
    assert all(".layer.1." in name and name.endswith(".weight") for name in moved)


def test_masked_training_reaches_the_classifiers_encoder(dataset, base, tmp_path, monkeypatch):
    def first_round_only(path, recipe, rounds, parts, run_round):
        run_round(0, np.random.default_rng(0))
        path.touch()

    monkeypatch.setattr(training, "train_in_rounds", first_round_only)
    after = weights(training.train(dataset, tmp_path, str(base), SMALL, 0))
    name = "roberta.encoder.layer.0.output.dense.weight"
    assert not torch.equal(after[name], weights(base)[name])


def test_an_interrupted_run_ends_with_the_same_weights(dataset, base, tmp_path, monkeypatch):
    def train(name, seed=0):
        return load_peer(training.train(dataset, tmp_path / name, str(base), SMALL, seed)).version

    def stop_once(self, number, random):
        rounds.append(number)
        if rounds == [0, 1, 2]:
            raise KeyboardInterrupt
        return run_round(self, number, random)

    monkeypatch.setattr(training, "_BATCHES_PER_ROUND", 4)
    unbroken, rounds, run_round = train("unbroken"), [], training._Trainer.run_round
    monkeypatch.setattr(training._Trainer, "run_round", stop_once)
    with pytest.raises(KeyboardInterrupt):
        train("broken")
    assert train("broken") == train("broken") == unbroken
    assert rounds == [0, 1, 2, 2]
    assert train("broken", seed=1) != unbroken


def test_what_is_missing_is_named(dataset, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="run `plangrec-train deepscc` first"):
        load_peer(tmp_path)
    with pytest.raises(ModelError, match="cannot load"):
        training.train(dataset, tmp_path, str(tmp_path), SMALL, 0)
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(MissingExtraError, match=r"\[deepscc\]"):
        load_peer(tmp_path)
