"""The processes of a `torchrun`. Without one, this process is a cluster of one."""

import atexit
from collections.abc import Callable
from typing import Any, TypeVar, cast

import torch
from torch import distributed, nn

Value = TypeVar("Value")


def join(device: torch.device) -> None:
    if distributed.is_available() and distributed.is_torchelastic_launched():
        if device.type == "cuda":
            torch.cuda.set_device(device)
        distributed.init_process_group("nccl" if device.type == "cuda" else "gloo")
        atexit.register(distributed.destroy_process_group)


def size() -> int:
    has_joined = distributed.is_available() and distributed.is_initialized()
    return distributed.get_world_size() if has_joined else 1


def rank() -> int:
    return distributed.get_rank() if size() > 1 else 0


def from_leader(make: Callable[[], Value]) -> Value:
    """Call `make` in the first process only, and return its value in all."""
    if rank():
        return cast(Value, receive())
    value = make()
    if size() > 1:
        distributed.broadcast_object_list([value])
    return value


def receive() -> Any:
    box = [None]
    distributed.broadcast_object_list(box)
    return box[0]


def in_parallel(module: nn.Module) -> nn.Module:
    return nn.parallel.DistributedDataParallel(module) if size() > 1 else module
