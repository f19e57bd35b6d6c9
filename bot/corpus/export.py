"""Writes request and response pairs as two parallel text files."""

from collections.abc import Sequence
from pathlib import Path

from bot.dialogue import Dialogue
from bot.text import one_line
from seq2seq.atomic import staged
from seq2seq.errors import UserError
from seq2seq.mecab import split_words


def export_pairs(dialogues: Sequence[Dialogue], folder: Path, wakati: bool, force: bool) -> int:
    """Write `request.txt` and `response.txt`; return the number of lines in each."""
    files = [folder / "request.txt", folder / "response.txt"]
    if not force and (existing := next(filter(Path.exists, files), None)):
        raise UserError(f"{existing} exists. Choose another --out, or replace it with --force.")
    texts = ([one_line(turn.text) for turn in pair] for each in dialogues for pair in each.pairs())
    pairs = [pair for pair in texts if all(pair)]
    with staged(files[0]) as requests, staged(files[1]) as responses:
        for side, draft in enumerate([requests, responses]):
            lines = (_spaced(pair[side]) if wakati else pair[side] for pair in pairs)
            draft.write_text("".join(f"{line}\n" for line in lines), "utf-8", newline="\n")
    return len(pairs)


def _spaced(text: str) -> str:
    return " ".join(word for word in split_words(text) if word != " ")
