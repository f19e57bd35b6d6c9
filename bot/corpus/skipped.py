"""What a reader leaves out, and how that is told."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from bot.dialogue import Dialogue, alternate


class Skipped(NamedTuple):
    where: str
    line: int | None  # None for a whole file
    reason: str


Found = Iterator[Dialogue | Skipped]  # what every reader yields


def dialogue_at(where: str, line: int, texts: Sequence[str]) -> Dialogue | Skipped:
    """Return alternating `texts` as a dialogue, unless nothing in them is answered."""
    if len(texts) < 2 or not any(map(str.strip, texts[1:])):
        return Skipped(where, line, "no reply")
    if not any(map(str.strip, texts[:-1])):
        return Skipped(where, line, "no request")
    return Dialogue(str(line), alternate(texts))


def describe(skipped: Iterable[Skipped], limit: int | None = None) -> list[str]:
    """Return a line for each file and reason. With `limit`, the rest are only counted."""
    groups = defaultdict[tuple[str, str], list[str]](list)
    for where, line, reason in skipped:
        groups[where, reason] += [str(line)] if line else []
    told = []
    for (where, reason), lines in groups.items():
        numbers = ", ".join(_at_most(lines, limit))
        place = f"{where}, line{'s' * (len(lines) > 1)} {numbers}" if lines else where
        told.append(f"Skipped {place}: {reason}")
    return _at_most(told, limit)


def _at_most(items: list[str], limit: int | None) -> list[str]:
    if limit is None or len(items) <= limit:
        return items
    return [*items[:limit], f"and {len(items) - limit:,} more (see `bot corpus show`)"]
