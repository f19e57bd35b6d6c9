"""Muon for the hidden matrices, AdamW for the rest, and their learning-rate schedule."""

from typing import Any

import torch
from torch import Tensor
from torch.optim import AdamW, Optimizer

from seq2seq.network import Network
from seq2seq.settings import TrainingSettings

_MOMENTUM = 0.95
_WARM_UP_SHARE = 0.02
_FALL_SHARE = 0.7


class Muon(Optimizer):
    """Momentum, orthogonalised and scaled to the size of an AdamW step (Jordan et al., 2024).

    `torch.optim.Muon` always works in bfloat16, which takes seconds a step on a CPU without it.
    """

    def __init__(self, matrices: list[Tensor], weight_decay: float, dtype: torch.dtype) -> None:
        super().__init__(matrices, {"lr": 0.0, "weight_decay": weight_decay})
        self.dtype = dtype

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        (group,) = self.param_groups
        for matrix in group["params"]:
            momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix))
            momentum.lerp_(matrix.grad, 1 - _MOMENTUM)
            update = _orthogonalise(matrix.grad.lerp(momentum, _MOMENTUM).to(self.dtype))
            matrix.mul_(1 - group["lr"] * group["weight_decay"])
            matrix.sub_(update, alpha=group["lr"] * 0.2 * max(matrix.shape) ** 0.5)


def _orthogonalise(matrix: Tensor) -> Tensor:
    """Push every singular value towards 1 with five quintic Newton-Schulz steps."""
    if matrix.size(0) > matrix.size(1):
        return _orthogonalise(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = matrix.addmm(
            gram.addmm(gram, gram, beta=-4.775, alpha=2.0315), matrix, beta=3.4445
        )
    return matrix


def build_optimizers(
    network: Network, settings: TrainingSettings, dtype: torch.dtype
) -> list[Optimizer]:
    matrices: list[Tensor] = []
    decayed: list[Tensor] = []
    undecayed: list[Tensor] = []
    for name, parameter in network.named_parameters():
        if parameter.dim() == 1 or "bias" in name:
            undecayed.append(parameter)
        elif settings.optimizer == "adamw" or "embedding" in name or len(parameter) == 1:
            decayed.append(parameter)
        else:
            matrices.append(parameter)
    groups: list[dict[str, Any]] = [{"params": decayed}, {"params": undecayed, "weight_decay": 0}]
    adamw = AdamW(groups, betas=(0.9, 0.98), weight_decay=settings.weight_decay, fused=True)
    return [adamw, Muon(matrices, settings.weight_decay, dtype)] if matrices else [adamw]


def learning_rate_scale(step: int, total_steps: int) -> float:
    """Warm up briefly, hold, then fall linearly towards 0."""
    rise = (step + 1) / (_WARM_UP_SHARE * total_steps + 1)
    fall = (total_steps - step) / (_FALL_SHARE * total_steps)
    return min(rise, 1.0, fall)
