"""Reads the Self-dialogue Corpus: Mechanical Turk batches, one dialogue a row."""

import csv
import io
from itertools import count, takewhile

from bot.corpus.sources import SourceFile
from bot.dialogue import Dialogue, alternate
from bot.files import decode_text
from seq2seq.errors import UserError

BLOCKED_WORKERS = "blocked_workers.txt"
_SENTENCE = "Answer.sentence"
_UNANSWERED = "{}"


def read_batch(file: SourceFile) -> list[Dialogue]:
    """Return the rows that were not rejected; of any other table, nothing."""
    if _SENTENCE.encode() not in file.content.partition(b"\n")[0]:
        return []
    rows = csv.DictReader(io.StringIO(decode_text(file.content, file.where), newline=""))
    try:
        return [
            Dialogue(f"{row.get('WorkerId')}/{row.get('AssignmentId')}", alternate(_turns(row)))
            for row in rows
            if row.get("AssignmentStatus") != "Rejected" and not row.get("Reject")
        ]
    except csv.Error as error:
        raise UserError(
            f"{file.where}, line {rows.line_num}, is not valid CSV: {error}."
        ) from error


def worker_of(dialogue: Dialogue) -> str:
    return dialogue.id.partition("/")[0]


def _turns(row: dict[str, str]) -> list[str]:
    sentences = (row.get(f"{_SENTENCE}{number}") or _UNANSWERED for number in count(1))
    return list(takewhile(lambda sentence: sentence != _UNANSWERED, sentences))
