import json
import shutil

import onnxruntime
import pytest

from plangrec_core import Detector, DeviceError, ModelError
from plangrec_core.bundle import SHIPPED_MODEL
from plangrec_core.devices import CPU, CUDA
from tests.samples import GO

without_cuda = pytest.mark.skipif(
    CUDA in onnxruntime.get_available_providers(), reason="needs the CPU build of onnxruntime"
)


@pytest.fixture
def bundle(tmp_path):
    return shutil.copytree(SHIPPED_MODEL, tmp_path / "model")


def edit(bundle, **changes):
    path = bundle / "bundle.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_the_shipped_model_is_small_enough():
    assert sum(file.stat().st_size for file in SHIPPED_MODEL.iterdir()) <= 12_000_000


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"format_version": 2}, "newer"),
        ({"encoder": "tokens-9"}, "no encoder 'tokens-9'"),
        ({"labels": ["c"]}, "labels do not fit"),
        ({"thresholds": {}}, "damaged"),
        ({"calibration": {"lines": [1], "temperatures": [0]}}, "damaged"),
    ],
)
def test_a_wrong_description_is_named(bundle, changes, cause):
    edit(bundle, **changes)
    with pytest.raises(ModelError, match=cause):
        Detector(model=bundle)


@pytest.mark.parametrize("name", ["bundle.json", "line.onnx", "meta.onnx"])
def test_a_damaged_or_missing_file_is_named(bundle, name):
    (bundle / name).write_bytes((bundle / name).read_bytes()[:100])
    with pytest.raises(ModelError, match=f"{name} is damaged"):
        Detector(model=bundle)
    (bundle / name).unlink()
    with pytest.raises(ModelError, match=f"cannot read {name}"):
        Detector(model=bundle)


def test_labels_may_add_a_language_and_omit_text(bundle, detector):
    renamed = {"go": "newlang", "text": "notes"}
    edit(bundle, labels=[renamed.get(label, label) for label in detector.bundle.labels])
    assert Detector(model=bundle).detect(GO, hints=["newlang"]).language == "newlang"


@without_cuda
def test_cuda_names_the_missing_package():
    with pytest.raises(DeviceError, match="onnxruntime-gpu package"):
        Detector("cuda")


@without_cuda
@pytest.mark.filterwarnings("ignore:Specified provider")
def test_a_provider_that_is_listed_but_does_not_load(monkeypatch, capsys):
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: [CUDA, CPU])
    assert Detector("auto").provider == CPU
    with pytest.raises(DeviceError, match="CUDA did not load"):
        Detector("cuda")
    assert capsys.readouterr().out == ""
