"""Turns who said what into dialogues in one person's voice."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from bot.corpus.skipped import Found, Skipped
from bot.dialogue import BOT, USER, Dialogue, Turn, alternate
from bot.screening import mask_contacts
from bot.text import clean
from seq2seq.errors import UserError

_NAMES_SHOWN = 10


class Said(NamedTuple):
    line: int
    name: str
    text: str


Talk = list[Said]


def join_talk(where: str, messages: Iterable[Said]) -> Iterator[Talk | Skipped]:
    """Yield one talk, with contact details masked and each person's consecutive messages joined."""
    kept = []
    for message in messages:
        if message.name and message.text:
            kept.append(message)
        else:
            yield Skipped(where, message.line, "no text" if message.name else "no speaker")
    runs = (list(run) for _, run in groupby(kept, lambda message: message.name))
    talk = [run[0]._replace(text=" ".join(mask_contacts(e.text) for e in run)) for run in runs]
    if len(talk) > 1:
        yield talk
    else:
        yield from (Skipped(where, message.line, "nobody answered") for message in kept)


@dataclass
class Casting:
    """Whose lines become the bot's. It also counts the turns of everyone it has seen."""

    speaker: str | None = None
    turns: Counter[str] = field(default_factory=Counter)

    def dialogues(self, where: str, talks: Iterable[Talk | Skipped]) -> Found:
        for talk in talks:
            if isinstance(talk, Skipped):
                yield talk
                continue
            self.turns.update(said.name for said in talk)
            if self.speaker is None:
                turns = alternate([said.text for said in talk])
            else:
                turns = [Turn(said.text, BOT if self._is(said.name) else USER) for said in talk]
            yield Dialogue(f"{where}:{talk[0].line}", turns)

    def check(self, required: bool) -> None:
        """Once all is read, refuse a speaker who never spoke, or with `required` a missing one."""
        if self.speaker is not None and not self.turns:
            raise UserError("--speaker is for LINE exports and scripts. Leave it out here.")
        if any(map(self._is, self.turns)) or (self.speaker is None and not required):
            return
        if commonest := self.turns.most_common(_NAMES_SHOWN):
            names = ", ".join(f"{name} ({count:,} turns)" for name, count in commonest)
            problem = f"Nobody is called {self.speaker}" if self.speaker else "Several people speak"
            raise UserError(f"{problem}. Say whose voice to learn with --speaker: {names}.")

    def _is(self, name: str) -> bool:
        return self.speaker is not None and _bare(name) == _bare(self.speaker)


def _bare(name: str) -> str:
    return clean(name).replace(" ", "").casefold()
