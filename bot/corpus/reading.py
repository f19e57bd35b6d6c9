"""Gathers the dialogues of a file, folder or archive, and what was left out."""

from collections import defaultdict
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from bot.corpus import parallel, self_dialogue
from bot.corpus.cards import CARD
from bot.corpus.formats import SUFFIXES, read_file
from bot.corpus.skipped import Skipped, describe
from bot.corpus.sources import SourceFile, source_files
from bot.corpus.transcripts import Casting
from bot.dialogue import Dialogue
from seq2seq.errors import UserError

_FORMATS = (
    "Give a table with a request and a response column (CSV, TSV, xlsx), JSON Lines, ChatterBot "
    "YAML, a LINE export, request.txt with response.txt, or DBDC logs."
)


class Contents(NamedTuple):
    dialogues: list[Dialogue]
    skipped: list[Skipped]


def read_path(path: Path, pattern: str = "*", casting: Casting | None = None) -> Contents:
    """Read the files whose path inside `path` matches `pattern`, in order of name."""
    if not path.exists():
        raise UserError(f"There is no file or folder {path}. Check the path.")
    casting = casting or Casting()
    found: dict[PurePosixPath, list[Dialogue | Skipped]] = {}
    sides = defaultdict[PurePosixPath, dict[str, SourceFile]](dict)
    blocked: set[str] = set()

    def wanted(name: PurePosixPath, where: str) -> bool:
        if name.name == self_dialogue.BLOCKED_WORKERS:
            return True
        if name.name == CARD or not fnmatchcase(str(name), pattern):
            return False
        if name.suffix.lower() not in SUFFIXES:
            found[name] = [Skipped(where, None, "not a format that holds dialogues")]
        return name.suffix.lower() in SUFFIXES

    for file in (each for part in parallel.both_sides(path) for each in source_files(part, wanted)):
        if file.name.name == self_dialogue.BLOCKED_WORKERS:
            blocked.update(file.text().split())
        elif side := parallel.side_of(file.name):
            sides[file.name.parent][side] = file
        else:
            nothing = Skipped(file.where, None, "no dialogues in it")
            found[file.name] = list(read_file(file, casting)) or [nothing]
    found |= {folder: list(parallel.read_parallel(files)) for folder, files in sides.items()}
    contents = Contents([], [])
    for name in sorted(found):
        for each in () if _revised(name) in found else found[name]:
            if isinstance(each, Skipped):
                contents.skipped.append(each)
            elif self_dialogue.worker_of(each) in blocked:
                contents.skipped.append(Skipped(str(path), None, "the blocked workers' rows"))
            else:
                contents.dialogues.append(each)
    if not any(dialogue.has_reply for dialogue in contents.dialogues):
        problem = f"{path} holds no dialogue of two turns or more. {_FORMATS}"
        raise UserError("\n".join([problem, *describe(contents.skipped, limit=10)]))
    return contents


def _revised(name: PurePosixPath) -> PurePosixPath | None:
    """DBDC3 holds each dialogue twice: return where the later copy of this one would be."""
    if "dbdc3" not in name.parts:
        return None
    return PurePosixPath(*("dbdc3_revised" if part == "dbdc3" else part for part in name.parts))
