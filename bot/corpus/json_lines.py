"""Reads JSON Lines. A line is a list of turns, `messages` with roles, or a request and response."""

from itertools import groupby
from typing import Any

from bot.corpus.columns import role_of
from bot.corpus.skipped import Found, Skipped, dialogue_at
from bot.dialogue import BOT, USER, Dialogue, Turn
from bot.files import parse_json
from bot.text import fold, letters, split_lines
from seq2seq.errors import UserError

_SPEAKERS = {"user": USER, "human": USER, "assistant": BOT, "bot": BOT, "model": BOT}
_NOT_TURNS = ("system", "developer", "tool", "function")


def read_line(line: str, where: str) -> list[str]:
    return _texts(parse_json(line, where), where)


def read_lines(text: str, where: str) -> Found:
    for number, line in enumerate(split_lines(text), 1):
        if line.strip():
            yield read_entry(parse_json(line, f"{where}, line {number},"), where, number)


def is_entry(data: Any) -> bool:
    if isinstance(data, dict):
        return _messages(data) is not None or _pair(data) is not None
    return isinstance(data, list) and bool(data) and all(isinstance(each, str) for each in data)


def read_entry(data: Any, where: str, line: int) -> Dialogue | Skipped:
    if (messages := _messages(data)) is None:
        return dialogue_at(where, line, _texts(_pair(data) or data, f"{where}, line {line},"))
    spoken = [each for each in messages if _role(each) not in _NOT_TURNS and _content(each)]
    if unknown := set(map(_role, spoken)) - _SPEAKERS.keys():
        return Skipped(where, line, f"the role {min(unknown)!r:.30} is not user or assistant")
    runs = groupby(spoken, lambda message: _SPEAKERS[_role(message)])
    turns = [Turn(" ".join(map(_content, run)), speaker) for speaker, run in runs]
    return Dialogue(str(line), turns) if len(turns) > 1 else Skipped(where, line, "no reply")


def _texts(data: Any, where: str) -> list[str]:
    if not isinstance(data, list) or not all(type(turn) in (str, int, float) for turn in data):
        raise UserError(f'{where} is not a list of texts. Write it as ["元気?", "元気です"].')
    return list(map(str, data))


def _pair(data: Any) -> list[Any] | None:
    if not isinstance(data, dict):
        return None
    sides = [[key for key in data if role_of(key) == role] for role in ("request", "response")]
    sides = [[key for key in keys if data[key]] or keys[:1] for keys in sides]
    if [len(keys) for keys in sides] != [1, 1]:
        return None
    return ["" if data[key] is None else data[key] for (key,) in sides]


def _messages(data: Any) -> list[dict[str, Any]] | None:
    listed = _lowered(data).get("messages") if isinstance(data, dict) else data
    if not isinstance(listed, list) or not all(isinstance(each, dict) for each in listed):
        return None
    messages = list(map(_lowered, listed))
    return messages if all("role" in each for each in messages) else None


def _lowered(mapping: dict[str, Any]) -> dict[str, Any]:
    return {key.strip().lower(): value for key, value in mapping.items()}


def _role(message: dict[str, Any]) -> str:
    return letters(fold(str(message["role"])))


def _content(message: dict[str, Any]) -> str:
    """Return a message's text, which may come in parts beside images."""
    content = message.get("content")
    parts = content if isinstance(content, list) else [content]
    texts = (part.get("text") if isinstance(part, dict) else part for part in parts)
    return " ".join(str(text) for text in texts if text is not None).strip()
