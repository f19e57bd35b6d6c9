"""Chooses where, and at what precision, to train."""

import ctypes
import os
import platform

import joblib
import torch

from seq2seq.errors import UserError

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def choose_device(name: str) -> torch.device:
    """Return the device called `name`, or for "auto" the fastest one present."""
    present = {
        "cuda": torch.cuda.is_available(),
        "mps": torch.backends.mps.is_available()
        and "LOCAL_RANK" not in os.environ,  # gloo lacks it
        "cpu": True,
    }
    if name == "auto":
        name = next(kind for kind, is_present in present.items() if is_present)
    if not present[name]:
        raise UserError(
            f"This torch build finds no {name} device. Set `device: auto`, or install a torch "
            "that supports it (for CUDA: `make setup TORCH=cuda`)."
        )
    if name != "cuda":
        return torch.device(name)
    if (index := int(os.environ.get("LOCAL_RANK", 0))) >= torch.cuda.device_count():
        raise UserError("There are more processes than GPUs. Lower torchrun's --nproc-per-node.")
    return torch.device(name, index)


def prepare_cpu() -> None:
    # torch counts the machine's cores, and would overrun a container's CPU quota.
    torch.set_num_threads(min(torch.get_num_threads(), joblib.cpu_count()))
    # oneDNN would keep scratch memory for a thousand batch shapes.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "8")
    if platform.libc_ver()[0] == "glibc":
        # It would hand each step's tensors back to the kernel, and fault them in again: 12% slower.
        for option, value in ((_M_MMAP_THRESHOLD, 2**25), (_M_TRIM_THRESHOLD, 2**28)):
            ctypes.CDLL(None).mallopt(option, value)


def fastest_dtype(device: torch.device) -> torch.dtype:
    """Return bfloat16 where the hardware computes in it; emulated, it is far slower than fp32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.bfloat16 if native else torch.float32
