"""The one training loop: epochs, measurements, checkpoints and early stopping."""

import io
import math
import pickle
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from seq2seq import cluster
from seq2seq.atomic import staged
from seq2seq.errors import UserError
from seq2seq.hardware import fastest_dtype
from seq2seq.network import Network
from seq2seq.objective import Objective, predict, slices
from seq2seq.optimizers import build_optimizers, learning_rate_scale
from seq2seq.sequences import Example, bucket, pad
from seq2seq.settings import TrainingSettings

_MIN_STEPS_PER_EPOCH = 32  # small corpora get smaller batches, or they would hardly be learned
_MEASURED_TRAINING_BATCHES = 8


class DivergedError(UserError):
    """The gradient is no longer finite."""


class Figures(NamedTuple):
    loss: float  # nats per token
    accuracy: float


class EpochReport(NamedTuple):
    epoch: int
    training: Figures  # on a fixed sample, without dropout
    validation: Figures | None


class Trainer:
    """Trains `network` in place, going on from `checkpoint` if that file exists.

    Batch order and dropout depend only on the seed and the step, so a resumed run is exact. Under
    `torchrun`, each process takes its share of every batch, and only the first uses `checkpoint`.
    """

    def __init__(
        self,
        network: Network,
        training: Sequence[Example],
        validation: Sequence[Example],
        settings: TrainingSettings,
        checkpoint: Path,
        device: torch.device,
    ) -> None:
        self.network = network.to(device)
        self.settings, self.checkpoint, self.device = settings, checkpoint, device
        self.dtype = fastest_dtype(device)
        self.optimizers = build_optimizers(network, settings, self.dtype)
        tokens = sum(len(example.weights) for example in training)
        shuffled = [training[index] for index in self._shuffle(len(training), epoch=0)]
        self.batches = bucket(shuffled, min(settings.batch_tokens, tokens // _MIN_STEPS_PER_EPOCH))
        self.validation_batches = bucket(validation, settings.batch_tokens)
        self.total_steps = settings.epochs * len(self.batches)
        self.step = 0
        self.reports: list[EpochReport] = []
        self.best_weights: dict[str, Tensor] = {}
        if saved := cluster.from_leader(self._load):
            self._restore(saved)
        self._objective = cluster.in_parallel(Objective(network, self.dtype))

    @property
    def best_epoch(self) -> int:
        """The epoch with the lowest validation loss; without validation data, the last."""
        losses = [
            (report.validation.loss, report.epoch) for report in self.reports if report.validation
        ]
        return min(losses)[1] if losses else len(self.reports)

    def epochs(self, on_step: Callable[[], object]) -> Iterator[EpochReport]:
        """Train, yielding after each epoch. At the end the network holds the best epoch."""
        while (
            self.step < self.total_steps
            and len(self.reports) - self.best_epoch < self.settings.patience
        ):
            self._train_epoch(on_step)
            self.reports.append(cluster.from_leader(self._report))
            if self.best_epoch == len(self.reports):
                weights = self.network.state_dict()
                self.best_weights = {name: value.clone() for name, value in weights.items()}
            self._save()
            yield self.reports[-1]
        self.network.load_state_dict(self.best_weights)

    def _train_epoch(self, on_step: Callable[[], object]) -> None:
        self.network.train()
        saved_at = time.monotonic()
        order = self._shuffle(len(self.batches), epoch=len(self.reports) + 1)
        for index in order[self.step % len(order) :]:
            if time.monotonic() - saved_at >= self.settings.checkpoint_minutes * 60:
                self._save()
                saved_at = time.monotonic()
            self.learn(self.batches[index])
            self.step += 1
            on_step()

    def learn(self, batch: Sequence[Example]) -> None:
        rank, processes = cluster.rank(), cluster.size()
        torch.manual_seed((self.settings.seed * 1_000_003 + self.step) * processes + rank)
        self.network.zero_grad()
        # Gradients are averaged over the processes. One that has no share of a small batch adds 0.
        share = batch[rank::processes]
        scale = processes / sum(float(each.weights.sum()) for each in batch) if share else 0
        self._objective(*self._tensors(share or batch[:1]), scale).backward()
        if not math.isfinite(torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)):
            raise DivergedError("Training diverged. Lower `learning_rate` and train again.")
        rate = self.settings.learning_rate * learning_rate_scale(self.step, self.total_steps)
        for optimizer in self.optimizers:
            for group in optimizer.param_groups:
                group["lr"] = rate
            optimizer.step()

    def _tensors(self, batch: Sequence[Example]) -> list[Tensor]:
        return [torch.from_numpy(part).to(self.device) for part in pad(batch)]

    def _report(self) -> EpochReport:
        self.network.eval()
        sample = self._shuffle(len(self.batches), epoch=0)[:_MEASURED_TRAINING_BATCHES]
        return EpochReport(
            len(self.reports) + 1,
            self._measure([self.batches[index] for index in sample]),
            self._measure(self.validation_batches) if self.validation_batches else None,
        )

    @torch.no_grad()
    def _measure(self, batches: Sequence[Sequence[Example]]) -> Figures:
        loss = correct = total = 0.0
        for batch in batches:
            for prediction, targets, weights in slices(
                *predict(self.network, *self._tensors(batch))
            ):
                probabilities = self.network.distribution(prediction)
                loss -= float(probabilities.gather(1, targets[:, None])[:, 0].log() @ weights)
                correct += float(weights[probabilities.argmax(1) == targets].sum())
                total += float(weights.sum())
        return Figures(loss / total, correct / total)

    def _shuffle(self, count: int, epoch: int) -> list[int]:
        return list(np.random.default_rng([self.settings.seed, epoch]).permutation(count))

    def _save(self) -> None:
        if cluster.rank():
            return
        saved = {
            "step": self.step,
            "reports": self.reports,
            "weights": self.network.state_dict(),
            "best_weights": self.best_weights,
            "optimizers": [optimizer.state_dict() for optimizer in self.optimizers],
        }
        torch.save(saved, content := io.BytesIO())  # into a file, it garbles a full disk's error
        with staged(self.checkpoint) as draft:
            draft.write_bytes(content.getbuffer())

    def _load(self) -> dict[str, Any]:
        if not self.checkpoint.exists():
            return {}
        try:
            with torch.serialization.safe_globals([EpochReport, Figures]):
                return dict(torch.load(self.checkpoint, map_location="cpu", weights_only=True))
        except (RuntimeError, EOFError, OSError, pickle.UnpicklingError) as error:
            raise UserError(
                f"The checkpoint {self.checkpoint} is damaged. Start the training again."
            ) from error

    def _restore(self, saved: dict[str, Any]) -> None:
        self.step, self.reports = saved["step"], saved["reports"]
        self.best_weights = saved["best_weights"]
        self.network.load_state_dict(saved["weights"])
        for optimizer, state in zip(self.optimizers, saved["optimizers"], strict=True):
            optimizer.load_state_dict(state)
