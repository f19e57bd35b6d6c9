"""Trains on an operator's files through the CLI, and measures the bot that comes out.

    python -m benchmarks.own_files sheet benchmarks/own/test/shop.tsv [build/peers/bin/python]
    python -m benchmarks.own_files voice benchmarks/own/test/lady.jsonl
    python -m benchmarks.own_files scale

A sheet has NAME.reworded.txt and NAME.unanswered.txt beside it. Small talk is the prompts of the
same split as the folder.
"""

import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.timing import BOT, run, time_replies
from bot import Bot, load_config
from bot.corpus.reading import read_path
from bot.dialogue import texts_of
from bot.language import language_of
from bot.text import clean

HERE = Path(__file__).parent
# Written from the characters' descriptions, not from what a model learned.
_VOICES = {
    "samurai": "ござ[るらっ]|拙者|かたじけ|お主|なされ|され[よい]",
    "lady": "わたくし|[でま]すわ|[でま]すの|でしたわ|ましたわ|ましたの|"
    "ごきげんよう|まし[。!ね]|てよ[。!]|せんわ|かしら",
    "cowboy": r"(?i)\b(?:howdy|pardner|partner|reckon|mighty|y'all|ain't|yeehaw|darn|"
    r"shucks|\w+in'|ya|yer|yonder)(?!\w)",
    "pirate": r"(?i)\b(?:a+rr+|ahoy|matey|aye|ye|yer|hearty|hearties|avast|blimey|shiver)\b",
}


def sheet(file: str, peers_python: str | None = None) -> None:
    path = Path(file)
    requests, replies = zip(*(each.texts for each in read_path(path).dialogues), strict=True)
    reworded, unanswered = (
        path.with_suffix(f".{kind}.txt").read_text("utf-8").splitlines()
        for kind in ("reworded", "unanswered")
    )
    groups = {"trained": requests, "reworded": reworded, "unanswered": unanswered}
    talks = {name: [[message] for message in group] for name, group in groups.items()}
    talks["small talk"] = _small_talk(path)
    print(f"zatsudan trains in {run(BOT, 'train', path).seconds:.1f} s")
    bot, prompts = Bot(seed=0), [turns for group in talks.values() for turns in group]
    answers = {"zatsudan": [bot.reply_to(turns) for turns in prompts]}
    if peers_python:
        answers["ChatterBot"] = _chatterbot(peers_python, path, prompts)
    right = list(map(clean, replies))
    for system, said in answers.items():
        remaining = map(clean, said)
        for name, group in talks.items():
            given = [next(remaining) for _ in group]
            from_sheet = statistics.mean(each in right for each in given)
            correct = statistics.mean(map(str.__eq__, given, right))
            is_known = name in ("trained", "reworded")
            print(
                f"{system}, {name}: {from_sheet:.1%} from the sheet"
                + f", {correct:.1%} right" * is_known
            )


def voice(file: str) -> None:
    path = Path(file)
    print(f"Trains in {run(BOT, 'train', path).seconds:.1f} s")
    bot, marked = Bot(seed=0), re.compile(_VOICES[path.stem])
    known = set(map(clean, texts_of(read_path(path).dialogues)))
    new = [turns for turns in _small_talk(path) if clean(turns[-1]) not in known]
    replies = [bot.respond(turns) for turns in new]
    for turns, reply in zip(new, replies, strict=True):
        print(turns[-1], "→", reply.text, f"({reply.source})", file=sys.stderr)
    in_voice = statistics.mean(bool(marked.search(clean(reply.text))) for reply in replies)
    copied = statistics.mean(clean(reply.text) in known for reply in replies)
    print(f"{len(new)} new prompts: {in_voice:.1%} in the voice, {copied:.1%} from the corpus")


def scale() -> None:
    """The pairs are everyday sentences, joined at random to make each request distinct."""
    rng = random.Random(0)
    everyday = read_path(HERE.parent / "corpora/everyday/ja").dialogues
    pairs = [[clean(turn.text) for turn in pair] for each in everyday for pair in each.pairs()]
    prompts = _small_talk(HERE / "own/development/samurai.jsonl")[:100]
    for count in (10_000, 100_000):
        path = Path(os.environ["BOT_HOME"], f"{count}.tsv")
        rows = (
            f"{rng.choice(pairs)[0]} {ask}\t{answer}\n"
            for ask, answer in rng.choices(pairs, k=count)
        )
        path.write_text("".join(rows), "utf-8")
        reading, training = run(BOT, "corpus", "show", path), run(BOT, "train", path)
        first = run(BOT, "chat", stdin="今日は雨だね\n")
        print(f"{count:,} pairs: read {reading}; train {training}; first reply {first}")
        bot = Bot(seed=0)
        is_stored = [bot.respond(turns).source == "trained" for turns in prompts]
        for kind, wanted in (("generated", False), ("stored", True)):
            some = [turns for turns, each in zip(prompts, is_stored, strict=True) if each == wanted]
            print(f"  {len(some)} {kind} replies: {time_replies(bot.reply_to, some)[0]:.0f} ms")


def _small_talk(path: Path) -> list[list[str]]:
    language = language_of(texts_of(read_path(path).dialogues))
    split = "test" if path.parent.name == "test" else "dev"
    lines = (HERE / f"prompts/{language}-{split}.jsonl").read_bytes().splitlines()
    return [json.loads(line)["turns"] for line in lines]


def _chatterbot(python: str, path: Path, prompts: list[list[str]]) -> list[str]:
    work = load_config().data_folder / "peer"
    run(BOT, "corpus", "export", path, "--out", work)
    (work / "prompts").write_text("".join(json.dumps({"turns": each}) + "\n" for each in prompts))
    command = [python, "-m", "benchmarks.peers", "chatterbot", work, work / "prompts"]
    return subprocess.check_output(command, text=True).splitlines()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["BOT_HOME"] = home
        {"sheet": sheet, "voice": voice, "scale": scale}[sys.argv[1]](*sys.argv[2:])
