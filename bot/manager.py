"""The dialogue manager: a responder for each language, and the history of each conversation."""

import threading
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from bot.config import Config, load_config
from bot.history import Conversation, History
from bot.language import ChatLanguage, split_off_language
from bot.listener import prepare
from bot.reply import Reply
from bot.responder import Responder
from bot.script import Script
from bot.store import BASES, ModelStore, language_served, name_of
from bot.taught import Lesson, LessonKind, Notebook
from bot.text import one_line
from seq2seq.errors import UserError
from seq2seq.model_files import ModelFolder

_MAX_REMEMBERED_TRIES = 20


class _Loaded(NamedTuple):
    folder: ModelFolder
    responder: Responder


class Bot:
    """Chats with the model that `config` names, or else the talk's language's current one.

    Any hashable value names a conversation. Different conversations may run in different threads.
    """

    def __init__(
        self,
        config: Config | None = None,
        *,
        seed: int | None = None,
        history: History | None = None,
    ) -> None:
        self.config = config or load_config()
        self._store = ModelStore(self.config.data_folder)
        self.history = history or History(self.config.history)
        self._seed = seed
        self._loading = threading.Lock()
        first = self._store.open(self.config.model)  # the other language waits until it is needed
        self._loaded = {language_served(first): self._load(first)}
        self.notebook = Notebook(self.config.data_folder)
        self._script = Script(self.config, self.notebook)
        self._script.follow(self._current_folders())

    @property
    def model_name(self) -> str:
        """The models that are loaded."""
        return " and ".join(name_of(each.folder) for each in list(self._loaded.values()))

    def refresh(self) -> bool:
        """Switch to the models that are current by now; return whether any is another one.

        A broken model raises `UserError`, and the old one stays. History is kept.
        """
        with self._loading:
            changed = {}
            for language, (old, _) in self._loaded.items():
                new = self._store.open(self.config.model, language)
                if (new.path, new.manifest) != (old.path, old.manifest):
                    changed[language] = self._load(new)
            self._script.follow(self._current_folders())
            self._loaded |= changed
        return bool(changed)

    def reply(self, message: str, conversation: Hashable = None) -> str:
        """Answer `message` with one non-blank line, and remember the exchange."""
        turns, message = self.history.recent_turns(conversation), prepare(message)
        reply = self.respond([*turns, message])
        self.history.put(conversation, Conversation(turns, message, reply))
        return reply.text

    def reply_to(self, turns: Sequence[str]) -> str:
        """Answer the last of `turns`, using and keeping no history."""
        return self.respond(turns).text

    def retry(self, conversation: Hashable = None) -> str | None:
        """Replace the last reply with a different one; return None if there was none."""
        past = self.history.get(conversation)
        if not past.reply:
            return None
        refused = [*past.refused[-_MAX_REMEMBERED_TRIES:], past.reply.text]
        reply = self.respond([*past.turns, past.message], refused)
        self.history.put(conversation, past._replace(reply=reply, refused=refused))
        return reply.text

    def teach(self, text: str, conversation: Hashable = None) -> Lesson:
        """Store `text` as the reply to the last message, in place of the one that was given."""
        if not (text := one_line(text)):
            raise UserError("Give the reply to teach, as in `/teach こんにちは!`.")
        if self._script.blocklist.blocks(text):
            raise UserError("That holds a blocked word, so it would never be said.")
        lesson = self._note("taught", text, conversation)
        past = self.history.get(conversation)
        self.history.put(conversation, past._replace(reply=Reply(text, "taught")))
        return lesson

    def vote(self, good: bool, conversation: Hashable = None) -> Lesson:
        """Store that the last reply is to be kept for its message, or never given to it again."""
        return self._note("good" if good else "bad", None, conversation)

    def why(self, conversation: Hashable = None) -> Reply | None:
        """Return the last reply with its ranked candidates, or None if there was none."""
        return self.history.get(conversation).reply

    def reset(self, conversation: Hashable = None) -> None:
        self.history.forget(conversation)

    def branch(self, conversation: Hashable, new: Hashable) -> None:
        """Start `new` from what `conversation` has said so far."""
        self.history.put(new, Conversation(self.history.recent_turns(conversation)))

    def respond(self, turns: Sequence[str], refused: Sequence[str] = ()) -> Reply:
        """Answer the last of `turns` with none of the `refused` replies, and show the choice."""
        turns = [prepare(turn) for turn in turns]
        language, recent = split_off_language(turns)
        if scripted := self._script.answer(turns, language, refused):
            return scripted
        refused = [*refused, *self._script.voted_down(turns)]
        if self.config.model:
            (named,) = self._loaded.values()
            return named.responder.respond(turns, refused)
        return self._responder(language).respond(recent, refused)

    def _note(self, verdict: LessonKind, text: str | None, conversation: Hashable) -> Lesson:
        past = self.history.get(conversation)
        if not past.reply or not past.message:
            raise UserError("There is no message to learn from yet. Say something first.")
        if past.reply.source == "fixed":
            raise UserError("That reply is fixed. Change it under `fixed_replies` in the config.")
        lesson = Lesson(message=past.message, reply=text or past.reply.text, verdict=verdict)
        self.notebook.add(lesson)
        return lesson

    def _current_folders(self) -> list[ModelFolder]:
        languages = [None] if self.config.model else BASES
        return [self._store.open(self.config.model, language) for language in languages]

    def _responder(self, language: ChatLanguage) -> Responder:
        with self._loading:
            if language not in self._loaded:
                self._loaded[language] = self._load(self._store.open(language=language))
            return self._loaded[language].responder

    def _load(self, folder: ModelFolder) -> _Loaded:
        return _Loaded(folder, Responder(folder, self.config, self._seed))
