"""A corpus's way of speaking, as the letter runs that set its replies apart from the base's."""

import json
import math
import re
import statistics
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from bot.dialogue import Dialogue
from bot.language import has_japanese
from bot.listener import prepare
from bot.morphemes import morphemes
from bot.recall import Exchange, Recall
from bot.text import first_sentence, letters
from seq2seq.model_files import ModelFolder

VOICE = "voice.json"

Item = TypeVar("Item")

_SAMPLE = 3000
_MIN_SHARE = 0.02  # of either side's replies; rarer runs are about subjects, not manner
_MIN_LOG_RATIO = 1.0
_FULL_LOG_RATIO = 4.0
_WEIGHT = 1.6  # merits span about 2
_FULL_LETTERS = (8, 14)  # in Japanese, and in English
_ENDINGS = ("助詞", "助動詞")
_ASKS = re.compile(
    r"(?i)\?|(?:か|たいです|ください|教えて|について)。?$|^(?:how|what|whe|can|do|is)"
)
_INFORMS = re.compile(r"(?i)\d|ください|\bplease\b")


class Voice(NamedTuple):
    marks: dict[str, float]  # the log of how much commoner each run is in the corpus

    def bonus(self, reply: str) -> float:
        """Weigh the strongest sign for the voice against the strongest against it."""
        if not self.marks:
            return 0.0
        signs = [0.0, *filter(None, map(self.marks.get, _runs(reply)))]
        most = (
            min(1.0, len(letters(reply)) / _FULL_LETTERS[reply.isascii()]) ** 2
        )  # no bare catchphrase
        return _WEIGHT * max(-1.0, min(most, (max(signs) + min(signs) / 2) / _FULL_LOG_RATIO))

    def is_in(self, reply: str) -> bool:
        return self.bonus(reply) > _WEIGHT / 2

    def serialize(self) -> bytes:
        return json.dumps(self.marks, ensure_ascii=False, indent=0).encode()


def read_voice(folder: ModelFolder) -> Voice:
    return Voice(json.loads(folder.read(VOICE)) if folder.has(VOICE) else {})


def learn_voice(own: Sequence[Exchange], others: Sequence[Exchange]) -> dict[str, float]:
    if not own or not others:
        return {}
    ours, theirs = _shares(own), _shares(others)
    floor = max(_MIN_SHARE / 40, 0.5 / len(own))
    ratios = {
        run: round(math.log((ours.get(run, 0) + floor) / (theirs.get(run, 0) + floor)), 2)
        for run in sorted(ours.keys() | theirs.keys())
        if max(ours.get(run, 0), theirs.get(run, 0)) >= max(_MIN_SHARE, 3 / len(own))
    }
    return {run: ratio for run, ratio in ratios.items() if abs(ratio) >= _MIN_LOG_RATIO}


def stem_of(reply: str) -> str:
    """Return a reply without its ending, which is where a voice shows: でござる, or ", matey"."""
    if not has_japanese(reply):
        return reply.rstrip(".!?") + ","
    words = list(morphemes(sentence := first_sentence(reply)))
    kept = [word for word in words if word.kind not in _ENDINGS and word.text[0].isalnum()]
    return sentence[: kept[-1].end] if kept else ""


def is_small_talk(dialogues: Sequence[Dialogue], everyday: Recall) -> bool:
    """Tell chat from a sheet, whose single pairs ask for facts that everyday talk does not."""
    if any(each.has_votes for each in dialogues):
        return False  # a log of some system's replies
    talks = _spread(list(filter(None, (each.pairs() for each in dialogues))), 200)
    if 2 * sum(len(each) for each in talks if len(each) > 1) >= sum(map(len, talks)):
        return True
    requests, replies = ([prepare(each[0][side].text) for each in talks] for side in (0, 1))
    found = (everyday.find([request], 1) for request in requests)
    likeness = statistics.median(matches[0].likeness if matches else 0 for matches in found)
    asking = statistics.mean(bool(_ASKS.search(request)) for request in requests)
    informing = statistics.mean(bool(_INFORMS.search(reply)) for reply in replies)
    return informing < 0.25 and (likeness >= 0.5 or asking < 0.5)


def _shares(exchanges: Sequence[Exchange]) -> dict[str, float]:
    sample = _spread(exchanges, _SAMPLE)
    counts = Counter(run for each in sample for run in _runs(each.reply))
    return {run: count / len(sample) for run, count in counts.items()}


def _spread(items: Sequence[Item], count: int) -> Sequence[Item]:
    return items[:: math.ceil(len(items) / count) or 1]


def _runs(text: str) -> set[str]:
    padded = f" {text.lower()} "
    sizes = (4, 5, 6) if text.isascii() else (1, 2, 3)
    return {padded[at : at + size] for size in sizes for at in range(len(padded) - size + 1)}
