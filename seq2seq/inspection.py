"""Looks at a stranger's graph before it is run."""

import onnx
from google.protobuf.message import DecodeError


def is_self_contained(serialized: bytes) -> bool:
    """Say whether the graph is plain arithmetic: no loop, function or tensor in another file."""
    try:
        model = onnx.load_model_from_string(serialized)
    except DecodeError:
        return False
    attributes = [attribute for node in model.graph.node for attribute in node.attribute]
    nests = any(
        each.HasField("g") or each.graphs or each.HasField("sparse_tensor") for each in attributes
    )
    tensors = [
        *model.graph.initializer,
        *(t for each in attributes for t in (each.t, *each.tensors)),
    ]
    reaches_out = any(tensor.external_data for tensor in tensors)
    return not (nests or reaches_out or model.functions or model.graph.sparse_initializer)
