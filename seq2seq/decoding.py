"""Writes the next segment: greedily, or by sampling with temperature, top-k and top-p."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from seq2seq.graph import GraphState
from seq2seq.model import Context, Continuation, Model, log
from seq2seq.sequences import Floats, Ints, Segment
from seq2seq.settings import DecodingSettings
from seq2seq.tokenizer import EOS, OPENING

_NEGLIGIBLE = 1e-6  # of the likeliest token's weight


@dataclass
class _Draft:
    start: Sequence[int]  # the tokens that it must begin with
    tokens: list[int] = field(default_factory=list)
    chances: list[float] = field(default_factory=list)  # before temperature and cuts
    features: list[Floats] = field(default_factory=list)
    endings: list[float] = field(default_factory=list)
    followers: dict[tuple[int, ...], list[int]] = field(
        default_factory=dict
    )  # by the tokens before

    def forbidden(self, ngram: int) -> list[int]:
        """Return the tokens that would repeat an n-gram."""
        return [OPENING, *self.followers.get(self._tail(ngram), ())]

    def write(self, token: int, ngram: int) -> None:
        if ngram and len(self.tokens) >= ngram - 1:
            self.followers.setdefault(self._tail(ngram), []).append(token)
        self.tokens.append(token)

    def continuation(self) -> Continuation:
        scores, endings = log(np.array([self.chances, self.endings], np.float32))
        return Continuation(self.tokens, scores, np.array(self.features), endings)

    def _tail(self, ngram: int) -> tuple[int, ...]:
        return tuple(self.tokens[max(0, len(self.tokens) - ngram + 1) :]) if ngram else ()


def decode(
    model: Model,
    context: Context,
    settings: DecodingSettings,
    starts: Sequence[Sequence[int]],
    rng: np.random.Generator,
    endless: bool = False,
    may_be_empty: bool = False,
) -> list[Continuation]:
    """Write a continuation of `context` from each of `starts`, side by side.

    An `endless` one goes on past EOS, into further segments.
    """
    count, last = len(starts), -1 if endless else EOS
    drafts = live = [_Draft(start) for start in starts]
    state = context.state.take(np.zeros(count, np.int64))
    probabilities = np.tile(context.probabilities, (count, 1))  # [live, V]
    features = np.tile(context.features[-1], (count, 1))  # [live, E]
    for length in range(1, settings.max_tokens + 1):
        for row, draft in zip(probabilities, live, strict=True):
            if length > len(draft.start):
                row[draft.forbidden(settings.no_repeat_ngram)] = -1
        if length == 1 and not may_be_empty:
            probabilities[:, EOS] = -1
        chosen = choose(probabilities, settings, rng)
        for at, draft in enumerate(live):
            if length <= len(draft.start):
                chosen[at] = draft.start[length - 1]
        chances = probabilities[np.arange(len(live)), chosen].tolist()
        rows = zip(
            live, chosen.tolist(), chances, probabilities[:, EOS].tolist(), features, strict=True
        )
        for draft, token, chance, ending, seen in rows:
            draft.chances.append(chance)
            draft.endings.append(ending)
            draft.features.append(
                seen[:0].copy() if endless else seen
            )  # only a reply is judged by them
            if token != last:
                draft.write(token, settings.no_repeat_ngram)
        going_on = np.flatnonzero(chosen != last)
        if not len(going_on) or length == settings.max_tokens:
            break
        if len(going_on) < len(live):
            live, state = [live[row] for row in going_on], state.take(going_on)
        tokens = chosen[going_on, None]
        step = model.step(tokens, np.full_like(tokens, context.speaker), state)
        probabilities, features, state = step.probabilities[:, 0], step.features[:, 0], step.state
        state = state.forget(model.settings.attention_window)
    return [draft.continuation() for draft in drafts]


def sample_documents(
    model: Model, pair: tuple[int, int], count: int, length: int, rng: np.random.Generator
) -> list[list[Segment]]:
    """Draw `count` documents from the model's own distribution, a `pair` of speakers in turn.

    Each keeps the segments that ended within `length` tokens.
    """
    state = GraphState.empty(model.settings).take(np.zeros(count, np.int64))
    tokens, speakers = np.full((count, 1), OPENING), rng.choice(pair, size=(count, 1))
    documents: list[list[Segment]] = [[] for _ in range(count)]
    pending: list[list[int]] = [[] for _ in range(count)]
    for _ in range(length):
        probabilities, _, state = model.step(tokens, speakers, state)
        tokens = _draw(probabilities[:, 0], 1.0, rng)[:, None]
        for row, token in enumerate(tokens[:, 0].tolist()):
            pending[row].append(token)
            if token == EOS:
                documents[row].append(
                    Segment(model.tokenizer.decode(pending[row]), int(speakers[row, 0]))
                )
                pending[row] = []
        speakers = np.where(tokens == EOS, sum(pair) - speakers, speakers)
    return documents


def choose(probabilities: Floats, settings: DecodingSettings, rng: np.random.Generator) -> Ints:
    """Pick one token for each row of `probabilities` [B, V]; a negative entry is never picked."""
    if settings.temperature == 0:
        return np.asarray(probabilities.argmax(1), np.int64)
    # Far fewer than all tokens stand any chance, and only those need sorting.
    floor = probabilities.max(1, keepdims=True) * _NEGLIGIBLE**settings.temperature
    columns = np.flatnonzero((probabilities >= floor).any(0))
    tokens = columns[(-probabilities[:, columns]).argsort(1)[:, : settings.top_k or None]]
    kept = probabilities[np.arange(len(tokens))[:, None], tokens]  # [B, K], likeliest first
    scores = log(kept).astype(np.float64)
    weights = np.exp((scores - scores[:, :1]) / settings.temperature) * (kept >= 0)
    return np.asarray(tokens[np.arange(len(tokens)), _draw(weights, settings.top_p, rng)], np.int64)


def _draw(weights: Floats, share: float, rng: np.random.Generator) -> Ints:
    """Draw a column of each row by weight, among the first columns that hold `share` of it."""
    running = weights.cumsum(1)
    last = (running < share * running[:, -1:]).sum(1)
    thresholds = rng.random(len(running)) * running[np.arange(len(running)), last]
    return np.asarray((running < thresholds[:, None]).sum(1), np.int64)
