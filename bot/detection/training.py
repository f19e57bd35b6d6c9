"""Trains a detector on people's votes, and on judgements of the bot's own candidates."""

import random
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
import safetensors.torch
import torch
from torch import Tensor
from torch.nn import functional
from tqdm import tqdm

from bot.detection.cases import Case, judged_cases
from bot.detection.detector import DETECTOR_GRAPH, DETECTOR_WEIGHTS
from bot.detection.evidence import Evidence, gather
from bot.detection.head import Head
from bot.dialogue import BOT
from bot.listener import Listener
from seq2seq.export import export_int8
from seq2seq.optimizers import learning_rate_scale
from seq2seq.weights import serialize_weights

MIN_VOTED_REPLIES = 1000  # for a new detector; on fewer it is not to be trusted with ranking
_BATCH = 128


class Recipe(NamedTuple):
    judged_per_voted: float  # how many judged talks, at most, go with each voted reply
    epochs: int
    learning_rate: float


_FROM_SCRATCH = Recipe(5, 5, 2e-3)
_TUNING = Recipe(0.1, 1, 1e-4)


class Examples(NamedTuple):
    measures: Tensor
    features: Tensor
    shares: Tensor  # [N, 3], of the votes
    specific: Tensor  # [N]; NaN where unknown
    showings: Tensor  # [N], in each epoch


def train_detector(
    listener: Listener, voted: Sequence[Case], start: bytes | None, seed: int
) -> dict[str, bytes]:
    """Return a detector's files. `start` holds the weights to go on from."""
    recipe = _TUNING if start else _FROM_SCRATCH
    judged = list(judged_cases(listener.language))
    random.Random(seed).shuffle(judged)
    examples = read_cases(listener, [*voted, *judged[: int(len(voted) * recipe.judged_per_voted)]])
    torch.manual_seed(seed)
    head = Head(examples.measures.size(1), examples.features.size(2))
    if start:
        head.load_state_dict(safetensors.torch.load(start))
    else:
        head.standardise(examples.measures, examples.features)
    fit(head, examples, recipe)
    rows = {name: {0: "rows"} for name in (*Evidence._fields, "chances")}
    example = (examples.measures[:2], examples.features[:2])
    return {
        DETECTOR_WEIGHTS: serialize_weights(head),
        DETECTOR_GRAPH: export_int8(head, example, Evidence._fields, ("chances",), rows),
    }


def read_cases(listener: Listener, cases: Sequence[Case]) -> Examples:
    """Gather the evidence through the int8 graph, as chatting will."""

    def read(case: Case) -> Evidence:
        situation = listener.listen(case.turns, BOT if case.own else listener.other_voice)
        return gather(listener, situation, listener.read_replies(situation, case.replies))

    pool = ThreadPoolExecutor(torch.get_num_threads())
    try:
        evidence = list(
            tqdm(pool.map(read, cases), "Training the detector", len(cases), disable=None)
        )
    finally:
        pool.shutdown(cancel_futures=True)  # or Ctrl-C would wait for the rest
    measures, features = (
        torch.tensor(np.concatenate(part)) for part in zip(*evidence, strict=True)
    )
    marks = [each for case in cases for each in case.replies.values()]
    votes = torch.tensor([each.votes for each in marks], dtype=torch.float32)
    specific = torch.tensor(np.array([each.specific for each in marks], np.float32))
    counts = votes.sum(1)
    # Many votes say more than one, but not in proportion.
    showings = (counts ** (2 / 3)).round().long()
    return Examples(measures, features, votes / counts[:, None], specific, showings)


def fit(head: Head, examples: Examples, recipe: Recipe) -> None:
    optimizer = torch.optim.AdamW(head.train().parameters(), weight_decay=0.3, fused=True)
    shown = torch.repeat_interleave(examples.showings)
    orders = (shown[torch.randperm(len(shown))] for _ in range(recipe.epochs))
    batches = [rows for order in orders for rows in torch.split(order, _BATCH)]
    for step, rows in enumerate(batches):
        rate = recipe.learning_rate * learning_rate_scale(step, len(batches))
        optimizer.param_groups[0]["lr"] = rate
        optimizer.zero_grad()
        torch.autograd.backward(_loss(head, Examples(*(part[rows] for part in examples))))
        optimizer.step()
    head.eval()


def _loss(head: Head, batch: Examples) -> Tensor:
    logits = head.logits(batch.measures, batch.features)  # [members, B, 4]
    breakdown = -(logits[..., :3].log_softmax(2) * batch.shares).sum(2)
    specific = functional.binary_cross_entropy_with_logits(
        logits[..., 3], batch.specific.nan_to_num().expand(len(logits), -1), reduction="none"
    )
    return (breakdown + 0.5 * specific * ~batch.specific.isnan()).mean()
