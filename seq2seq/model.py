"""A tokenizer and a graph, ready to read and score text without torch."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from seq2seq.graph import CHANGED_STATE, Graph, GraphState
from seq2seq.sequences import Document, Example, Floats, Ints, Segment, join, lay_out, pad
from seq2seq.settings import NetworkSettings
from seq2seq.tokenizer import EOS, OPENING, Tokenizer

_STRIDE = 128  # tokens read per call, so that memory does not grow with the text
_SCORED_ROWS = 3


class Step(NamedTuple):
    """What the network makes of T tokens. Position `t` is about the token after the `t`th."""

    probabilities: Floats  # [B, T, V], or only the last position's
    features: Floats  # [B, T, E], what the probabilities were computed from
    state: GraphState


class Context(NamedTuple):
    """Text that has been read, up to where `speaker` goes on."""

    speaker: int
    probabilities: Floats  # [V], of the next token
    features: Floats  # [T, E], of the latest tokens
    state: GraphState


class Continuation(NamedTuple):
    """A segment after a context, and how the network saw each of its tokens, EOS included."""

    tokens: list[int]  # without EOS
    log_probabilities: Floats  # [T]
    features: Floats  # [T, E]
    endings: Floats  # [T], the log probability of EOS in each token's place

    @property
    def finished(self) -> bool:
        """Whether it reached EOS, and not a length limit."""
        return len(self.log_probabilities) > len(self.tokens)

    def cut(self, length: int) -> "Continuation":
        """Return what reading only the first `length` tokens, and then EOS, would give."""
        endings = self.endings[: length + 1]
        scores = np.concatenate([self.log_probabilities[:length], endings[length:]])
        return Continuation(self.tokens[:length], scores, self.features[: length + 1], endings)


@dataclass(frozen=True)
class Model:
    settings: NetworkSettings
    tokenizer: Tokenizer
    graph: Graph

    def step(
        self, tokens: Ints, speakers: Ints, state: GraphState, last_only: bool = False
    ) -> Step:
        """Read `tokens` [B, T]; `speakers` [B, T] says who writes the token after each."""
        positions = np.arange(tokens.shape[1], dtype=np.int64)[-1 if last_only else 0 :]
        inputs = {"tokens": tokens, "speakers": speakers, "positions": positions}
        probabilities, *outputs = self.graph(inputs | state._asdict())
        count = len(CHANGED_STATE)
        (features,) = outputs[count:] or [np.zeros((*tokens.shape, 0), np.float32)]
        return Step(probabilities, features, GraphState._make([*outputs[:count], *state[count:]]))

    def read(
        self, document: Document, speaker: int, opening: bool = True, begun: str = ""
    ) -> Context:
        """Read `document`, then what `speaker` has `begun` to write.

        Without `opening`, the document is taken to have lost its beginning.
        """
        if self.settings.reverse_request and not document:  # it only knows pairs
            document = [Segment("")]
        *_, example = self._lay_out([*document, Segment(begun, speaker)])
        example.tokens[0] = OPENING if opening or self.settings.reverse_request else EOS
        steps = list(self._read_in_strides(example, last_only=True))
        features = np.concatenate([step.features[0] for step in steps])
        return Context(speaker, steps[-1].probabilities[0, -1], features, steps[-1].state)

    def opens(self, segment: Segment) -> bool:
        """Say whether `segment` is likelier as a document's start than after a cut."""
        tokens, speakers, _ = join([segment], [self.tokenizer.encode(segment.text)[:_STRIDE]])
        inputs = np.tile(tokens[:-1], (2, 1))
        inputs[:, 0] = OPENING, EOS
        state = GraphState.empty(self.settings).take(np.zeros(2, np.int64))
        probabilities = self.step(inputs, np.tile(speakers, (2, 1)), state).probabilities
        as_start, after_cut = log(probabilities[:, np.arange(len(speakers)), tokens[1:]]).sum(1)
        return bool(as_start >= after_cut)

    def score(
        self, context: Context, segments: Sequence[list[int]], known: Sequence[Continuation] = ()
    ) -> list[Continuation]:
        """Read each list of tokens, and then EOS, after `context`.

        One that only starts another, or one of the `known` continuations, is not read again.
        """
        unread: list[list[int]] = []
        for segment in sorted(segments, key=len, reverse=True):
            longer = [*unread, *(each.tokens for each in known)]
            if not any(other[: len(segment)] == segment for other in longer):
                unread.append(segment)
        # A few of like length at a time: padding all to the longest would double the work.
        batches = (unread[at : at + _SCORED_ROWS] for at in range(0, len(unread), _SCORED_ROWS))
        read = [*known, *(each for batch in batches for each in self._score_batch(context, batch))]
        return [
            next(each for each in read if each.tokens[: len(segment)] == segment).cut(len(segment))
            for segment in segments
        ]

    def _score_batch(self, context: Context, segments: Sequence[list[int]]) -> list[Continuation]:
        speaker = [Segment("", context.speaker)]
        tokens, speakers, _ = pad([join(speaker, [each]) for each in segments])
        likelihoods = context.probabilities[tokens[:, 1:2]]
        endings = np.full_like(likelihoods, context.probabilities[EOS])
        features = np.tile(context.features[-1], (len(tokens), 1, 1))
        if tokens.shape[1] > 2:
            state = context.state.take(np.zeros(len(tokens), np.int64))
            step = self.step(tokens[:, 1:-1], speakers[:, 1:], state)
            later = np.take_along_axis(step.probabilities, tokens[:, 2:, None], 2)[:, :, 0]
            likelihoods = np.concatenate([likelihoods, later], 1)
            endings = np.concatenate([endings, step.probabilities[:, :, EOS]], 1)
            features = np.concatenate([features, step.features], 1)
        rows = zip(segments, log(likelihoods), features, log(endings), strict=True)
        return list(map(Continuation._make, rows))  # still padded

    def segment_bits(self, document: Document, with_first: bool = False) -> list[float]:
        """Return the bits that each segment costs, EOS included; by default, after the first."""
        bits: list[float] = []
        for example in self._lay_out(document):
            steps = zip(self._read_in_strides(example), _strides(example), strict=True)
            likelihoods = [
                step.probabilities[0, np.arange(len(piece.weights)), piece.tokens[1:]]
                for step, piece in steps
            ]
            running = -np.log2(np.e) * log(np.concatenate(likelihoods)).cumsum(dtype=np.float64)
            costs = np.diff(running[example.tokens[1:] == EOS], prepend=0)
            bits += costs[0 if with_first else 1 :].tolist()
        return bits

    def _lay_out(self, document: Document) -> list[Example]:
        return list(lay_out(document, self.tokenizer, self.settings.reverse_request))

    def _read_in_strides(self, example: Example, last_only: bool = False) -> Iterator[Step]:
        state = GraphState.empty(self.settings)
        for piece in _strides(example):
            step = self.step(piece.tokens[None, :-1], piece.speakers[None], state, last_only)
            state = step.state.share(self.settings.attention_window)
            yield step._replace(state=state)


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
