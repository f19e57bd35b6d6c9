"""The peers' side of `benchmarks.speed`. It runs in their environment, in the work folder."""

import json
import math
import os
import pickle
import sys
from pathlib import Path

from benchmarks import peers
from benchmarks.timing import time_replies


def _pairs(name: str) -> list[list[str]]:
    pairs = map(json.loads, Path(name).read_bytes().splitlines())
    return list(map(list, zip(*pairs, strict=True)))


def prepare() -> None:
    requests, responses = _pairs("training.jsonl")
    peers.prepare_opennmt(requests, responses)
    Path("tfidf.pickle").write_bytes(pickle.dumps((*peers.fit_tfidf(requests), responses)))


def score() -> float:
    """Return OpenNMT-py's bits per character on the validation pairs."""
    requests, responses = _pairs("validation.jsonl")
    for name, texts in (("valid.src", requests), ("valid.tgt", responses)):
        Path(name).write_text("\n".join(peers.as_pieces(texts)) + "\n")
    engine = peers.opennmt_engine("-src valid.src -tgt valid.tgt -beam_size 1 -max_length 2")
    totals = {}
    engine.translator._report_score = lambda name, total, _: str(totals.setdefault(name, total))
    engine.infer_file()
    return -float(totals["GOLD"]) / math.log(2) / sum(map(len, responses))


def replies(drafts: str) -> list[float]:
    sampling = "-random_sampling_topk 30 -random_sampling_temp 0.8" if drafts != "1" else ""
    engine = peers.opennmt_engine(f"-beam_size 1 -batch_size {drafts} {sampling}")
    messages = json.loads(Path("messages.json").read_bytes())
    return time_replies(
        lambda each: peers.opennmt_replies(engine, [each] * int(drafts))[0], messages
    )


def first_reply(peer: str) -> str:
    if peer == "opennmt":
        return peers.opennmt_replies(peers.opennmt_engine("-beam_size 1"), ["こんにちは"])[0]
    vectorizer, stored, responses = pickle.loads(Path("tfidf.pickle").read_bytes())
    return responses[(vectorizer.transform(["こんにちは"]) @ stored).argmax()]


if __name__ == "__main__":
    os.chdir(sys.argv[1])
    tasks = (prepare, peers.train_opennmt, score, replies, first_reply)
    print(json.dumps({each.__name__: each for each in tasks}[sys.argv[2]](*sys.argv[3:])))
