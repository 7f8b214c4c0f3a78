"""Training in the several processes that `torchrun` starts. Alone, each of these does nothing."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

import torch
from torch import distributed, nn

_Value = TypeVar("_Value")


@contextmanager
def process_group() -> Iterator[bool]:
    """Join the other processes for a while. Give True to the leader, which alone writes files."""
    if not distributed.is_torchelastic_launched():
        yield True
        return
    if torch.cuda.is_available():
        torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
    distributed.init_process_group("nccl" if torch.cuda.is_available() else "gloo")
    try:
        yield rank() == 0
        distributed.barrier()
    finally:
        distributed.destroy_process_group()


def rank() -> int:
    """Return this process's number; the leader's is zero."""
    return distributed.get_rank() if distributed.is_initialized() else 0


def processes() -> int:
    """Return how many processes share the training."""
    return distributed.get_world_size() if distributed.is_initialized() else 1


def from_leader(value: _Value) -> _Value:
    """Return the leader's value in every process."""
    values = [value]
    if distributed.is_initialized():
        distributed.broadcast_object_list(values)
    return values[0]


def replicated(network: nn.Module) -> nn.Module:
    """Return a network whose gradients are averaged over the processes."""
    return nn.parallel.DistributedDataParallel(network) if distributed.is_initialized() else network
