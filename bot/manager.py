"""The dialogue manager: a responder, and the history of each conversation."""

from collections.abc import Hashable, Sequence

from bot.config import Config, load_config
from bot.history import Conversation, History
from bot.responder import Reply, Responder, prepare
from bot.store import ModelStore, name_of
from seq2seq.model_files import ModelFolder

_MAX_REMEMBERED_TRIES = 20


class Bot:
    """Chats with the model that `config` names, by default the current one.

    Any hashable value names a conversation. Different conversations may run in different threads.
    """

    def __init__(self, config: Config | None = None, *, seed: int | None = None) -> None:
        self.config = config or load_config()
        self._store = ModelStore(self.config.data_folder)
        self._history = History(self.config.history)
        self._seed = seed
        self._load(self._store.open(self.config.model))

    def refresh(self) -> bool:
        """Switch to the model that is current by now; return whether that is another one.

        A broken model raises `UserError`, and the old one stays. History is kept.
        """
        folder = self._store.open(self.config.model)
        if (folder.path, folder.manifest) == (self._folder.path, self._folder.manifest):
            return False
        self._load(folder)
        return True

    def reply(self, message: str, conversation: Hashable = None) -> str:
        """Answer `message` with one non-blank line, and remember the exchange."""
        turns, message = self._history.recent_turns(conversation), prepare(message)
        reply = self._responder.respond([*turns, message])
        self._history.put(conversation, Conversation(turns, message, reply))
        return reply.text

    def reply_to(self, turns: Sequence[str]) -> str:
        """Answer the last of `turns`, using and keeping no history."""
        return self._responder.respond(turns).text

    def retry(self, conversation: Hashable = None) -> str | None:
        """Replace the last reply with a different one; return None if there was none."""
        past = self._history.get(conversation)
        if not past.reply:
            return None
        refused = [*past.refused[-_MAX_REMEMBERED_TRIES:], past.reply.text]
        reply = self._responder.respond([*past.turns, past.message], refused)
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

    def _load(self, folder: ModelFolder) -> None:
        self._responder = Responder(folder, self.config, self._seed)
        self._folder = folder
        self.model_name = name_of(folder)
