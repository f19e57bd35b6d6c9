"""The models on this machine, the unfinished training runs, and which models are current."""

import itertools
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from bot.language import ChatLanguage, chat_language
from bot.record import read_record
from seq2seq.atomic import staged
from seq2seq.errors import UserError
from seq2seq.model_files import MANIFEST, ModelFolder

BASES: dict[ChatLanguage, str] = {"ja": "base-ja", "en": "base-en"}
_BASE_FOLDERS = {name: Path(__file__).parent / "base" / key for key, name in BASES.items()}
_KEPT_RUNS = 5
_NAME = re.compile(r"\w(?:[\w.-]{0,58}\w)?")


class ModelStore:
    def __init__(self, home: Path) -> None:
        self._home = home
        # One name a line, in the order they were made current; the bases come before them all.
        self._history_file = home / "current.txt"

    def names(self) -> list[str]:
        return [*_BASE_FOLDERS, *_oldest_first(self._home / "models")]

    def unfinished(self) -> list[str]:
        return _oldest_first(self._home / "runs")

    def current(self, language: ChatLanguage | None = None) -> str:
        """Return the model that was last made current: for `language`, or for any."""
        return self._latest(self._history(), language)

    def model_folder(self, name: str) -> Path:
        return _BASE_FOLDERS.get(name, self._home / "models" / name)

    def run_folder(self, name: str) -> Path:
        return self._home / "runs" / name

    def open(self, model: str | None = None, language: ChatLanguage | None = None) -> ModelFolder:
        """Open the model with this name or in this folder; by default, the current one."""
        if model is None:
            return ModelFolder(self.model_folder(self.current(language)))
        if model in self.names():
            return ModelFolder(self.model_folder(model))
        if Path(model).is_dir():
            return ModelFolder(Path(model))
        raise self._unknown(model, f", and no file {Path(model, MANIFEST)}")

    def use(self, name: str) -> None:
        if name not in self.names():
            raise self._unknown(name)
        folder = self.open(name)
        language_served(folder)  # refuse a text model
        folder.verify()  # a broken model must never become current
        with self._editing_history() as history:
            if history[-1:] != [name]:
                history.append(name)

    def rollback(self) -> None:
        with self._editing_history() as history:
            if not history:
                raise UserError("There is nothing to roll back: the bases were the first models.")
            language = self._language(history.pop())
            self.open(self._latest(history, language)).verify()

    def remove(self, name: str) -> None:
        """Delete a trained model or an unfinished run."""
        if name in _BASE_FOLDERS:
            raise UserError(f"{name} ships with zatsudan and cannot be removed.")
        if name not in self.names() + self.unfinished():
            raise self._unknown(name)
        with self.claim(name):
            with self._editing_history() as history:
                history[:] = [key for key, _ in itertools.groupby(n for n in history if n != name)]
            for folder in filter(Path.exists, [self.model_folder(name), self.run_folder(name)]):
                shutil.rmtree(folder)

    def drop_stale_runs(self) -> Iterator[str]:
        """Delete all but the latest few unfinished runs, and yield their names."""
        for name in self.unfinished()[:-_KEPT_RUNS]:
            with suppress(UserError), self.claim(name):  # one that is still running stays
                shutil.rmtree(self.run_folder(name))
                yield name

    def new_name(
        self, wanted: str | None, corpus: str, bare: bool = False, busy: Sequence[str] = ()
    ) -> str:
        """Check that `wanted` is a free name, or without it number one after the corpus.

        With `bare`, the number is left off where that name is free.
        """
        taken = {name.casefold() for name in [*self.names(), *self.unfinished(), *busy]}
        if wanted is None:
            stem = re.sub(r"\W+", "-", corpus.split(".")[0])[:40].strip("-") or "model"
            numbered = (f"{stem}-{number}" for number in itertools.count(1))
            names = itertools.chain([stem] * bare, numbered)
            return next(name for name in names if name.casefold() not in taken)
        if not _NAME.fullmatch(wanted):
            raise UserError(f"{wanted!r} cannot be a name. Use up to 60 letters, digits, - and _.")
        if wanted.casefold() in taken:
            resume = "go on with `bot train --resume`, " * (wanted in self.unfinished())
            raise UserError(
                f"The name {wanted} is taken. Choose another, {resume}or free it with "
                f"`bot models remove {wanted}`."
            )
        return wanted

    @contextmanager
    def claim_new(self, wanted: str | None, corpus: str) -> Iterator[str]:
        """Claim a `new_name`. Two runs that start at once get different ones."""
        with ExitStack() as claimed:
            busy: list[str] = []
            while True:
                name = self.new_name(wanted, corpus, busy=busy)
                try:
                    claimed.enter_context(self.claim(name))
                    break
                except UserError:
                    busy.append(name)
            yield name

    @contextmanager
    def claim(self, name: str) -> Iterator[None]:
        """Keep other processes from training or removing `name`."""
        from filelock import FileLock, Timeout

        try:
            lock = FileLock(self._home / "locks" / f"{name}.lock").acquire(blocking=False)
        except Timeout as error:
            raise UserError(f"{name} is being trained. Wait for that run, or stop it.") from error
        with lock:
            yield

    def _latest(self, history: list[str], language: ChatLanguage | None) -> str:
        # If the last is too damaged to tell its language, opening it says what is wrong.
        if history and (language is None or self._language(history[-1]) is None):
            return history[-1]
        fitting = (name for name in reversed(history) if self._language(name) == language)
        return next(fitting, BASES[language or "ja"])

    def _language(self, name: str) -> ChatLanguage | None:
        try:
            return language_served(ModelFolder(self.model_folder(name)))
        except UserError:
            return None

    def _history(self) -> list[str]:
        if not self._history_file.exists():
            return []
        return self._history_file.read_text("utf-8", "replace").split()

    @contextmanager
    def _editing_history(self) -> Iterator[list[str]]:
        from filelock import FileLock

        with FileLock(self._home / "locks" / ".current.lock"):
            history = self._history()
            yield history
            with staged(self._history_file) as draft:
                draft.write_text("".join(f"{name}\n" for name in history), "utf-8")

    def _unknown(self, name: str, detail: str = "") -> UserError:
        return UserError(
            f"There is no model named {name}{detail}. Choose one of: {', '.join(self.names())}."
        )


def name_of(folder: ModelFolder) -> str:
    bases = (name for name, path in _BASE_FOLDERS.items() if path == folder.path)
    return next(bases, folder.path.resolve().name)


def language_served(folder: ModelFolder) -> ChatLanguage:
    record = read_record(folder)
    if record.text:
        name = name_of(folder)
        raise UserError(
            f"{name} is a text model and cannot chat. Try `bot text generate --model {name}`."
        )
    return chat_language(record.language)


def _oldest_first(parent: Path) -> list[str]:
    folders = [folder for folder in parent.glob("[!.]*") if folder.is_dir()]
    return [folder.name for folder in sorted(folders, key=lambda folder: folder.stat().st_mtime)]
