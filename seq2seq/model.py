"""A tokenizer and a graph, ready to read and score text without torch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from seq2seq.graph import Graph, GraphState
from seq2seq.sequences import Document, Example, Floats, Ints, Segment, join, lay_out, pad
from seq2seq.settings import NetworkSettings
from seq2seq.tokenizer import EOS, OPENING, Tokenizer

_STRIDE = 128  # tokens read per call, so that memory does not grow with the text
_SCORED_ROWS = 4


class Context(NamedTuple):
    """Text that has been read, up to the start of a segment by `speaker`."""

    speaker: int
    probabilities: Floats  # [V], of that segment's first token
    state: GraphState


@dataclass(frozen=True)
class Model:
    settings: NetworkSettings
    tokenizer: Tokenizer
    graph: Graph

    def step(
        self, tokens: Ints, speakers: Ints, state: GraphState, last_only: bool = False
    ) -> tuple[Floats, GraphState]:
        """Read `tokens` [B, T]; return next-token probabilities [B, T or 1, V] and the state."""
        positions = np.arange(tokens.shape[1], dtype=np.int64)[-1 if last_only else 0 :]
        inputs = {"tokens": tokens, "speakers": speakers, "positions": positions}
        probabilities, *changed = self.graph(inputs | state._asdict())
        return probabilities, GraphState._make([*changed, *state[len(changed) :]])

    def read(self, document: Document, speaker: int, opening: bool = True) -> Context:
        """Read `document`, which without `opening` is taken to have lost its beginning."""
        *_, example = self._lay_out([*document, Segment("", speaker)])
        example.tokens[0] = OPENING if opening or self.settings.reverse_request else EOS
        state = GraphState.empty(self.settings)
        for piece in _strides(example):
            probabilities, state = self._advance(piece, state, last_only=True)
        return Context(speaker, probabilities[-1], state)

    def opens(self, segment: Segment) -> bool:
        """Say whether `segment` is likelier as a document's start than after a cut."""
        tokens, speakers, _ = join([segment], [self.tokenizer.encode(segment.text)[:_STRIDE]])
        inputs = np.tile(tokens[:-1], (2, 1))
        inputs[:, 0] = OPENING, EOS
        state = GraphState.empty(self.settings).take(np.zeros(2, np.int64))
        probabilities, _ = self.step(inputs, np.tile(speakers, (2, 1)), state)
        as_start, after_cut = log(probabilities[:, np.arange(len(speakers)), tokens[1:]]).sum(1)
        return bool(as_start >= after_cut)

    def score(self, context: Context, continuations: Sequence[list[int]]) -> Floats:
        """Return the log probability of each list of tokens, EOS included, after `context`."""
        scores = np.zeros(len(continuations), np.float32)
        # A few of like length at a time: padding all to the longest would double the work.
        order = np.argsort([len(tokens) for tokens in continuations], kind="stable")
        for rows in np.split(order, range(_SCORED_ROWS, len(order), _SCORED_ROWS)):
            scores[rows] = self._score_batch(context, [continuations[row] for row in rows])
        return scores

    def _score_batch(self, context: Context, continuations: Sequence[list[int]]) -> Floats:
        segment = [Segment("", context.speaker)]
        tokens, speakers, weights = pad([join(segment, [each]) for each in continuations])
        likelihoods = context.probabilities[tokens[:, 1:2]]
        if tokens.shape[1] > 2:
            state = context.state.take(np.zeros(len(tokens), np.int64))
            probabilities, _ = self.step(tokens[:, 1:-1], speakers[:, 1:], state)
            later = np.take_along_axis(probabilities, tokens[:, 2:, None], 2)[:, :, 0]
            likelihoods = np.concatenate([likelihoods, later], 1)
        return np.asarray((log(likelihoods) * weights).sum(1))

    def segment_bits(self, document: Document) -> list[float]:
        """Return the bits that each segment but the first costs, EOS included."""
        bits: list[float] = []
        for example in self._lay_out(document):
            state, likelihoods = GraphState.empty(self.settings), []
            for piece in _strides(example):
                probabilities, state = self._advance(piece, state)
                likelihoods.append(probabilities[np.arange(len(probabilities)), piece.tokens[1:]])
            running = -np.log2(np.e) * log(np.concatenate(likelihoods)).cumsum(dtype=np.float64)
            bits += np.diff(running[example.tokens[1:] == EOS]).tolist()
        return bits

    def _lay_out(self, document: Document) -> list[Example]:
        return list(lay_out(document, self.tokenizer, self.settings.reverse_request))

    def _advance(
        self, piece: Example, state: GraphState, last_only: bool = False
    ) -> tuple[Floats, GraphState]:
        tokens, speakers = piece.tokens[None, :-1], piece.speakers[None]
        probabilities, state = self.step(tokens, speakers, state, last_only)
        return probabilities[0], state.share(self.settings.attention_window)


def log(probabilities: Floats) -> Floats:
    """A logarithm that stays finite where a probability has underflowed."""
    return np.asarray(np.log(np.maximum(probabilities, 1e-37)))


def _strides(example: Example) -> list[Example]:
    tokens, speakers, weights = example
    return [
        Example(
            tokens[at : at + _STRIDE + 1], speakers[at : at + _STRIDE], weights[at : at + _STRIDE]
        )
        for at in range(0, len(weights), _STRIDE)
    ]
