from dataclasses import replace

import numpy as np
import pytest
import torch

from seq2seq.export import export_graph
from seq2seq.graph import load_graph
from seq2seq.sequences import Segment, lay_out
from tests.support import TOKENIZER, eager_model, tiny_network

# Longer than both the attention window and the stride that the graph is read in.
DOCUMENT = [Segment("猫が好きですか?犬🐕", 0), Segment("はい。犬が好きです", 1)] * 9
SHAPES = [{}, {"layers": 2}, {"attention_heads": 0}]


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_training_likelihood_equals_what_is_served(shape):
    network = tiny_network(**shape).eval()
    (example,) = lay_out(DOCUMENT, TOKENIZER, reverse_request=False)
    tokens, speakers = torch.tensor(example.tokens), torch.tensor(example.speakers)
    with torch.no_grad():
        prediction, _ = network(tokens[None, :-1], speakers[None], network.empty_state(1))
        nats = -network.log_likelihood(prediction.at(0), tokens[1:])
        assert torch.allclose(network.distribution(prediction).sum(-1), torch.tensor(1.0))
    first_segment = len(TOKENIZER.encode(DOCUMENT[0].text)) + 1
    served = sum(eager_model(network).segment_bits(DOCUMENT))
    assert served == pytest.approx(float(nats[first_segment:].sum()) / np.log(2), rel=1e-4)


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_int8_graph_agrees_with_the_network(shape):
    network = tiny_network(**shape)
    serialized = export_graph(network)
    assert b"DynamicQuantizeLSTM" in serialized
    exact = eager_model(network)
    quantised = replace(exact, graph=load_graph(serialized))
    assert quantised.segment_bits(DOCUMENT) == pytest.approx(exact.segment_bits(DOCUMENT), abs=0.4)
    replies = [TOKENIZER.encode(text) for text in ["はい", "猫が好きです", "犬"]]
    scores = [model.score(model.read(DOCUMENT, 0), replies) for model in (exact, quantised)]
    for right, rounded in zip(*scores, strict=True):
        assert rounded.log_probabilities == pytest.approx(right.log_probabilities, abs=0.2)
        assert rounded.features == pytest.approx(right.features, abs=0.3)


def test_the_pointer_raises_only_tokens_within_its_window():
    network = tiny_network()
    with torch.no_grad():
        network.copy_gate.bias.fill_(30)
    probabilities = eager_model(network).read([Segment("犬"), Segment("猫が" * 8)], 1).probabilities
    dog, cat = TOKENIZER.encode("犬 猫")[::2]
    assert probabilities[cat] > 0.1
    assert probabilities[dog] < 1e-5
