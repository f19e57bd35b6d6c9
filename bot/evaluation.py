"""Scores a model on dialogues in bits per character, and measures its replies to them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from bot.candidates import parrots
from bot.dialogue import BOT, USER, Dialogue, Turn, in_voice, other_speaker
from bot.language import Language
from bot.listener import prepare
from bot.reply import Reply
from seq2seq.model import Model
from seq2seq.sequences import Document

FIGURES = {
    "bits_per_char": "all turns",
    "user_bits_per_char": "the user's turns",
    "well_voted_bits_per_char": "replies voted fine",
    "broken_bits_per_char": "replies voted broken",
}
SHARES = {
    "distinct_replies": "distinct",
    "commonest_reply": "the commonest",
    "parroting": "parroting",
    "fallback_rate": "fallback lines",
    "predicted_breakdown_rate": "predicted breakdowns",
}

# About half as much again as the bases need for unseen chat.
_UNDERTRAINED_BITS = {"ja": 4.5, "en": 2.5}
MIN_REPLIES_TO_DIAGNOSE = 20
_PROMPT_TURNS = 5


def evaluate(
    model: Model, dialogues: Iterable[Dialogue], background: bool = False
) -> dict[str, float]:
    """Return the counts, and each of FIGURES that has any text.

    Every turn but a dialogue's first is scored, EOS included, given all earlier turns.
    """
    counts: Counter[str] = Counter()
    characters: Counter[str] = Counter()
    bits = dict.fromkeys(FIGURES, 0.0)
    voices = sorted({other_speaker(model.settings)} | (set() if background else {BOT}))
    for dialogue in dialogues:
        if not dialogue.has_reply:
            continue
        document = [turn.segment() for turn in dialogue.turns]
        counts.update(dialogues=1, turns=len(document) - 1)
        costs = _bits_in_any_voice(model, document, voices)
        for turn, segment, cost in zip(dialogue.turns[1:], document[1:], costs, strict=True):
            for figure in _figures_of(turn):
                bits[figure] += cost
                characters[figure] += len(segment.text)
    counts["characters"] = characters["bits_per_char"]
    return {key: bits[key] / characters[key] for key in FIGURES if characters[key]} | counts


def prompts_of(dialogues: Iterable[Dialogue], count: int) -> list[list[str]]:
    """Return up to `count` different messages of the user's, spread evenly, after earlier turns."""
    found = {
        turn.text: (dialogue, at)
        for dialogue in dialogues
        for at, turn in enumerate(dialogue.turns)
        if turn.speaker == USER
    }
    places = list(found.values())
    picks = np.linspace(0, len(places), min(count, len(places)), endpoint=False, dtype=int)
    return [each.texts[: at + 1][-_PROMPT_TURNS:] for each, at in (places[pick] for pick in picks)]


def measure_replies(prompts: Sequence[Sequence[str]], replies: Sequence[Reply]) -> dict[str, float]:
    """Return the count, and each of SHARES that applies."""
    if not replies:
        return {}
    counts = Counter(reply.text for reply in replies)
    answered = zip(prompts, replies, strict=True)
    totals = {
        "distinct_replies": len(counts),
        "commonest_reply": max(counts.values()),
        "parroting": sum(parrots(reply.text, prepare(turns[-1])) for turns, reply in answered),
        "fallback_rate": sum(reply.is_fallback for reply in replies),
    }
    shares = {key: total / len(replies) for key, total in totals.items()}
    if verdicts := list(filter(None, (reply.verdicts.get(reply.text) for reply in replies))):
        shares["predicted_breakdown_rate"] = sum(each.broken for each in verdicts) / len(verdicts)
    return shares | {"replies": len(replies)}


def diagnose(scores: dict[str, float], language: Language) -> Iterator[str]:
    """Say in words what the figures show to be wrong."""
    if scores["bits_per_char"] > _UNDERTRAINED_BITS.get(language, np.inf):
        yield (
            "The model is undertrained for this text: it can hardly predict it. Train on more "
            "dialogues like these, and tune a base instead of starting from scratch."
        )
    if scores.get("replies", 0) < MIN_REPLIES_TO_DIAGNOSE:
        return
    if scores["fallback_rate"] > 0.3:
        yield "The model is undertrained for these messages: it often has no reply but a fallback."
    elif scores["distinct_replies"] < 0.5 or scores["commonest_reply"] > 0.25:
        yield (
            "The model has collapsed: it gives the same few replies to most messages. Train on "
            "more varied replies, or for fewer epochs."
        )


def _bits_in_any_voice(model: Model, document: Document, voices: Sequence[int]) -> list[float]:
    """Mix the voices by Bayes' rule, so that not knowing who replies is paid for."""
    running = np.cumsum([model.segment_bits(in_voice(document, voice)) for voice in voices], 1)
    mixed = np.log2(len(voices)) - np.logaddexp2.reduce(-running)
    return list(map(float, np.diff(mixed, prepend=0)))


def _figures_of(turn: Turn) -> Iterator[str]:
    yield "bits_per_char"
    if turn.speaker == USER:
        yield "user_bits_per_char"
    if turn.votes and turn.votes.well_voted:
        yield "well_voted_bits_per_char"
    elif turn.votes and turn.votes.voted_broken:
        yield "broken_bits_per_char"
