"""The paper's BRNN, MLP and histogram meta-model, in PyTorch."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from plangrec_core.inference.meta_features import Floats
from plangrec_core.inference.paper_components import LINE_CHARACTERS, SYMBOLS, encode_characters

from .presets import CharacterSettings, Fitting, HistogramSettings

_ACTIVATIONS = {"elu": nn.ELU, "selu": nn.SELU, "relu": nn.ReLU, "leaky-relu": nn.LeakyReLU}
# Keras's default. It also keeps a histogram's almost empty bins from being blown up.
_NORM_EPSILON = 1e-3
_BATCH_LINES = 512


class CharacterNetwork(nn.Module):
    """The BRNN of figure 5 or, without recurrent blocks, the MLP of figure 4."""

    def __init__(self, settings: CharacterSettings, labels: int) -> None:
        super().__init__()
        width = settings.embedding or SYMBOLS
        self.embedding = nn.Embedding(SYMBOLS, width)
        if not settings.embedding:
            self.embedding.weight = nn.Parameter(torch.eye(SYMBOLS), requires_grad=False)
        self.recurrent = _recurrent(settings, width) if settings.blocks else None
        layers: list[nn.Module]
        if self.recurrent:
            width = 2 * settings.cell_units
            layers = [nn.Dropout(settings.dropout), *_dense(settings, width)]
            layers.append(nn.Dropout(settings.dropout))
        else:
            width *= LINE_CHARACTERS
            # The figure does not show this normalisation, but the paper's parameter count has it.
            layers = [nn.BatchNorm1d(width, _NORM_EPSILON)]
            for layer in _dense(settings, width):
                layers.append(layer)
                if not isinstance(layer, nn.Linear):
                    layers.append(nn.BatchNorm1d(settings.units, _NORM_EPSILON))
                    layers.append(nn.Dropout(settings.dropout))
        self.dense = nn.Sequential(*layers)
        self.output = nn.Linear(settings.units, labels)

    def forward(self, symbols: Tensor) -> Tensor:
        """Map (lines, 40) symbols to (lines, labels) logits."""
        vectors = self.embedding(symbols)
        if self.recurrent:
            states = self.recurrent(vectors.transpose(0, 1))[0]
            forwards, backwards = states.chunk(2, dim=2)
            vectors = torch.cat([forwards[-1], backwards[0]], dim=1)
        logits: Tensor = self.output(self.dense(vectors.flatten(1)))
        return logits

    @torch.inference_mode()
    def judge_lines(self, lines: Sequence[str]) -> Floats:
        """Return each line's probabilities."""
        symbols = torch.from_numpy(encode_characters(lines)).to(self.output.weight.device)
        batches = torch.split(symbols, _BATCH_LINES)
        return np.concatenate([self(batch).softmax(1).cpu().numpy() for batch in batches])


class HistogramNetwork(nn.Module):
    """The meta-model of section 4.2, over what the core's `histograms` returns."""

    def __init__(self, settings: HistogramSettings, labels: int) -> None:
        super().__init__()
        self.cells = labels * settings.bins
        normalisation = nn.BatchNorm1d(self.cells, _NORM_EPSILON)
        self.dense = nn.Sequential(normalisation, *_dense(settings, self.cells))
        self.output = nn.Linear(settings.units, labels)

    def forward(self, summaries: Tensor) -> Tensor:
        """Return logits; those of a single line are the line model's own."""
        logits = self.output(self.dense(summaries[:, : self.cells]))
        return torch.where(summaries[:, -1:] > 1, logits, summaries[:, self.cells : -1])


def trainable_parameters(network: nn.Module) -> int:
    """Count as the paper does."""
    return sum(parameter.numel() for parameter in network.parameters() if parameter.requires_grad)


def _recurrent(settings: CharacterSettings, width: int) -> nn.LSTM | nn.GRU:
    cell = nn.LSTM if settings.cell == "lstm" else nn.GRU
    between = settings.dropout if settings.blocks > 1 else 0.0
    blocks = cell(width, settings.cell_units, settings.blocks, dropout=between, bidirectional=True)
    for name, parameter in blocks.named_parameters() if cell is nn.LSTM else ():
        # PyTorch gives each gate two biases that only ever add up; the paper's gates have one.
        if name.startswith("bias_hh"):
            parameter.requires_grad_(False).zero_()
        elif name.startswith("bias_ih"):
            # The forget gate starts open, so that a short line outlasts its padding.
            parameter.data.chunk(4)[1].fill_(1)
    return blocks


def _dense(settings: Fitting, width: int) -> list[nn.Module]:
    layers: list[nn.Module] = []
    for inputs in [width] + [settings.units] * (settings.layers - 1):
        linear = nn.Linear(inputs, settings.units)
        # LeCun's initialisation for SELU and He's for the rest.
        lecun = settings.activation == "selu"
        nn.init.kaiming_normal_(linear.weight, nonlinearity="linear" if lecun else "relu")
        nn.init.zeros_(linear.bias)
        layers += [linear, _ACTIVATIONS[settings.activation]()]
    return layers
