"""The exported network as a function of NumPy arrays, and the state that it carries."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from seq2seq.sequences import Floats, Ints
from seq2seq.settings import NetworkSettings

# Takes arrays by name, and returns its outputs in order.
Graph = Callable[[dict[str, NDArray[Any]]], list[NDArray[Any]]]


class GraphState(NamedTuple):
    """`seq2seq.network.State`, flattened."""

    hidden: Floats
    cell: Floats
    keys: Floats
    values: Floats
    seen: Ints
    shared_keys: Floats
    shared_values: Floats
    shared_seen: Ints

    @classmethod
    def empty(cls, settings: NetworkSettings) -> "GraphState":
        zeros = np.zeros((settings.layers, 1, settings.hidden_size), np.float32)
        keys = np.zeros((1, settings.attention_heads + 1, 0, settings.head_size), np.float32)
        memory = (keys, keys[:, 1:], np.zeros((1, 0), np.int64))
        return cls(zeros, zeros, *memory, *memory)

    def share(self, window: int) -> "GraphState":
        """Move a single row's memory to the shared side, keeping the last `window` tokens."""
        return self._replace(
            keys=self.keys[:, :, :0],
            values=self.values[:, :, :0],
            seen=self.seen[:, :0],
            shared_keys=np.concatenate([self.shared_keys, self.keys], 2)[:, :, -window:],
            shared_values=np.concatenate([self.shared_values, self.values], 2)[:, :, -window:],
            shared_seen=np.concatenate([self.shared_seen, self.seen], 1)[:, -window:],
        )

    def forget(self, window: int) -> "GraphState":
        """Drop the memory that attention cannot reach, once each row's own fills `window`."""
        if self.seen.shape[1] <= window:
            return self
        return self._replace(
            keys=self.keys[:, :, -window:],
            values=self.values[:, :, -window:],
            seen=self.seen[:, -window:],
        )

    def take(self, rows: Ints) -> "GraphState":
        """Keep these rows; naming one several times branches it."""
        return self._replace(
            hidden=self.hidden[:, rows],
            cell=self.cell[:, rows],
            keys=self.keys[rows],
            values=self.values[rows],
            seen=self.seen[rows],
        )


INPUTS = ("tokens", "speakers", "positions", *GraphState._fields)
CHANGED_STATE = ("new_hidden", "new_cell", "new_keys", "new_values", "new_seen")
OUTPUTS = ("probabilities", *CHANGED_STATE, "features")  # format 1 has no features


def load_graph(serialized: bytes) -> Graph:
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    # A step is too small to gain from more threads, and idle ones would spin.
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(serialized, options, ["CPUExecutionProvider"])
    # Export drops the inputs that a network without attention never reads.
    names = [node.name for node in session.get_inputs()]
    return lambda inputs: list(session.run(None, {name: inputs[name] for name in names}))
