"""The settings of the paper's tables 5 to 7, and smaller ones that a CPU can train."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

from plangrec_core import InputError
from plangrec_core.inference.paper_components import HISTOGRAM_BINS

ACTIVATIONS = ("elu", "selu", "relu", "leaky-relu")
META_PREFIX = "meta."


@dataclass(frozen=True, kw_only=True)
class Fitting:
    """What every network has: dense layers, and a way to train."""

    layers: int
    units: int
    activation: str = "relu"
    optimiser: str = "nesterov"
    rate: float = 0.01
    batch: int = 128
    epochs: int = 100
    """At most."""
    decay: float = 0.2
    """Multiplies the rate after an epoch that does not lower the validation loss."""
    patience: int = 3
    """Training ends after this many such epochs in a row."""


@dataclass(frozen=True, kw_only=True)
class CharacterSettings(Fitting):
    """Of a line model. Without recurrent blocks it is the MLP."""

    embedding: int
    """Zero stands for one-hot input."""
    blocks: int = 0
    cell: str = "lstm"
    cell_units: int = 256
    dropout: float = 0.0
    epoch_lines: int = 0
    """Zero stands for the whole balanced dataset."""


@dataclass(frozen=True, kw_only=True)
class HistogramSettings(Fitting):
    """Of the meta-model. The defaults are table 7's."""

    layers: int = 1
    units: int = 300
    bins: int = 100
    snippets: int = 1_000_000


@dataclass(frozen=True)
class Preset:
    """A line model and its meta-model."""

    line: CharacterSettings
    meta: HistogramSettings

    def changed(self, changes: Mapping[str, Any]) -> "Preset":
        """Return a copy with other values, given by name; the meta-model's begin with `meta.`."""
        line, meta = asdict(self.line), asdict(self.meta)
        for name, value in changes.items():
            part = meta if name.startswith(META_PREFIX) else line
            field = name.removeprefix(META_PREFIX)
            if field not in part:
                known = [*line, *(META_PREFIX + key for key in meta)]
                raise InputError(f"there is no setting {name!r}; there are {', '.join(known)}")
            part[field] = _checked(field, type(part[field]), value)
        return Preset(CharacterSettings(**line), HistogramSettings(**meta))


_CHOICES = {
    "activation": ACTIVATIONS,
    "optimiser": ("adam", "nesterov"),
    "cell": ("lstm", "gru"),
    "bins": HISTOGRAM_BINS,
}
_LEAST = {"embedding": 0, "blocks": 0, "epoch_lines": 0, "batch": 2, "dropout": 0}
_LEAST_RATES = {"rate": 1e-12, "decay": 1e-12}
_MOST = {"dropout": 0.99, "decay": 1}


def _checked(field: str, kind: type, text: Any) -> Any:
    try:
        value = kind(text)
    except ValueError:
        raise InputError(f"{field} takes {kind.__name__} values, not {text!r}") from None
    if field in _CHOICES:
        if value not in _CHOICES[field]:
            raise InputError(f"{field} must be one of {', '.join(map(str, _CHOICES[field]))}")
    elif not (_LEAST | _LEAST_RATES).get(field, 1) <= value <= _MOST.get(field, 10**12):
        raise InputError(f"{field} cannot be {value}")
    return value


_BRNN = CharacterSettings(
    blocks=8, embedding=32, layers=1, units=512, dropout=0.2, optimiser="adam", rate=1e-3, batch=256
)
_MLP = CharacterSettings(layers=8, units=3000, embedding=28, activation="elu", batch=1024)
_SMALL_BRNN = replace(
    _BRNN, blocks=1, cell_units=64, units=128, dropout=0.0, rate=0.005, batch=128, epochs=3
)
_SMALL_MLP = replace(_MLP, layers=3, units=256, embedding=14, rate=0.1, batch=256, epochs=10)
_SMALL_META = HistogramSettings(bins=20, units=100, snippets=20_000, epochs=10)
_TOY_META = HistogramSettings(bins=5, units=50, snippets=2000, epochs=4, rate=0.1)

PRESETS = {
    "brnn": Preset(_BRNN, HistogramSettings()),
    # Table 6 does not give the parameter count that the paper states; this does, exactly.
    "brnn-as-counted": Preset(replace(_BRNN, blocks=6, layers=2), HistogramSettings()),
    "brnn-small": Preset(_SMALL_BRNN, _SMALL_META),
    "brnn-toy": Preset(
        replace(_SMALL_BRNN, cell_units=24, rate=0.01, batch=32, epochs=6, epoch_lines=4000),
        _TOY_META,
    ),
    "mlp": Preset(_MLP, HistogramSettings()),
    "mlp-small": Preset(_SMALL_MLP, _SMALL_META),
    "mlp-toy": Preset(
        replace(_SMALL_MLP, layers=2, units=64, batch=32, epochs=6, epoch_lines=4000), _TOY_META
    ),
}

_RATES = (1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 0.1, 1, 10)
_BATCHES = (32, 64, 128, 256, 512, 1024, 2048)
_LINE_GRID = {
    "dropout": (0, 0.1, 0.2),
    "activation": ACTIVATIONS,
    "rate": _RATES,
    "batch": _BATCHES,
}
Grid = Mapping[str, tuple[Any, ...]]
MLP_GRID: Grid = {
    "layers": (2, 4, 6, 8, 10),
    "units": (500, 1000, 2000, 3000, 4000, 5000),
    "embedding": (0, 7, 14, 28, 56),
    **_LINE_GRID,
}
BRNN_GRID: Grid = {
    "blocks": (2, 4, 6, 8, 10),
    "cell": ("lstm", "gru"),
    "embedding": (0, 8, 16, 24, 32, 64),
    "cell_units": (32, 64, 128, 256, 512, 1024),
    "layers": (1, 2),
    "units": (32, 64, 128, 256, 512, 1024),
    **_LINE_GRID,
}
META_GRID: Grid = {
    "meta.bins": HISTOGRAM_BINS,
    "meta.layers": (1, 2, 3),
    "meta.units": (50, 100, 200, 300, 400),
    "meta.activation": ACTIVATIONS,
    "meta.rate": _RATES,
    "meta.batch": _BATCHES[:5],
}
