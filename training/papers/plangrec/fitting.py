"""The paper's schedule over the pipeline's rounds: rate decay, early stopping, the best epoch."""

import copy
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from plangrec_core import InputError

from ...manifest import stable_hash
from ...model.checkpoints import Parts, set_learning_rate, train_in_rounds
from ...model.distributed import from_leader, processes, rank, replicated
from ...networks.architectures import best_device
from .presets import Fitting

Indices = NDArray[np.intp]
Batch = tuple[NDArray[Any], NDArray[np.int64]]

_ROUND_EXAMPLES = 250_000
_VALIDATION_BATCH = 512
_MOMENTUM = 0.9


@dataclass(frozen=True)
class Examples:
    """Inputs and targets, by number."""

    count: int
    take: Callable[[Indices], Batch]
    draw: Callable[[int, np.random.Generator], Indices] | None = None
    """Chooses an epoch's numbers; by default they are shuffled."""


class Epoch(NamedTuple):
    """How an epoch ended."""

    rate: float
    loss: float
    accuracy: float
    """Like the loss, on the validation set."""


class History(nn.Module):
    """The epochs so far, from which the rate and the end follow. It is saved with the weights."""

    def __init__(self, settings: Fitting) -> None:
        super().__init__()
        self._settings = settings
        self.epochs: list[Epoch] = []
        self.cpu_seconds = 0.0

    def record(self, loss: float, accuracy: float) -> None:
        """Note an epoch's validation figures."""
        self.epochs.append(Epoch(self.rate, math.inf if math.isnan(loss) else loss, accuracy))

    @property
    def best(self) -> Epoch:
        """The first epoch with the least loss."""
        return min(self.epochs, key=lambda epoch: epoch.loss)

    @property
    def stale_epochs(self) -> int:
        """How many epochs have passed since the best one."""
        return len(self.epochs) - 1 - self.epochs.index(self.best) if self.epochs else 0

    @property
    def rate(self) -> float:
        """The next epoch's learning rate."""
        if not self.epochs:
            return self._settings.rate
        return self.epochs[-1].rate * (self._settings.decay if self.stale_epochs else 1)

    def should_stop(self) -> bool:
        """Tell whether patience has run out."""
        return self.stale_epochs >= self._settings.patience

    def get_extra_state(self) -> Any:
        return list(map(tuple, self.epochs)), self.cpu_seconds

    def set_extra_state(self, state: Any) -> None:
        self.epochs, self.cpu_seconds = [Epoch(*epoch) for epoch in state[0]], state[1]


def fit(
    best: nn.Module,
    settings: Fitting,
    train: Examples,
    validation: Examples,
    path: Path,
    recipe: str,
) -> History:
    """Train a network, or go on training it, and leave it with its best epoch's weights.

    Each process takes a share of every batch, so the settings mean the same for any number of them.
    """
    batch = min(settings.batch, train.count)
    if batch < 2 * processes():
        raise InputError(f"a batch of {batch} is too small for {processes()} processes")
    network = copy.deepcopy(best.to(best_device()).eval())
    shared = replicated(network)
    optimiser = _optimiser(network, settings)
    history = History(settings)
    rounds_per_epoch = -(-train.count // max(_ROUND_EXAMPLES, 2 * batch))

    @lru_cache(maxsize=1)
    def batches_of(epoch: int) -> list[Indices]:
        random = np.random.default_rng(stable_hash(f"{recipe} epoch {epoch}"))
        order = train.draw(train.count, random) if train.draw else random.permutation(train.count)
        whole_batches = order[: len(order) // batch * batch].reshape(-1, batch)
        return np.array_split(whole_batches, rounds_per_epoch)

    def run_round(number: int, _: np.random.Generator) -> float:
        started = time.process_time()
        epoch, part = divmod(number, rounds_per_epoch)
        set_learning_rate(optimiser, history.rate)
        shared.train()
        losses = []
        for numbers in batches_of(epoch)[part]:
            inputs, targets = _tensors(train.take(numbers[rank() :: processes()]))
            total = nn.functional.cross_entropy(shared(inputs), targets, reduction="sum")
            loss = total * processes() / batch
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            optimiser.step()
            losses.append(loss.detach())
        if part == rounds_per_epoch - 1:
            history.record(*from_leader(_validate(network, validation) if rank() == 0 else (0, 0)))
            if not history.stale_epochs:
                best.load_state_dict(network.state_dict())
        history.cpu_seconds += time.process_time() - started
        return float(torch.stack(losses).mean())

    parts: Parts = {"network": best, "latest": network, "optimiser": optimiser, "history": history}
    rounds = settings.epochs * rounds_per_epoch
    train_in_rounds(path, recipe, rounds, parts, run_round, history.should_stop)
    return history


def _optimiser(network: nn.Module, settings: Fitting) -> torch.optim.Optimizer:
    parameters = [parameter for parameter in network.parameters() if parameter.requires_grad]
    if settings.optimiser == "adam":
        return torch.optim.Adam(parameters, fused=True)
    return torch.optim.SGD(parameters, momentum=_MOMENTUM, nesterov=True, fused=True)


def _tensors(batch: Batch) -> list[Tensor]:
    return [torch.from_numpy(array).to(best_device()) for array in batch]


@torch.no_grad()
def _validate(network: nn.Module, examples: Examples) -> tuple[float, float]:
    network.eval()
    loss = right = 0.0
    for numbers in torch.split(torch.arange(examples.count), _VALIDATION_BATCH):
        inputs, targets = _tensors(examples.take(numbers.numpy()))
        logits = network(inputs)
        loss += float(nn.functional.cross_entropy(logits, targets, reduction="sum"))
        right += float((logits.argmax(1) == targets).sum())
    return loss / examples.count, right / examples.count
