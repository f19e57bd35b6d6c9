"""Takes in the talk so far, for whoever writes or judges the next reply."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from bot.dialogue import BOT, USER, other_speaker
from bot.language import Language
from bot.recall import Exchange, Match, Recall, read_exchanges
from bot.record import read_record
from bot.text import clean, without_urls
from seq2seq.model import Context, Continuation, Model
from seq2seq.model_files import ModelFolder
from seq2seq.sequences import Segment

MAX_TURN_CHARACTERS = 200  # a longer turn is read from this far before its end
MAX_MATCHES = 20
_MAX_CONTEXT_CHARACTERS = 300


class Situation(NamedTuple):
    turns: Sequence[str]  # prepared; the last is the user's
    context: Context
    matches: Sequence[Match]  # recalled exchanges, best first


class Reading(NamedTuple):
    here: Continuation
    anywhere: Continuation  # after a neutral turn: what is as likely there is bland


def prepare(message: str) -> str:
    """Return as much of `message` as the model reads, cleaned."""
    tail = message.rstrip()[-20 * MAX_TURN_CHARACTERS :]  # this cut only bounds the cleaning
    return without_urls(clean(tail))[-MAX_TURN_CHARACTERS:].lstrip()


class Listener:
    def __init__(self, model: Model, exchanges: Sequence[Exchange], language: Language) -> None:
        self.model, self.language = model, language
        self._recall = Recall(exchanges, language)
        self.other_voice = other_speaker(model.settings)
        self._has_own_voice = self.other_voice != BOT
        neutral = [Segment("そうなんですね" if language == "ja" else "I see.")]
        self._neutral = {
            voice: model.read(neutral, voice, self._has_own_voice)
            for voice in {BOT, self.other_voice}
        }

    @classmethod
    def load(cls, folder: ModelFolder) -> "Listener":
        return cls(folder.load_model(), read_exchanges(folder), read_record(folder).language)

    def listen(self, turns: Sequence[str], voice: int = BOT, recalls: bool = True) -> Situation:
        """Read prepared `turns`, up to where `voice` answers."""
        lengths = np.cumsum([len(turn) + 1 for turn in reversed(turns)])
        recent = turns[len(turns) - int((lengths <= _MAX_CONTEXT_CHARACTERS).sum()) :]
        document = [
            Segment(turn, USER if (len(recent) - at) % 2 else voice)
            for at, turn in enumerate(recent)
        ]
        # People's chats all open with a greeting. The bot's own open with anything.
        is_whole = len(recent) == len(turns)
        opening = self._has_own_voice or not turns or (is_whole and self.model.opens(document[0]))
        context = self.model.read(document, voice, opening)
        return Situation(turns, context, self._recall.find(turns, MAX_MATCHES) if recalls else [])

    def read_replies(
        self, situation: Situation, texts: Iterable[str], drafts: Mapping[str, Continuation] = {}
    ) -> dict[str, Reading]:
        """Read each text as the reply. The `drafts` were written there, and need no reading."""
        tokens = {
            text: drafts[text].tokens if text in drafts else self.model.tokenizer.encode(text)
            for text in texts
        }
        segments = list(tokens.values())
        here = self.model.score(situation.context, segments, list(drafts.values()))
        anywhere = self.model.score(self._neutral[situation.context.speaker], segments)
        return dict(zip(tokens, map(Reading, here, anywhere), strict=True))
