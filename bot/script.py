"""The replies that win outright: fixed in the config, taught, or from the operator's files."""

import logging
from collections.abc import Iterator, Sequence

from bot.answers import Answers
from bot.blocklist import Blocklist
from bot.config import Config
from bot.language import ChatLanguage
from bot.listener import prepare
from bot.persona import fill_in
from bot.recall import ANSWERS, Exchange, read_exchanges
from bot.reply import Reply, Scripted
from bot.taught import Lesson, Notebook
from bot.teaching import Teaching
from seq2seq.errors import UserError
from seq2seq.model_files import ModelFolder

logger = logging.getLogger(__name__)


class Script:
    def __init__(self, config: Config, notebook: Notebook) -> None:
        self.blocklist = Blocklist(config.blocklist, config.allowed_words)
        self._persona, self._notebook = config.persona, notebook
        self._fixed = Answers(
            [
                Exchange("", prepare(request), reply)
                for request, replies in config.fixed_replies.items()
                for reply in replies
            ]
        )
        self._trained: dict[str, Answers] = {}  # by checksum
        self._edition = notebook.edition()
        self._learn(notebook.lessons())

    def follow(self, models: Sequence[ModelFolder]) -> None:
        """Answer with the pairs of these models, whatever a message's language."""
        folders = {each.manifest.sha256[ANSWERS]: each for each in models if each.has(ANSWERS)}
        self._trained = {
            checksum: self._trained.get(checksum) or Answers(read_exchanges(folder, ANSWERS))
            for checksum, folder in folders.items()
        }

    def answer(
        self, turns: Sequence[str], language: ChatLanguage, refused: Sequence[str]
    ) -> Reply | None:
        """Answer the last of prepared `turns`, if it is a stored request or a close rewording."""
        self._catch_up()
        if not turns or (request := self._stored_request(turns[-1])) is None:
            return None
        voted_down = [*self.voted_down(turns), *self.voted_down([request])]
        for source, answers in self._sources():
            barred = refused if source == "fixed" else [*refused, *voted_down]
            for exchange in answers.to(request, turns):
                text = fill_in(exchange.reply, self._persona, language)
                if text not in barred and not self.blocklist.blocks(text):
                    return Reply(text, source, request=exchange.request)
        return None

    def voted_down(self, turns: Sequence[str]) -> list[str]:
        return self._teaching.barred(turns[-1]) if turns else []

    def _sources(self) -> Iterator[tuple[Scripted, Answers]]:
        yield "fixed", self._fixed
        yield "taught", self._taught
        for answers in self._trained.values():
            yield "trained", answers

    def _stored_request(self, message: str) -> str | None:
        if any(message in answers for _, answers in self._sources()):
            return message
        rewordings = filter(None, (answers.reworded(message) for _, answers in self._sources()))
        return max(rewordings, default=(0, None))[1]

    def _learn(self, lessons: Sequence[Lesson]) -> None:
        self._teaching = Teaching.of(lessons)
        self._taught = Answers(self._teaching.kept)

    def _catch_up(self) -> None:
        """Take in what any process has taught since. A slip in the file must not stop a server."""
        if (edition := self._notebook.edition()) != self._edition:
            try:
                self._learn(self._notebook.lessons())
            except UserError as error:
                logger.error("Keeping the taught replies as they were. %s", error)
            self._edition = edition
