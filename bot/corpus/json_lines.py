"""Reads JSON Lines: one list of turns a line."""

from bot.dialogue import Dialogue, alternate
from bot.files import parse_json
from seq2seq.errors import UserError


def read_line(line: str, where: str) -> list[str]:
    turns = parse_json(line, where)
    if not isinstance(turns, list) or not all(isinstance(turn, str) for turn in turns):
        raise UserError(f'{where} is not a list of texts. Write it as ["元気?", "元気です"].')
    return turns


def read_lines(text: str, where: str) -> list[Dialogue]:
    # Not `splitlines`, which also breaks at separators that JSON allows inside a string.
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return [
        Dialogue(str(number), alternate(read_line(line, f"{where}, line {number},")))
        for number, line in enumerate(lines, 1)
        if line.strip()
    ]
