"""Trains a peer on parallel files, and prints its reply to the last turn of each prompt.

    python benchmarks/peers.py tfidf|chatterbot|opennmt PAIRS PROMPTS > WORK/PEER.txt

PAIRS is a folder from `bot corpus export`. Run this in an environment of its own:

    pip install torch==2.13.0 && pip install --no-deps OpenNMT-py==3.5.1
    pip install numpy configargparse ctranslate2 tensorboard pyonmttok pyyaml sacrebleu rapidfuzz \
        pyahocorasick fasttext-wheel spacy six sentencepiece scikit-learn chatterbot==1.2.15 \
        sudachipy sudachidict_core
"""

import argparse
import contextlib
import json
import random
import sys
import unicodedata
from pathlib import Path

_CHATTERBOT_PAIRS = 5000  # it compares a message with each stored one
_OPENNMT_PIECES = 8000
_OPENNMT_STEPS = 2300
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


def tfidf(requests: list[str], responses: list[str], messages: list[str]) -> list[str]:
    from sklearn.feature_extraction.text import TfidfVectorizer

    vectorizer = TfidfVectorizer(analyzer="char", ngram_range=(1, 3), min_df=2, sublinear_tf=True)
    stored = vectorizer.fit_transform(requests).T.tocsr()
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


def opennmt(requests: list[str], responses: list[str], messages: list[str]) -> list[str]:
    import onmt.bin.train
    import onmt.bin.translate
    import sentencepiece
    import torch

    pairs = list(zip(requests, responses, strict=True))
    random.Random(0).shuffle(pairs)
    checkpoint = Path(f"model_step_{_OPENNMT_STEPS}.pt")
    if not checkpoint.exists():
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=(text for pair in pairs[:40_000] for text in pair),
            model_prefix="pieces",
            vocab_size=_OPENNMT_PIECES,
            byte_fallback=True,
            add_dummy_prefix=False,
        )
    pieces = sentencepiece.SentencePieceProcessor("pieces.model")
    sides = {"train.src": [pair[0] for pair in pairs], "train.tgt": [pair[1] for pair in pairs]}
    for name, texts in (sides | {"messages": messages}).items():
        Path(name).write_text(
            "".join(" ".join(map(str, ids)) + "\n" for ids in pieces.encode(texts))
        )
    if not checkpoint.exists():
        Path("vocab").write_text("".join(f"{piece}\t1\n" for piece in range(_OPENNMT_PIECES)))
        Path("opennmt.yaml").write_text(_OPENNMT)
        sys.argv[1:] = ["-config", "opennmt.yaml"]
        onmt.bin.train.main()
    torch.serialization.add_safe_globals([argparse.Namespace])
    options = "-beam_size 5 -min_length 1 -max_length 60 -max_length_ratio 0 -ban_unk_token"
    sys.argv[1:] = f"-model {checkpoint} -src messages -output replies {options}".split()
    onmt.bin.translate.main()
    lines = Path("replies").read_text().splitlines()
    return [pieces.decode([int(piece) for piece in line.split()]) for line in lines]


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
