"""Reads `dataset.json` of the BYU Chit-Chat corpus."""

from typing import Any

from pydantic import BaseModel, RootModel

from bot.dialogue import Dialogue, alternate
from bot.files import validate


class _Message(BaseModel):
    text: str


class _Chat(BaseModel):
    messages: list[list[_Message]]  # a turn is one person's consecutive messages


def read_chats(data: dict[str, Any], where: str) -> list[Dialogue]:
    if not any(isinstance(chat, dict) and "messages" in chat for chat in data.values()):
        return []
    return [
        Dialogue(key, alternate([" ".join(each.text for each in turn) for turn in chat.messages]))
        for key, chat in validate(RootModel[dict[str, _Chat]], data, where).root.items()
    ]
