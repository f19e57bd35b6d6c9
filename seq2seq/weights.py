"""A torch network to and from a model folder."""

from pathlib import Path
from typing import Any

import safetensors.torch

from seq2seq.export import export_graph
from seq2seq.model_files import GRAPH, LOSS_PLOT, WEIGHTS, ModelFolder, write_model
from seq2seq.network import Network
from seq2seq.tokenizer import Tokenizer


def save_network(
    folder: Path, network: Network, tokenizer: Tokenizer, record: dict[str, Any], loss_plot: bytes
) -> None:
    # Half precision halves the file, and is still far finer than the int8 graph.
    halves = {name: value.cpu().half() for name, value in network.state_dict().items()}
    files = {
        WEIGHTS: safetensors.torch.save(halves),
        GRAPH: export_graph(network),
        LOSS_PLOT: loss_plot,
    }
    write_model(folder, network.settings, tokenizer, record, files)


def load_network(folder: ModelFolder, dropout: float = 0.0) -> Network:
    network = Network(folder.manifest.network, dropout)
    network.load_state_dict(safetensors.torch.load(folder.read(WEIGHTS)))
    return network
