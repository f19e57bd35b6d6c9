"""Has the base model talk to itself, so that tuning can rehearse what it already knows."""

import math
from collections.abc import Sequence

import numpy as np

from bot.dialogue import USER
from bot.text import has_mask
from seq2seq.decoding import sample_documents
from seq2seq.model import Model
from seq2seq.sequences import Segment

_DIALOGUE_TOKENS = 128
_ROWS = 32


def replay(base: Model, voices: Sequence[int], tokens: float, seed: int) -> list[list[Segment]]:
    """Return dialogues of about `tokens` tokens in all. Users do not have the base's corpora."""
    rng = np.random.default_rng(seed)
    count = math.ceil(tokens / _DIALOGUE_TOKENS / len(voices))
    return [
        [segment._replace(weight=float(not has_mask(segment.text))) for segment in document]
        for voice in voices
        for done in range(0, count, _ROWS)
        for document in sample_documents(
            base, (USER, voice), min(_ROWS, count - done), _DIALOGUE_TOKENS, rng
        )
    ]
