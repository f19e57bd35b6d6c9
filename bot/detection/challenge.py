"""Labels dialogues in the format of the Dialogue Breakdown Detection Challenge, and scores them."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bot.detection.cases import turns_before
from bot.detection.detector import Detector, Verdict
from bot.dialogue import BOT, Dialogue, Votes
from bot.listener import prepare
from seq2seq.atomic import staged
from seq2seq.errors import UserError

_LABELS = "OTX"  # in the challenge's order, which settles ties


class Labelled(NamedTuple):
    number: int
    opens: bool
    verdict: Verdict
    votes: Votes | None


def label(detector: Detector, dialogue: Dialogue) -> list[Labelled]:
    """Judge each system turn that has votes, or all of them if none has."""
    has_votes = any(turn.votes for turn in dialogue.turns)
    return [
        Labelled(
            at if turn.number is None else turn.number,
            at == 0,
            detector.judge_text(
                turns_before(dialogue, at), prepare(turn.text), detector.listener.other_voice
            ),
            turn.votes,
        )
        for at, turn in enumerate(dialogue.turns)
        if turn.speaker == BOT and (turn.votes or not has_votes)
    ]


def label_files(dialogues: Sequence[Dialogue], folder: Path) -> list[Path]:
    """Name each dialogue's file. An id is the user's text, so it cannot choose the folder."""
    names = [re.sub(r"[^\w.-]", "_", dialogue.id)[:80].lstrip(".") for dialogue in dialogues]
    name, count = Counter(map(str.casefold, names)).most_common(1)[0]
    if count > 1:
        raise UserError(
            f"{count} dialogues have the id {name!r}, so their labels would share a file. Give "
            "each its own `dialogue-id`, or label the files one at a time."
        )
    return [folder / f"{name}.labels.json" for name in names]


def write_labels(file: Path, dialogue: Dialogue, labelled: Sequence[Labelled]) -> None:
    turns = [
        {"turn-index": each.number, "labels": [_describe(each.verdict[:3])]} for each in labelled
    ]
    with staged(file) as draft:
        draft.write_text(json.dumps({"dialogue-id": dialogue.id, "turns": turns}), "utf-8")


def metrics(labelled: Sequence[Labelled]) -> dict[str, float]:
    """Score turns that have votes: labels against the majority, and chances against the shares."""
    predicted = np.array([each.verdict[:3] for each in labelled])
    votes = np.array([each.votes for each in labelled])
    voted = votes / votes.sum(1, keepdims=True)
    said_broken, is_broken = predicted.argmax(1) == 2, voted.argmax(1) == 2
    middle = (predicted + voted) / 2
    divergences = [part * np.log2((part + 1e-12) / (middle + 1e-12)) for part in (predicted, voted)]
    return {
        "accuracy": (predicted.argmax(1) == voted.argmax(1)).mean(),
        "F1(X)": 2 * (said_broken & is_broken).sum() / (said_broken.sum() + is_broken.sum() or 1),
        "JSD": np.sum(divergences) / 2 / len(labelled),
        "MSE": ((predicted - voted) ** 2).mean(),
    }


def _describe(chances: Sequence[float]) -> dict[str, str | float]:
    shares = {f"prob-{mark}": chance for mark, chance in zip(_LABELS, chances, strict=True)}
    return {"breakdown": _LABELS[int(np.argmax(chances))], **shares}
