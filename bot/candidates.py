"""Filters and ranks the drafts of a reply."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from bot.text import clean, has_mask, letters
from seq2seq.decoding import Draft

_PENALTIES = {"cut short": 5.0, "parrots": 5.0, "repeats": 3.0}
_ALIKE = 0.6


class Candidate(NamedTuple):
    text: str
    score: float | None  # higher is better; None is never said
    flaws: tuple[str, ...] = ()


def assess(text: str, draft: Draft, blandness: float, turns: Sequence[str]) -> Candidate:
    """Score `draft`, which spells `text`, as the reply to `turns`.

    The score is `(log P(reply | turns) - blandness) / √length`, less a penalty for each flaw.
    `blandness` is a share of the reply's log probability after a neutral turn, so that what could
    be said anywhere loses to what fits here (Li et al., 2016, arXiv:1510.03055).
    """
    cleaned = clean(text)
    if fault := _fault(text, cleaned):
        return Candidate(cleaned, None, (fault,))
    found = {
        "cut short": not draft.finished,
        "parrots": _alike(text, turns[-1]),
        "repeats": any(_alike(text, turn) for turn in turns[:-1]),
    }
    flaws = tuple(flaw for flaw, is_present in found.items() if is_present)
    fit = (draft.log_probability - blandness) / (len(draft.tokens) + 1) ** 0.5
    return Candidate(cleaned, fit - sum(_PENALTIES[flaw] for flaw in flaws), flaws)


def rank(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Best first, and those that cannot be said last."""
    return sorted(candidates, key=lambda each: (each.score is None, -(each.score or 0)))


def _fault(text: str, cleaned: str) -> str | None:
    # Bytes can spell broken or unassigned characters. The joiner inside an emoji is neither.
    if "\ufffd" in text or not cleaned.replace("\u200d", "").isprintable():
        return "garbled"
    if not letters(cleaned):
        return "no words"
    return "masked name" if has_mask(cleaned) else None


def _alike(text: str, other: str) -> bool:
    matcher = SequenceMatcher(None, letters(other), letters(text), autojunk=False)
    return matcher.quick_ratio() >= _ALIKE and matcher.ratio() >= _ALIKE
