"""What training minimises: the weighted negative log likelihood of a batch."""

from collections.abc import Iterator

import torch
from torch import Tensor, nn

from seq2seq.network import Network, Prediction

_SLICE_ROWS = 512


def predict(
    network: Network, tokens: Tensor, speakers: Tensor, weights: Tensor
) -> tuple[Prediction, Tensor, Tensor]:
    """Return the prediction, target and weight at each position that has a weight."""
    prediction, _ = network(tokens[:, :-1], speakers, network.empty_state(len(tokens)))
    scored = weights.nonzero(as_tuple=True)
    return prediction.at(*scored), tokens[:, 1:][scored], weights[scored]


def slices(
    prediction: Prediction, targets: Tensor, weights: Tensor
) -> Iterator[tuple[Prediction, Tensor, Tensor]]:
    """Cut the positions into pieces whose [N, V] tensors are small."""
    pieces = (torch.split(whole, _SLICE_ROWS) for whole in (*prediction, targets, weights))
    for *parts, wanted, weight in zip(*pieces, strict=True):
        yield Prediction(*parts), wanted, weight


class Objective(nn.Module):
    def __init__(self, network: Network, dtype: torch.dtype) -> None:
        super().__init__()
        self.network, self._is_mixed = network, dtype == torch.bfloat16

    def forward(self, tokens: Tensor, speakers: Tensor, weights: Tensor, scale: float) -> Tensor:
        """Return a stand-in with the gradient of `scale` times the loss, but not its value.

        The output layer is differentiated here, a slice at a time, so that its tensors stay in
        cache. One backward pass is left, as DistributedDataParallel needs.
        """
        network = self.network
        autocast = torch.autocast(tokens.device.type, torch.bfloat16, self._is_mixed, False)
        with autocast:
            predicted = predict(network, tokens, speakers, weights)
        output_layer = network.token_embedding.weight, network.output_bias
        totals = [torch.zeros_like(each) for each in output_layer]
        terms = []
        for (features, copy_weights, copy_tokens), wanted, weight in slices(*predicted):
            leaves = features.detach().requires_grad_(), copy_weights.detach().requires_grad_()
            with autocast:
                likelihood = network.log_likelihood(Prediction(*leaves, copy_tokens), wanted)
            gradients = torch.autograd.grad(likelihood, (*leaves, *output_layer), -scale * weight)
            terms += [(features * gradients[0]).sum(), (copy_weights * gradients[1]).sum()]
            for total, gradient in zip(totals, gradients[2:], strict=True):
                total += gradient
        terms += [(each * total).sum() for each, total in zip(output_layer, totals, strict=True)]
        return torch.stack([term.float() for term in terms]).sum()
