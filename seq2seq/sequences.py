"""Lays documents out as `marker segment EOS segment EOS …`, the form that the network reads."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from seq2seq.tokenizer import EOS, OPENING, Tokenizer

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]


class Segment(NamedTuple):
    """A stretch of text by one speaker. `weight` scales its loss; at 0 it is only context."""

    text: str
    speaker: int = 0
    weight: float = 1.0


Document = Sequence[Segment]


class Example(NamedTuple):
    """`tokens[i]` predicts `tokens[i + 1]`, whose speaker and weight are at `i`."""

    tokens: Ints  # [length + 1]
    speakers: Ints  # [length]
    weights: Floats  # [length]


def lay_out(document: Document, tokenizer: Tokenizer, reverse_request: bool) -> Iterator[Example]:
    """Yield the whole document as one example, or with `reverse_request` one example a pair."""
    encoded = [tokenizer.encode(segment.text) for segment in document]
    if not reverse_request:
        yield join(document, encoded)
        return
    for (request, asked), (response, answered) in pairwise(zip(document, encoded, strict=True)):
        yield join([request._replace(weight=0), response], [asked[::-1], answered])


def join(document: Document, encoded: Sequence[list[int]]) -> Example:
    """Join a document's already encoded segments."""
    lengths = [len(tokens) + 1 for tokens in encoded]
    return Example(
        np.array([OPENING, *(token for tokens in encoded for token in (*tokens, EOS))], np.int64),
        np.array([segment.speaker for segment in document], np.int64).repeat(lengths),
        np.array([segment.weight for segment in document], np.float32).repeat(lengths),
    )


def chunk(example: Example, limit: int) -> Iterator[Example]:
    """Cut into pieces of at most `limit` predictions, between segments where possible.

    Pieces with nothing to learn are left out.
    """
    tokens, speakers, weights = example
    start = 0
    while start < len(weights):
        ends = np.flatnonzero(tokens[start + 1 : start + limit + 1] == EOS)
        stop = start + (int(ends[-1]) + 1 if len(ends) else limit)
        if weights[start:stop].any():
            yield Example(tokens[start : stop + 1], speakers[start:stop], weights[start:stop])
        start = stop


def without_unseen(examples: Sequence[Example], training: Sequence[Example]) -> list[Example]:
    """Give no weight to tokens that `training` lacks: the more is learned, the worse they do."""
    seen = np.bincount(np.concatenate([each.tokens for each in training])).nonzero()[0]
    return [e._replace(weights=e.weights * np.isin(e.tokens[1:], seen)) for e in examples]


def pad(examples: Sequence[Example]) -> Example:
    """Stack examples along a new first axis; the padding has weight 0."""
    rows, length = len(examples), max(len(example.weights) for example in examples)
    batch = Example(
        np.full((rows, length + 1), EOS, np.int64),
        np.zeros((rows, length), np.int64),
        np.zeros((rows, length), np.float32),
    )
    for row, (tokens, speakers, weights) in enumerate(examples):
        batch.tokens[row, : len(tokens)] = tokens
        batch.speakers[row, : len(speakers)] = speakers
        batch.weights[row, : len(weights)] = weights
    return batch


def bucket(examples: Sequence[Example], batch_tokens: int) -> list[list[Example]]:
    """Group examples of like length into batches of at most `batch_tokens`, padding included."""
    batches: list[list[Example]] = []
    for example in sorted(examples, key=lambda example: len(example.weights)):
        if not batches or (len(batches[-1]) + 1) * len(example.weights) > batch_tokens:
            batches.append([])
        batches[-1].append(example)
    return batches
