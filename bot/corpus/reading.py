"""Finds the dialogues in a file, folder or archive, whatever their format."""

import logging
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from bot.corpus import chitchat, dbdc, human_chat, json_lines, self_dialogue
from bot.corpus.cards import CARD
from bot.corpus.sources import SourceFile, source_files
from bot.dialogue import Dialogue
from bot.files import decode_text, parse_json
from seq2seq.errors import UserError

logger = logging.getLogger(__name__)


def read_dialogues(path: Path, pattern: str = "*") -> list[Dialogue]:
    """Read the files whose path inside `path` matches `pattern`, in order of name."""
    if not path.exists():
        raise UserError(f"There is no file or folder {path}. Check the path.")
    found: dict[PurePosixPath, list[Dialogue]] = {}
    skipped: list[PurePosixPath] = []
    blocked: set[str] = set()

    def wanted(name: PurePosixPath) -> bool:
        if name.name == self_dialogue.BLOCKED_WORKERS:
            return True
        if name.name == CARD or not fnmatchcase(str(name), pattern):
            return False
        if not (known := name.suffix.lower() in (".json", ".jsonl", ".csv")):
            skipped.append(name)
        return known

    for file in source_files(path, wanted):
        if file.name.name == self_dialogue.BLOCKED_WORKERS:
            blocked.update(decode_text(file.content, file.where).split())
            continue
        found[file.name] = _read_file(file)
        if not found[file.name]:
            skipped.append(file.name)
    dialogues = [
        each
        for name in sorted(found)
        if _revised(name) not in found
        for each in found[name]
        if self_dialogue.worker_of(each) not in blocked
    ]
    if not any(dialogue.has_reply for dialogue in dialogues):
        raise UserError(
            f"{path} holds no dialogue of two turns or more. Give DBDC logs (*.log.json) or JSON "
            "Lines (*.jsonl, one list of turns a line), alone or in a folder, zip or tar archive."
        )
    if skipped:
        names = ", ".join(name.name for name in sorted(skipped)[:5]) + ", …" * (len(skipped) > 5)
        logger.info(
            "Files in %s that are not dialogues, left out (%d): %s", path, len(skipped), names
        )
    return dialogues


def _read_file(file: SourceFile) -> list[Dialogue]:
    if file.name.suffix.lower() == ".csv":
        return self_dialogue.read_batch(file)
    text = decode_text(file.content, file.where)
    if file.name.suffix.lower() == ".jsonl":
        return json_lines.read_lines(text, file.where)
    data = parse_json(text, file.where)
    keys = data if isinstance(data, dict) else {}
    name = file.name.name.lower()
    if name.endswith(".log.json") or ("turns" in keys and not name.endswith(".labels.json")):
        dialogue = dbdc.read_log(data, file.where)
        return [dialogue._replace(id=dialogue.id or file.name.name.split(".")[0])]
    if "utterances" in keys:
        return [human_chat.read_chat(data, file.where)]
    return chitchat.read_chats(data, file.where) if name == "dataset.json" and keys else []


def _revised(name: PurePosixPath) -> PurePosixPath | None:
    """DBDC3 holds each dialogue twice: return where the later copy of this one would be."""
    parts = ["dbdc3_revised" if part == "dbdc3" else part for part in name.parts]
    return PurePosixPath(*parts) if "dbdc3" in name.parts else None
