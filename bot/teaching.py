"""What the taught lessons come to, later ones overruling earlier ones."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.answers import request_key
from bot.dialogue import BOT, USER, Dialogue, Turn, Votes
from bot.listener import prepare
from bot.recall import Exchange
from bot.taught import Lesson


class Teaching(NamedTuple):
    kept: list[Exchange]
    voted_down: dict[str, list[Exchange]]  # by their request's key

    @classmethod
    def of(cls, lessons: Sequence[Lesson]) -> "Teaching":
        exchanges = [Exchange("", prepare(each.message), each.reply) for each in lessons]
        keys = [request_key(each.request) for each in exchanges]
        latest = {(key, each.reply): each.verdict for key, each in zip(keys, lessons, strict=True)}
        kept, voted_down = {}, dict[str, list[Exchange]]()
        for key, exchange in zip(keys, exchanges, strict=True):
            if latest[key, exchange.reply] == "bad":
                voted_down.setdefault(key, []).append(exchange)
            else:
                kept[key] = exchange
        return cls(list(kept.values()), voted_down)

    def barred(self, request: str) -> list[str]:
        return [each.reply for each in self.voted_down.get(request_key(request), ())]

    def dialogues(self) -> list[Dialogue]:
        bad = dict.fromkeys(each for exchanges in self.voted_down.values() for each in exchanges)
        return [
            Dialogue("taught", [Turn(each.request, USER), Turn(each.reply, BOT, votes)])
            for exchanges, votes in ((self.kept, Votes(1, 0, 0)), (bad, Votes(0, 0, 1)))
            for each in exchanges
        ]
