"""Reads a log of the Dialogue Breakdown Detection Challenge."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field

from bot.dialogue import BOT, USER, Dialogue, Turn, Votes
from bot.files import validate
from bot.text import clean

_AnyCase = BeforeValidator(lambda mark: clean(mark).upper() if isinstance(mark, str) else mark)
# Some releases put a string where there are no votes.
_OrNoVotes = BeforeValidator(lambda votes: [] if votes is None or isinstance(votes, str) else votes)


class _Annotation(BaseModel):
    breakdown: Annotated[Literal["O", "T", "X"], _AnyCase]


class _Turn(BaseModel, coerce_numbers_to_str=True):
    speaker: Annotated[Literal["U", "S"], _AnyCase]
    utterance: str
    number: int | None = Field(None, alias="turn-index")
    annotations: Annotated[list[_Annotation], _OrNoVotes] = []


class _Log(BaseModel, coerce_numbers_to_str=True):
    id: str = Field("", alias="dialogue-id")
    turns: list[_Turn]


def read_log(data: Any, where: str) -> Dialogue:
    log = validate(_Log, data, where)
    return Dialogue(log.id, [_read_turn(turn) for turn in log.turns])


def _read_turn(turn: _Turn) -> Turn:
    if turn.speaker == "U":
        return Turn(turn.utterance, USER)
    marks = [annotation.breakdown for annotation in turn.annotations]
    votes = Votes(marks.count("O"), marks.count("T"), marks.count("X")) if marks else None
    return Turn(turn.utterance, BOT, votes, turn.number)
