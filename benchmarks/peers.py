"""Trains a peer on parallel files, and prints its reply to the last turn of each prompt.

    build/peers/bin/python -m benchmarks.peers tfidf|chatterbot|opennmt PAIRS PROMPTS > PEER.txt

PAIRS is a folder from `bot corpus export`. `make peers` builds that environment.
"""

import argparse
import contextlib
import functools
import json
import random
import sys
import unicodedata
from pathlib import Path

import numpy as np

_CHATTERBOT_PAIRS = 5000  # it compares a message with each stored one
_OPENNMT_PIECES = 8000
_OPENNMT_STEPS = 2300
_CHECKPOINT = f"model_step_{_OPENNMT_STEPS}.pt"
_OPENNMT = f"""
data: {{pairs: {{path_src: train.src, path_tgt: train.tgt}}}}
src_vocab: vocab
save_model: model
share_vocab: true
share_embeddings: true
share_decoder_embeddings: true
encoder_type: brnn
layers: 1
word_vec_size: 256
hidden_size: 256
global_attention: none
input_feed: 0
dropout: [0.0]
param_init: 0.2
batch_type: tokens
batch_size: 1024
normalization: tokens
bucket_size: 65536
num_workers: 0
optim: adam
adam_beta2: 0.98
max_grad_norm: 1
decay_method: noamwd
learning_rate: 2.2
warmup_steps: 150
start_decay_steps: 1600
decay_steps: 100
learning_rate_decay: 0.75
train_steps: {_OPENNMT_STEPS}
seed: 1
"""


def fit_tfidf(requests: list[str]) -> tuple:
    from sklearn.feature_extraction.text import TfidfVectorizer

    vectorizer = TfidfVectorizer(
        analyzer="char", ngram_range=(1, 3), min_df=2, sublinear_tf=True, dtype=np.float32
    )
    return vectorizer, vectorizer.fit_transform(requests).T.tocsr()


def tfidf(requests: list[str], responses: list[str], messages: list[str]) -> list[str]:
    vectorizer, stored = fit_tfidf(requests)
    return [responses[(vectorizer.transform([each]) @ stored).argmax()] for each in messages]


def chatterbot(requests: list[str], responses: list[str], messages: list[str]) -> list[str]:
    import spacy
    from chatterbot import ChatBot, components, languages  # noqa: F401 (registers the pipe)
    from chatterbot.tagging import PosLemmaTagger
    from chatterbot.trainers import ListTrainer

    class BlankTagger(PosLemmaTagger):
        """Needs no spaCy model download."""

        def __init__(self, language: object = None) -> None:
            self.language, self.nlp = language, spacy.blank("ja")
            self.nlp.add_pipe("chatterbot_bigram_indexer", last=True)

    bot = ChatBot(
        "peer", tagger=BlankTagger, language=languages.JPN, database_uri=None, read_only=True
    )
    trainer = ListTrainer(bot, show_training_progress=False)
    for pair in list(zip(requests, responses, strict=True))[:_CHATTERBOT_PAIRS]:
        trainer.train(list(pair))
    return [bot.get_response(message).text for message in messages]


def prepare_opennmt(requests: list[str], responses: list[str]) -> None:
    import sentencepiece

    pairs = list(zip(requests, responses, strict=True))
    random.Random(0).shuffle(pairs)
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=(text for pair in pairs[:40_000] for text in pair),
        model_prefix="pieces",
        vocab_size=_OPENNMT_PIECES,
        byte_fallback=True,
        add_dummy_prefix=False,
    )
    for side, name in enumerate(("train.src", "train.tgt")):
        Path(name).write_text("\n".join(as_pieces([pair[side] for pair in pairs])) + "\n")
    Path("vocab").write_text("".join(f"{piece}\t1\n" for piece in range(_OPENNMT_PIECES)))
    Path("opennmt.yaml").write_text(_OPENNMT)


def train_opennmt() -> None:
    import onmt.bin.train
    import torch

    if torch.cpu.get_capabilities().get("avx512_bf16"):  # it has no option for this
        torch.cuda.amp.autocast = lambda enabled: torch.autocast("cpu", torch.bfloat16)
    sys.argv[1:] = ["-config", "opennmt.yaml"]
    onmt.bin.train.main()


def opennmt_engine(options: str) -> object:
    import torch
    from onmt.bin.translate import ArgumentParser, InferenceEnginePY, _get_parser

    torch.serialization.add_safe_globals([argparse.Namespace])
    usual = (
        "-src none -output replies -min_length 1 -max_length 60 -max_length_ratio 0 -ban_unk_token"
    )
    parsed = _get_parser().parse_args(f"-model {_CHECKPOINT} {usual} {options}".split())
    ArgumentParser.validate_translate_opts(parsed)
    ArgumentParser._get_all_transform_translate(parsed)
    return InferenceEnginePY(parsed)


def opennmt_replies(engine: object, messages: list[str]) -> list[str]:
    _, replies = engine.infer_list(as_pieces(messages))
    return [_pieces().decode([int(piece) for piece in each[0].split()]) for each in replies]


def as_pieces(texts: list[str]) -> list[str]:
    return [" ".join(map(str, _pieces().encode(text))) for text in texts]


@functools.cache
def _pieces() -> object:
    import sentencepiece

    return sentencepiece.SentencePieceProcessor("pieces.model")


def opennmt(requests: list[str], responses: list[str], messages: list[str]) -> list[str]:
    if not Path(_CHECKPOINT).exists():
        prepare_opennmt(requests, responses)
        train_opennmt()
    return opennmt_replies(opennmt_engine("-beam_size 5"), messages)


def main() -> None:
    peer, folder, prompts = sys.argv[1:]
    requests, responses = (
        unicodedata.normalize("NFKC", Path(folder, name).read_text("utf-8")).splitlines()
        for name in ("request.txt", "response.txt")
    )
    last_turns = (json.loads(line)["turns"][-1] for line in Path(prompts).read_bytes().splitlines())
    messages = [unicodedata.normalize("NFKC", turn) for turn in last_turns]
    peers = {each.__name__: each for each in (tfidf, chatterbot, opennmt)}
    with contextlib.chdir(folder), contextlib.redirect_stdout(sys.stderr):
        replies = peers[peer](requests, responses, messages)
    print(*replies, sep="\n")


if __name__ == "__main__":
    main()
