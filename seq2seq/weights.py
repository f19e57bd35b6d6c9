"""A torch network as a model folder's files."""

import safetensors.torch
from torch import nn

from seq2seq.export import export_graph
from seq2seq.model_files import GRAPH, WEIGHTS
from seq2seq.network import Network


def network_files(network: Network) -> dict[str, bytes]:
    return {WEIGHTS: serialize_weights(network), GRAPH: export_graph(network)}


def serialize_weights(module: nn.Module) -> bytes:
    # Half precision halves the file, and is still far finer than an int8 graph.
    halves = {name: value.cpu().half() for name, value in module.state_dict().items()}
    return safetensors.torch.save(halves)
