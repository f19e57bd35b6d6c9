"""The dialogue manager: a responder for each language, and the history of each conversation."""

import threading
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from bot.config import Config, load_config
from bot.history import Conversation, History
from bot.language import ChatLanguage, split_off_language
from bot.listener import prepare
from bot.responder import Reply, Responder
from bot.store import ModelStore, language_served, name_of
from seq2seq.model_files import ModelFolder

_MAX_REMEMBERED_TRIES = 20


class _Loaded(NamedTuple):
    folder: ModelFolder
    responder: Responder


class Bot:
    """Chats with the model that `config` names, or else the talk's language's current one.

    Any hashable value names a conversation. Different conversations may run in different threads.
    """

    def __init__(self, config: Config | None = None, *, seed: int | None = None) -> None:
        self.config = config or load_config()
        self._store = ModelStore(self.config.data_folder)
        self._history = History(self.config.history)
        self._seed = seed
        self._loading = threading.Lock()
        first = self._store.open(self.config.model)  # the other language waits until it is needed
        self._loaded = {language_served(first): self._load(first)}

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
            self._loaded |= changed
        return bool(changed)

    def reply(self, message: str, conversation: Hashable = None) -> str:
        """Answer `message` with one non-blank line, and remember the exchange."""
        turns, message = self._history.recent_turns(conversation), prepare(message)
        reply = self._respond([*turns, message])
        self._history.put(conversation, Conversation(turns, message, reply))
        return reply.text

    def reply_to(self, turns: Sequence[str]) -> str:
        """Answer the last of `turns`, using and keeping no history."""
        return self._respond([prepare(turn) for turn in turns]).text

    def retry(self, conversation: Hashable = None) -> str | None:
        """Replace the last reply with a different one; return None if there was none."""
        past = self._history.get(conversation)
        if not past.reply:
            return None
        refused = [*past.refused[-_MAX_REMEMBERED_TRIES:], past.reply.text]
        reply = self._respond([*past.turns, past.message], refused)
        self._history.put(conversation, past._replace(reply=reply, refused=refused))
        return reply.text

    def why(self, conversation: Hashable = None) -> Reply | None:
        """Return the last reply with its ranked candidates, or None if there was none."""
        return self._history.get(conversation).reply

    def reset(self, conversation: Hashable = None) -> None:
        self._history.forget(conversation)

    def branch(self, conversation: Hashable, new: Hashable) -> None:
        """Start `new` from what `conversation` has said so far."""
        self._history.put(new, Conversation(self._history.recent_turns(conversation)))

    def conversations(self) -> list[Hashable]:
        return self._history.keys()

    def _respond(self, turns: Sequence[str], refused: Sequence[str] = ()) -> Reply:
        if self.config.model:
            (named,) = self._loaded.values()
            return named.responder.respond(turns, refused)
        language, turns = split_off_language(turns)
        return self._responder(language).respond(turns, refused)

    def _responder(self, language: ChatLanguage) -> Responder:
        with self._loading:
            if language not in self._loaded:
                self._loaded[language] = self._load(self._store.open(language=language))
            return self._loaded[language].responder

    def _load(self, folder: ModelFolder) -> _Loaded:
        return _Loaded(folder, Responder(folder, self.config, self._seed))
