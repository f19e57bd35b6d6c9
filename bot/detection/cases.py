"""Labelled replies to learn from: a corpus's votes, and the judgements that ship with zatsudan."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel

import corpora
from bot.dialogue import Dialogue, Votes
from bot.language import Language
from bot.listener import prepare

Label = Literal["S", "O", "T", "X"]  # S is O, and specific to what was said

_LOGGED_TURNS = 4  # read before a logged reply
_VOTES = {"S": Votes(1, 0, 0), "O": Votes(1, 0, 0), "T": Votes(0, 1, 0), "X": Votes(0, 0, 1)}


class Marks(NamedTuple):
    votes: Votes
    specific: bool | None = None  # only known for a judged reply that is fine


class Case(NamedTuple):
    turns: list[str]
    replies: dict[str, Marks]
    own: bool  # the replies are this bot's candidates, not another system's


class _Judged(BaseModel):
    turns: list[str]
    replies: dict[str, Label]


def turns_before(dialogue: Dialogue, at: int) -> list[str]:
    return [prepare(turn.text) for turn in dialogue.turns[max(0, at - _LOGGED_TURNS) : at]]


def voted_cases(dialogues: Iterable[Dialogue]) -> list[Case]:
    return [
        Case(turns_before(dialogue, at), {prepare(turn.text): Marks(turn.votes)}, own=False)
        for dialogue in dialogues
        for at, turn in enumerate(dialogue.turns)
        if turn.votes
    ]


def judged_cases(language: Language) -> Iterator[Case]:
    for file in sorted(Path(corpora.__file__).parent.glob(f"judgements/{language}/*.jsonl")):
        for line in file.read_bytes().splitlines():
            judged = _Judged.model_validate_json(line)
            replies = {
                text: Marks(_VOTES[label], {"S": True, "O": False}.get(label))
                for text, label in judged.replies.items()
            }
            yield Case([prepare(turn) for turn in judged.turns], replies, own=True)
