"""Scores a model on dialogues in bits per character."""

from collections import Counter
from collections.abc import Iterable, Iterator

from bot.dialogue import USER, Dialogue, Turn
from seq2seq.model import Model

FIGURES = {
    "bits_per_char": "all turns",
    "user_bits_per_char": "the user's turns",
    "well_voted_bits_per_char": "replies voted fine",
    "broken_bits_per_char": "replies voted broken",
}


def evaluate(model: Model, dialogues: Iterable[Dialogue]) -> dict[str, float]:
    """Return the counts, and each of FIGURES that has any text.

    Every turn but a dialogue's first is scored, EOS included, given all earlier turns.
    """
    counts: Counter[str] = Counter()
    characters: Counter[str] = Counter()
    bits = dict.fromkeys(FIGURES, 0.0)
    for dialogue in dialogues:
        if not dialogue.has_reply:
            continue
        document = [turn.segment() for turn in dialogue.turns]
        counts.update(dialogues=1, turns=len(document) - 1)
        costs = model.segment_bits(document)
        for turn, segment, cost in zip(dialogue.turns[1:], document[1:], costs, strict=True):
            for figure in _figures_of(turn):
                bits[figure] += cost
                characters[figure] += len(segment.text)
    counts["characters"] = characters["bits_per_char"]
    return {key: bits[key] / characters[key] for key in FIGURES if characters[key]} | counts


def _figures_of(turn: Turn) -> Iterator[str]:
    yield "bits_per_char"
    if turn.speaker == USER:
        yield "user_bits_per_char"
    if turn.votes and turn.votes.well_voted:
        yield "well_voted_bits_per_char"
    elif turn.votes and turn.votes.voted_broken:
        yield "broken_bits_per_char"
