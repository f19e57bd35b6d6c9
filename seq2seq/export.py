"""Turns a torch network into the int8 ONNX graph that serves it."""

import logging
import tempfile
import warnings
from pathlib import Path
from typing import Any

import torch
from numpy.typing import NDArray
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from seq2seq.graph import INPUTS, OUTPUTS, Graph
from seq2seq.network import Memory, Network, State

_DYNAMIC_AXES = {
    "tokens": {0: "rows", 1: "length"},
    "speakers": {0: "rows", 1: "length"},
    "positions": {0: "wanted"},
    "hidden": {1: "rows"},
    "cell": {1: "rows"},
    "keys": {0: "rows", 2: "own"},
    "values": {0: "rows", 2: "own"},
    "seen": {0: "rows", 1: "own"},
    "shared_keys": {2: "shared"},
    "shared_values": {2: "shared"},
    "shared_seen": {1: "shared"},
    "probabilities": {0: "rows", 1: "wanted"},
    "new_hidden": {1: "rows"},
    "new_cell": {1: "rows"},
    "new_keys": {0: "rows", 2: "new_own"},
    "new_values": {0: "rows", 2: "new_own"},
    "new_seen": {0: "rows", 1: "new_own"},
    "features": {0: "rows", 1: "length"},
}


class _Step(nn.Module):
    """The network with flat inputs and outputs. It predicts only at `positions`, to save time."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(
        self, tokens: Tensor, speakers: Tensor, positions: Tensor, *flat: Tensor
    ) -> tuple[Tensor, ...]:
        state = State(flat[0], flat[1], Memory(*flat[2:5]), Memory(*flat[5:]))
        prediction, state = self.network(tokens, speakers, state)
        probabilities = self.network.distribution(prediction.at(slice(None), positions))
        return probabilities, state.hidden, state.cell, *state.own, prediction.features


def eager_graph(network: Network) -> Graph:
    """Run the torch network itself as a graph: slower, but exact and ready at once."""

    @torch.no_grad()
    def run(inputs: dict[str, NDArray[Any]]) -> list[NDArray[Any]]:
        device = network.output_bias.device
        tensors = [torch.tensor(inputs[name], device=device) for name in INPUTS]
        return [output.cpu().numpy() for output in _Step(network).eval()(*tensors)]

    return run


def export_graph(network: Network) -> bytes:
    """Return the serialised int8 graph. The network ends up on the CPU."""
    network = network.cpu().eval()
    tokens = torch.zeros(2, 3, dtype=torch.int64)
    with torch.no_grad():
        _, state = network(tokens, tokens, network.empty_state(2))
    shared = [part[:1].clone() for part in state.own]
    example = (
        tokens,
        tokens.clone(),
        torch.arange(2),
        state.hidden,
        state.cell,
        *state.own,
        *shared,
    )
    return export_int8(_Step(network), example, INPUTS, OUTPUTS, _DYNAMIC_AXES)


def export_int8(
    module: nn.Module,
    example: tuple[Tensor, ...],
    inputs: tuple[str, ...],
    outputs: tuple[str, ...],
    dynamic_axes: dict[str, dict[int, str]],
) -> bytes:
    """Trace `module` on `example`, and quantise its matrices."""
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        # The tracing exporter is deprecated, but its successor fixes the length and keeps fp32.
        warnings.simplefilter("ignore")
        exact, quantised = Path(folder, "exact.onnx"), Path(folder, "int8.onnx")
        torch.onnx.export(
            module.eval(),
            example,
            exact,
            input_names=inputs,
            output_names=outputs,
            dynamic_axes=dynamic_axes,
            opset_version=17,
            dynamo=False,
        )
        logging.disable(logging.WARNING)  # the quantiser sends advice to the root logger
        try:
            # `reduce_range` keeps CPUs without VNNI from saturating.
            quantize_dynamic(
                exact, quantised, weight_type=QuantType.QInt8, per_channel=True, reduce_range=True
            )
        finally:
            logging.disable(logging.NOTSET)
        return quantised.read_bytes()
