"""Reads RealPersonaChat and the multi-party chat corpus, which share a format."""

import re
import zlib
from itertools import groupby
from typing import Any

from pydantic import BaseModel

from bot.dialogue import BOT, USER, Dialogue, Turn
from bot.files import validate
from bot.text import REDACTED


class _Utterance(BaseModel):
    interlocutor_id: str
    text: str


class _Chat(BaseModel, coerce_numbers_to_str=True):
    dialogue_id: str
    utterances: list[_Utterance]


def read_chat(data: Any, where: str) -> Dialogue:
    """One person plays the bot and the rest the user. A person's consecutive messages join."""
    chat = validate(_Chat, data, where)
    people = sorted({utterance.interlocutor_id for utterance in chat.utterances})
    if not people:
        return Dialogue(chat.dialogue_id, [])
    # Chosen by hash, so that the bot opens some dialogues and answers in others.
    bot = people[zlib.crc32(chat.dialogue_id.encode()) % len(people)]
    nickname = "|".join(map(re.escape, sorted(people, key=len, reverse=True)))
    turns = []
    for person, utterances in groupby(chat.utterances, lambda each: each.interlocutor_id):
        text = " ".join(utterance.text for utterance in utterances)
        text = re.sub(rf"[@＠](?:{nickname})\s*", "", text)
        text = re.sub(rf"(?:{nickname})(?=さん|ちゃん|くん|君)", REDACTED, text)
        turns.append(Turn(text, BOT if person == bot else USER))
    return Dialogue(chat.dialogue_id, turns)
