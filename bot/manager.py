"""The dialogue manager: a responder, and the history of each conversation."""

from collections.abc import Hashable, Sequence

from bot.config import Config, load_config
from bot.history import Conversation, History
from bot.responder import Reply, Responder, prepare
from bot.store import ModelStore

_MAX_REMEMBERED_TRIES = 20


class Bot:
    """Chats with the model that `config` names, by default the current one.

    Any hashable value names a conversation. Different conversations may run in different threads.
    """

    def __init__(self, config: Config | None = None, *, seed: int | None = None) -> None:
        self.config = config or load_config()
        folder = ModelStore(self.config.data_folder).open(self.config.model)
        self._responder = Responder(folder, self.config, seed)
        self._history = History(self.config.history)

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
