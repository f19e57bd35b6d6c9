"""Trains a text recipe through the CLI, and scores it beside NLTK's n-grams on the same split.

    python -m benchmarks.plain_text SEED FILE [--column NAME] [other options of `bot text train`]

SEED draws the held-out tenth. It needs `pip install nltk`.
"""

import argparse
import functools
import os
import statistics
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from nltk.lm import (
    AbsoluteDiscountingInterpolated,
    KneserNeyInterpolated,
    WittenBellInterpolated,
    smoothing,
)
from nltk.lm.api import LanguageModel
from nltk.lm.preprocessing import pad_both_ends
from nltk.util import everygrams

from benchmarks.timing import BOT, run
from bot import load_config
from bot.store import ModelStore
from bot.writing import korean
from bot.writing.planning import Shape, plan_text
from bot.writing.predictor import END, Predictor
from bot.writing.source import read_lines
from bot.writing.writer import Writer
from seq2seq.sequences import Document

_ORDERS = (2, 3, 4, 5)
_DISCOUNTS = (0.75, 0.9)

Words = Sequence[str]

smoothing._count_values_gt_zero = len  # the same, as no stored count is zero, but far quicker


def baselines(training: Sequence[Words], vocabulary: Words) -> Iterator[tuple[str, LanguageModel]]:
    """Each word of the text is counted once more: as for the network, none is impossible."""
    for order in _ORDERS:
        counted = WittenBellInterpolated(order)
        grams = [everygrams([*["<s>"] * (order - 1), *each], max_len=order) for each in training]
        counted.fit([*grams, [(word,) for word in vocabulary]], ["<s>", *vocabulary])
        shared = {"order": order, "vocabulary": counted.vocab, "counter": counted.counts}
        yield f"Witten-Bell {order}-gram", counted
        continuations = _continuation_counts(counted, vocabulary)
        for discount in _DISCOUNTS:
            absolute = AbsoluteDiscountingInterpolated(discount=discount, **shared)
            yield f"absolute discounting {order}-gram, {discount}", absolute
            kneser_ney = KneserNeyInterpolated(discount=discount, **shared)
            kneser_ney.estimator._continuation_counts = continuations
            yield f"Kneser-Ney {order}-gram, {discount}", kneser_ney


def _continuation_counts(model: LanguageModel, vocabulary: Words) -> object:
    """NLTK counts these anew for every word that it scores, which takes hours on a novel."""
    table = defaultdict(Counter, {(): Counter(vocabulary)})
    for order in range(2, model.order + 1):
        for context, followers in model.counts[order].items():
            table[context[1:]].update(followers.keys())
    totals = {context: counts.total() for context, counts in table.items()}
    return lambda word, context=(): (table[context][word], totals.get(context, 1))


def positions(held_out: Sequence[Words], order: int) -> Iterator[tuple[str, tuple[str, ...]]]:
    for words in held_out:
        padded = list(pad_both_ends(words, order))
        yield from ((word, tuple(padded[at : at + order - 1])) for at, word in enumerate(words))


def bits_per_char(model: LanguageModel, held_out: Sequence[Words]) -> float:
    return -statistics.fmean(model.logscore(*each) for each in positions(held_out, model.order))


def top_five(model: LanguageModel, held_out: Sequence[Words]) -> float:
    commonest = [word for word, _ in model.counts.unigrams.most_common(30) if word != "<s>"]

    @functools.cache
    def best(context: tuple[str, ...]) -> set[str]:
        forms = Counter[str]()
        for word in {*commonest, *model.counts[context[-1:]]} - {"<s>"}:
            forms[korean.form_of(word)] += model.score(word, context)
        return {form for form, _ in forms.most_common(5)}

    found = positions(held_out, model.order)
    return statistics.mean(korean.form_of(word) in best(context) for word, context in found)


def _lines(words: Words) -> list[str]:
    return [line.strip() for line in " ".join(words).split(END)]


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("seed", type=int)
    parser.add_argument("file", type=Path)
    parser.add_argument("--column")
    parser.add_argument("--stream", action="store_const", const=True)
    parser.add_argument("--alone", action="store_true", help="skip the n-grams")
    parser.add_argument("--keep", help="a BOT_HOME to keep the model in")
    arguments, options = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "config.yaml")
        config.write_text(f"from_scratch: {{seed: {arguments.seed}}}")
        os.environ |= {"BOT_HOME": arguments.keep or folder, "BOT_CONFIG": str(config)}
        options += ["--column", arguments.column] if arguments.column else []
        options += ["--stream"] if arguments.stream else []
        print("Trained in", run(BOT, "text", "train", arguments.file, *options))
        store = ModelStore(load_config().data_folder)
        model = store.open(store.names()[-1]).load_model()
        lines = read_lines(arguments.file, arguments.column)
        plan, _ = plan_text(arguments.file, lines, Shape(stream=arguments.stream), load_config())
    kind, lessons = plan.record.text, plan.lessons
    writer = Writer(model, kind)

    def words(document: Document) -> list[str]:
        split = str.split if kind.korean else list
        return [word for segment in document for word in (*split(segment.text), END)]

    training, held_out = (list(map(words, part)) for part in (lessons.training, lessons.validation))
    if kind.korean:
        learned = "\n".join(line.text for each in lessons.training for line in each)
        for name, text in (("zatsudan", learned), ("Its network alone", "")):
            predictor = Predictor(writer, text)
            hits = [
                korean.form_of(word) in dict(predictor.next_words(_lines(each[:at]), 5))
                for each in held_out
                for at, word in enumerate(each)
            ]
            print(f"{name}: top-5 accuracy {statistics.mean(hits):.1%} on {len(hits):,} words")
    else:
        print(f"zatsudan: {writer.bits_per_char(lessons.validation):.3f} bits/char")
    if not arguments.alone:
        vocabulary = sorted({word for each in training + held_out for word in each})
        score, best = (top_five, max) if kind.korean else (bits_per_char, min)
        scores = ((score(each, held_out), name) for name, each in baselines(training, vocabulary))
        print("The best n-gram: {:.3f}, {}".format(*best(scores)))


if __name__ == "__main__":
    main()
