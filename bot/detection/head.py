"""The detector's own network, on top of what the LSTM made of a reply.

Shapes: B replies, M measures, E the LSTM's feature size.
"""

import torch
from torch import Tensor, nn

_MEMBERS = 3
_SUMMARY_SIZE = 32
_HIDDEN_SIZE = 64


class _Standard(nn.Module):
    """Centres and scales its input as the training data was."""

    def __init__(self, *shape: int) -> None:
        super().__init__()
        self.mean, self.spread = nn.Buffer(torch.zeros(shape)), nn.Buffer(torch.ones(shape))

    def fit(self, examples: Tensor) -> None:
        self.mean.copy_(examples.mean(0))
        self.spread.copy_(examples.std(0, correction=0) + 0.05)

    def forward(self, inputs: Tensor) -> Tensor:
        # Int8 scales are set per batch, so one outlier would blur every other input.
        return ((inputs - self.mean) / self.spread).clamp(-5, 5)


def _classifier(inputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, _HIDDEN_SIZE), nn.GELU(), nn.Linear(_HIDDEN_SIZE, 4))


class _Member(nn.Module):
    def __init__(self, measures: int, features: int) -> None:
        super().__init__()
        self.reply = nn.Linear(2 * features, _SUMMARY_SIZE)
        self.message = nn.Linear(2 * features, _SUMMARY_SIZE)
        self.classifier = _classifier(measures + 3 * _SUMMARY_SIZE)

    def forward(self, measures: Tensor, features: Tensor) -> Tensor:
        reply = self.reply(features[:, :2].flatten(1)).tanh()
        message = self.message(features[:, 2:].flatten(1)).tanh()
        logits: Tensor = self.classifier(torch.cat([measures, reply, message, reply * message], 1))
        return logits


class Head(nn.Module):
    """Several small networks, averaged: the labels are too few for one to be steady."""

    def __init__(self, measures: int, features: int) -> None:
        super().__init__()
        self.measure_norm = _Standard(measures)
        self.feature_norm = _Standard(4, features)
        self.dropout = nn.Dropout(0.6)
        self.plain = _classifier(measures)  # blind to the features, which are easy to overfit
        self.members = nn.ModuleList(_Member(measures, features) for _ in range(_MEMBERS))

    def standardise(self, measures: Tensor, features: Tensor) -> None:
        self.measure_norm.fit(measures)
        self.feature_norm.fit(features)

    def logits(self, measures: Tensor, features: Tensor) -> Tensor:
        """Return [members, B, 4], for O, T, X and specific."""
        measures, features = self.measure_norm(measures), self.dropout(self.feature_norm(features))
        votes = [member(measures, features) for member in self.members]
        return torch.stack([self.plain(measures), *votes])

    def forward(self, measures: Tensor, features: Tensor) -> Tensor:
        """Return the fields of `Verdict`, [B, 4]."""
        logits = self.logits(measures, features)
        return torch.cat([logits[..., :3].softmax(2), logits[..., 3:].sigmoid()], 2).mean(0)
