"""What the operator taught in the terminal, kept in one readable file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from bot.config import Line
from bot.files import decode_text, parse_json, validate
from seq2seq.atomic import staged
from seq2seq.errors import UserError
from seq2seq.settings import Settings

FORMAT_VERSION = 1

LessonKind = Literal["taught", "good", "bad"]


class Lesson(Settings):
    message: Line
    reply: Line
    verdict: LessonKind = "taught"

    def __str__(self) -> str:
        return f"{self.message} → {self.reply} ({self.verdict})"


class _Version(BaseModel, defer_build=True):
    format_version: int = FORMAT_VERSION


class _File(_Version, extra="forbid"):
    lessons: list[Lesson] = []  # oldest first


class Notebook:
    def __init__(self, home: Path) -> None:
        self.file = home / "taught.json"
        self._lock_file = home / "locks" / ".taught.lock"

    def edition(self) -> object:
        """Return something that changes whenever any process changes the lessons."""
        if not self.file.exists():
            return None
        status = self.file.stat()
        return status.st_ino, status.st_mtime_ns, status.st_size

    def lessons(self) -> list[Lesson]:
        if not self.file.exists():
            return []
        where = str(self.file)
        data = parse_json(decode_text(self.file.read_bytes(), where), where)
        if (version := validate(_Version, data, where).format_version) > FORMAT_VERSION:
            raise UserError(f"{where} has format version {version}. Upgrade zatsudan to read it.")
        return validate(_File, data, where).lessons

    def listing(self) -> str:
        lines = (f"{number}. {lesson}" for number, lesson in enumerate(self.lessons(), 1))
        return "\n".join(lines) or "Nothing has been taught. In `bot chat`, try /teach."

    def add(self, lesson: Lesson) -> None:
        with self._editing() as lessons:
            lessons.append(lesson)

    def remove(self, number: int | None = None) -> Lesson:
        """Take back the lesson with this number in the listing, or the last."""
        with self._editing() as lessons:
            if not 1 <= (number := len(lessons) if number is None else number) <= len(lessons):
                raise UserError(f"There is no such lesson: `bot taught` lists {len(lessons)}.")
            return lessons.pop(number - 1)

    @contextmanager
    def _editing(self) -> Iterator[list[Lesson]]:
        from filelock import FileLock

        with FileLock(self._lock_file):
            lessons = self.lessons()
            yield lessons
            with staged(self.file) as draft:
                draft.write_text(_File(lessons=lessons).model_dump_json(indent=2) + "\n", "utf-8")
