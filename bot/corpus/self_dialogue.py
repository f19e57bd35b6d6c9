"""Reads the Self-dialogue Corpus: Mechanical Turk batches, one dialogue a row."""

from itertools import count, takewhile

from bot.corpus.skipped import Found, Skipped, dialogue_at
from bot.corpus.tables import Table
from bot.dialogue import Dialogue

BLOCKED_WORKERS = "blocked_workers.txt"
_SENTENCE = "Answer.sentence"
_UNANSWERED = "{}"


def is_batch(table: Table) -> bool:
    return bool(table.rows) and f"{_SENTENCE}1" in table.rows[0].cells


def read_batch(table: Table) -> Found:
    header, *rows = table.rows
    for line, cells in rows:
        row = dict(zip(header.cells, cells, strict=False))
        sentences = (row.get(f"{_SENTENCE}{number}") or _UNANSWERED for number in count(1))
        found = dialogue_at(table.where, line, list(takewhile(_UNANSWERED.__ne__, sentences)))
        if row.get("AssignmentStatus") == "Rejected" or row.get("Reject"):
            found = Skipped(table.where, line, "rejected")
        elif isinstance(found, Dialogue):
            found = found._replace(id=f"{row.get('WorkerId')}/{row.get('AssignmentId')}")
        yield found


def worker_of(dialogue: Dialogue) -> str | None:
    worker, slash, _ = dialogue.id.partition("/")
    return worker if slash else None
