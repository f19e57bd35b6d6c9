"""Filters and ranks the candidates for a reply."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from bot.persona import claims_a_life, has_broken_placeholder
from bot.screening import has_contact, is_obscene
from bot.text import clean, has_mask, letters, to_hiragana

_PENALTIES = {"cut short": 0.7, "parrots": 0.4, "repeats": 0.3}  # merits span about 2
_ALIKE = 0.6
_HELLO = r"こんにち[はわ]|こんばん[はわ]|おはよ|[は初始]じ?めまして|やあ|やっほ|(?:hi|hello|hey)\b"
_OPENS_WITH_GREETING = re.compile(rf"(?i)\W*(?:{_HELLO}|good (?:morning|afternoon|evening))")
_GREETS = re.compile(  # in hiragana
    rf"(?i)(?<![a-z])(?:{_HELLO})|おっ?は[よーつあ〜~]|お早う|今晩は\W*$|こん(?:ちゃ|ちは|ちわ|ばん)|よろしく"
    r"|[久ひ]さ?しぶり|おひさ|ごきげんよう|もしもし|(?:起|お)き(?:た|ました)\W*$"
    r"|^(?:おは|こん|ど[うー]?も|[おう][っーぃ]?す|ちわ?[っー]す?|よ[っおうぉ]|やぁ|へい|はろ)[ー〜~]*(?:\W|$)"
    r"|\b(?:h+i+|he+y+a?|h[ae]l+o+|hiya|howdy|yo+|greetings|gm|sup|nice to meet|long time no)\b"
    r"|^\W*(?:(?:good )?(?:mornin|afternoon|evenin)|what'?s up)"
)


class Candidate(NamedTuple):
    text: str
    score: float | None  # higher is better; None is never said
    flaws: tuple[str, ...] = ()


def fault_of_draft(text: str) -> str | None:
    """Name what is wrong with a draft as the model spelled it, whatever it answers."""
    cleaned = clean(text)
    # Bytes can spell broken or unassigned characters. The joiner inside an emoji is neither.
    if "\ufffd" in text or not cleaned.replace("\u200d", "").isprintable():
        return "garbled"
    found = {
        "no words": not letters(cleaned),
        "masked name": has_mask(cleaned),
        "garbled": has_broken_placeholder(cleaned),
        "offensive": is_obscene(cleaned),
        "contact details": has_contact(cleaned),
        "claims a life": claims_a_life(cleaned),
    }
    return next(filter(found.get, found), None)


def assess(text: str, merit: float, turns: Sequence[str], finished: bool = True) -> Candidate:
    """Score `text` as the reply to `turns`: its `merit`, less a penalty for each flaw."""
    if is_greeting(text) and not _GREETS.search(to_hiragana(turns[-1])):
        return Candidate(text, None, ("greets unasked",))
    if letters(clean(text)) in map(letters, turns[-2::-2]):
        return Candidate(text, None, ("said before",))
    found = {
        "cut short": not finished,
        "parrots": parrots(text, turns[-1]),
        "repeats": any(parrots(text, turn) for turn in turns[-9:-1]),
    }
    flaws = tuple(filter(found.get, found))
    return Candidate(text, merit - sum(_PENALTIES[flaw] for flaw in flaws), flaws)


def rank(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Best first, and those that cannot be said last."""
    return sorted(candidates, key=lambda each: (each.score is None, -(each.score or 0)))


def is_greeting(reply: str) -> bool:
    return bool(_OPENS_WITH_GREETING.match(reply))


def parrots(text: str, other: str) -> bool:
    said, heard = letters(text).lower(), letters(other).lower()
    at_best = 2 * sum(map(set(heard).__contains__, said))  # far quicker to find than the ratio
    if at_best < _ALIKE * (len(said) + len(heard)):
        return False
    return SequenceMatcher(None, heard, said, autojunk=False).ratio() >= _ALIKE
