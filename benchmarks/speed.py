"""Runs the peers and zatsudan in turn on the same data and cores, and prints the ratios.

    make bench [PARTS=scratch,replies,start,rate,dbdc]

The work is kept in build/bench. `replies` and `start` need the peer that `scratch` trains.
"""

import json
import os
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from benchmarks.timing import BOT, Run, run, time_replies
from bot import Bot, load_config
from bot.corpus.loading import load_corpus
from bot.text import clean

HERE = Path(__file__).parent
WORK = HERE.parent / "build" / "bench"
_ROUNDS = 5
_QUICK_DIALOGUES = 3400
_QUICK_TURNS = 4  # in a line: the test gives one turn of context, so long talks teach too little


def scratch() -> None:
    corpus = load_corpus(Path("corpora/real-persona-chat"), load_config())
    talks = {
        name: [list(map(clean, each.texts)) for each in dialogues]
        for name, dialogues in (("training", corpus.training), ("validation", corpus.validation))
    }
    for name, dialogues in talks.items():
        _write(WORK / f"{name}.jsonl", (pair for each in dialogues for pair in pairwise(each)))
    some = random.Random(0).sample(talks["training"], _QUICK_DIALOGUES)
    lines = (
        each[at : at + _QUICK_TURNS] for each in some for at in range(0, len(each), _QUICK_TURNS)
    )
    _write(WORK / "quick" / "talks.jsonl", lines)
    (WORK / "quick" / "card.yaml").write_text(
        "{credit: RealPersonaChat, licence: CC BY-SA 4.0, background: true}"
    )
    _peer("prepare")
    peer = _peer("train_opennmt")
    ours = [
        run(BOT, "train", WORK / "quick", "--from-scratch", "--config", HERE / "quick.yaml")
        for _ in range(2)
    ]
    scores = json.loads(
        run(BOT, "eval", WORK / "validation.jsonl", "--json", "--replies", 0).output
    )
    peer_bits = _result(_peer("score"))
    print(f"Bits/char: OpenNMT-py {peer_bits:.3f}, zatsudan {scores['bits_per_char']:.3f}")
    _compare("Training from scratch, s", [peer.seconds] * 2, [each.seconds for each in ours])
    _compare("Its memory, MiB", [peer.mebibytes] * 2, [each.mebibytes for each in ours])


def replies() -> None:
    lines = (HERE / "prompts" / "ja-test.jsonl").read_bytes().splitlines()[:40]
    messages = [clean(json.loads(line)["turns"][-1]) for line in lines]
    (WORK / "messages.json").write_text(json.dumps(messages))

    def ours(**settings: float) -> list[float]:
        bot = Bot(load_config(model="base-ja", replies=settings), seed=0)
        return time_replies(lambda message: bot.reply_to([message]), messages)

    def in_turn(drafts: int, **settings: float) -> list[list[Sequence[float]]]:
        """Return the peer's rounds and ours, for each figure of `time_replies`."""
        rounds = [(_result(_peer("replies", drafts)), ours(**settings)) for _ in range(3)]
        return [[[each[side][at] for each in rounds] for side in (0, 1)] for at in range(3)]

    _compare("Greedy reply, ms a character", *in_turn(1, temperature=0)[1])
    median, _, mean = in_turn(32)
    _compare("Default reply (peer: 32 samples), median ms", *median)
    _compare("The same, mean ms", *mean)


def start() -> None:
    def chat() -> Run:
        return run(BOT, "chat", "--model", "base-ja", stdin="こんにちは\n")

    rounds = [
        (_peer("first_reply", "tfidf"), _peer("first_reply", "opennmt"), chat())
        for _ in range(_ROUNDS)
    ]
    for title, figure in (("Start to first reply, s", 0), ("Memory while chatting, MiB", 1)):
        best = [min(tfidf[figure], opennmt[figure]) for tfidf, opennmt, _ in rounds]
        _compare(title, best, [ours[figure] for *_, ours in rounds])
    print("bot --help, s:", _spread([run(BOT, "--help").seconds for _ in range(_ROUNDS)]))


def rate() -> None:
    """Time steps of the base's design on its data, through the training loop."""
    import torch

    from bot.training.plan import plan_from_scratch
    from bot.training.run import build_trainer

    config = load_config()
    corpus = load_corpus(Path("corpora/real-persona-chat"), config)
    corpus = replace(corpus, training=corpus.training[:1500], validation=[])
    plan = plan_from_scratch([corpus], [], config, classic=False)
    trainer = build_trainer(plan, None, torch.device("cpu"), Path(os.environ["BOT_HOME"], "rate"))
    trainer.network.train()
    rates = []
    for batch in random.Random(0).sample(trainer.batches, 24):
        began = time.perf_counter()
        trainer.learn(batch)
        rates.append(sum(len(each.weights) for each in batch) / (time.perf_counter() - began))
    print("Base training, tokens/s:", _spread(rates[4:]))


def dbdc() -> None:
    config = WORK / "batch-1.yaml"
    config.write_text("from_scratch: {batch_tokens: 1}")
    classic = (BOT, "train", "corpora/dbdc", "--preset", "classic", "--config", config, "--epochs")
    one, two = (run(*classic, epochs).seconds for epochs in (1, 2))
    ours = [run(BOT, "train", "corpora/dbdc") for _ in range(2)]
    _compare(
        "bot train corpora/dbdc, s", [one + 99 * (two - one)] * 2, [each.seconds for each in ours]
    )
    print("Its memory, MiB:", _spread([each.mebibytes for each in ours]))


def _peer(*task: object) -> Run:
    return run(WORK.parent / "peers/bin/python", "-m", "benchmarks.peer_speed", WORK, *task)


def _result(peer: Run) -> object:
    return json.loads(peer.output.splitlines()[-1])


def _write(file: Path, dialogues: Iterable[Sequence[str]]) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(
        "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in dialogues), "utf-8"
    )


def _compare(title: str, peer: Sequence[float], ours: Sequence[float]) -> None:
    ratios = [theirs / own for theirs, own in zip(peer, ours, strict=True)]
    print(
        f"{title}: peer {_spread(peer)}, zatsudan {_spread(ours)}, ratio {_spread(ratios)}",
        flush=True,
    )


def _spread(figures: Sequence[float]) -> str:
    return f"{statistics.median(figures):.4g} ({min(figures):.4g} to {max(figures):.4g})"


if __name__ == "__main__":
    parts: dict[str, Callable[[], None]] = {
        each.__name__: each for each in (scratch, replies, start, rate, dbdc)
    }
    WORK.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        os.environ["BOT_HOME"] = home
        for name in sys.argv[1].split(",") if sys.argv[1:] else parts:
            parts[name]()
