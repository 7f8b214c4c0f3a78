"""Elastic Weight Consolidation: holds each weight near its old value, as firmly as it mattered."""

import numpy as np
import torch
from torch import Tensor, nn

from plangrec_core.inference.encoding import encode

from ..networks.architectures import LineNetwork, batches_of_one_length, sum_embeddings
from ..networks.lookup import Lookup

_BATCH_LINES = 64


def fisher_information(network: LineNetwork, lines: list[str]) -> dict[str, Tensor]:
    """Return the diagonal of the Fisher information of one line, for each weight and the table.

    Labels are drawn from the network's own probabilities. The lines' gradients then average zero,
    so the square of a batch's summed gradient estimates the sum of their squares.
    """
    network.train()
    parameters = dict(network.named_parameters())
    totals = {name: torch.zeros_like(value) for name, value in parameters.items()}
    table = torch.zeros_like(network.table)
    encoded = encode(lines)
    token_rows = network.rows_of(encoded.features)
    for batch in batches_of_one_length(encoded.lengths, _BATCH_LINES):
        grid = torch.from_numpy(token_rows[encoded.token_grid(batch)]).to(table.device)
        rows, places = torch.unique(grid, return_inverse=True)
        vectors = network.table[rows].requires_grad_()
        logits = network(sum_embeddings(places, vectors))
        drawn = torch.multinomial(logits.softmax(1), 1)[:, 0]
        loss = nn.functional.cross_entropy(logits, drawn, reduction="sum")
        of_vectors, *gradients = torch.autograd.grad(loss, [vectors, *parameters.values()])
        table[rows] += of_vectors.square()
        for total, gradient in zip(totals.values(), gradients, strict=True):
            total += gradient.square()
    return {name: total / len(lines) for name, total in (totals | {"table": table}).items()}


class Consolidation:
    """The penalty for a grown network. Its new rows and outputs are free."""

    def __init__(self, grown: LineNetwork, fisher: dict[str, Tensor], strength: float) -> None:
        self._parameters = dict(grown.named_parameters())
        weights = self._parameters | {"table": grown.table}
        self._anchors = {name: weight.detach().clone() for name, weight in weights.items()}
        self._stiffness = {
            name: _padded(fisher[name], len(weight)) * strength / 2
            for name, weight in weights.items()
        }

    def __call__(self, rows: Tensor, vectors: Tensor) -> Tensor:
        # Only the rows in a batch move in its step, so only they are pulled back.
        moves = (vectors - self._anchors["table"][rows]).square()
        total = (self._stiffness["table"][rows] * moves).sum()
        for name, weight in self._parameters.items():
            total = total + (self._stiffness[name] * (weight - self._anchors[name]).square()).sum()
        return total


def grown_network(old: LineNetwork, features: np.ndarray) -> LineNetwork:
    """Return a copy with one more output, and with blank embeddings for these new features."""
    state = old.state_dict()
    state["vocabulary"] = torch.cat([old.vocabulary.cpu(), torch.from_numpy(features)])
    lookup = Lookup.build(state["vocabulary"].numpy())
    state["shifts"], state["slots"] = map(torch.from_numpy, lookup)
    state["table"] = _padded(old.table, len(old.table) + len(features))
    # The new output starts as the mean of the others: unlikely everywhere, impossible nowhere.
    for name in ("output.weight", "output.bias"):
        state[name] = torch.cat([state[name], state[name].mean(0, keepdim=True)])
    return LineNetwork.from_state(state)


def _padded(tensor: Tensor, rows: int) -> Tensor:
    """Append rows of zeros."""
    return torch.cat([tensor, tensor.new_zeros(rows - len(tensor), *tensor.shape[1:])])
