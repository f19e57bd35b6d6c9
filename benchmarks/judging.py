"""Has replies judged blind, by `rubric.md`. See docs/figures.md for the whole procedure.

    python -m benchmarks.judging answer PROMPTS [--model NAME] > WORK/SYSTEM.txt
    python -m benchmarks.judging sheet PROMPTS WORK > sheet.txt
    python -m benchmarks.judging tally PROMPTS WORK MARKS

WORK holds one file for each system, with one reply a line.
"""

import json
import random
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from string import ascii_lowercase

import typer

from bot import Bot, load_config
from bot.candidates import is_greeting, parrots
from bot.config import FallbackSettings
from bot.listener import prepare

app = typer.Typer(add_completion=False)

_FALLBACKS = {*FallbackSettings().no_reply, *FallbackSettings().unreadable}


@app.command()
def answer(prompts: Path, model: str | None = None) -> None:
    bot = Bot(load_config(model=model), seed=0)
    for prompt in _read_prompts(prompts):
        print(bot.reply_to(prompt["turns"]))


@app.command()
def sheet(prompts: Path, work: Path) -> None:
    """Print each talk with the systems' different replies, shuffled and unnamed."""
    systems = _read_replies(work)
    for number, prompt in enumerate(_read_prompts(prompts)):
        print(*show(number, prompt["turns"], _shuffled(systems, number)), sep="\n")


@app.command()
def tally(prompts: Path, work: Path, marks: Path) -> None:
    asked, systems, marked = _read_prompts(prompts), _read_replies(work), read_marks(marks)
    for system, replies in systems.items():
        counts: Counter[str] = Counter()
        failures: Counter[str] = Counter()
        for number, (prompt, reply) in enumerate(zip(asked, replies, strict=True)):
            mark = marked[number][_shuffled(systems, number).index(reply)]
            counts["O" if mark == "S" else mark] += 1
            counts["O and specific"] += mark == "S"
            counts["parroting"] += parrots(reply, prepare(prompt["turns"][-1]))
            counts["fallback"] += reply in _FALLBACKS
            counts["greets unasked"] += is_greeting(reply) and prompt["kind"] != "greeting"
            failures[prompt["kind"]] += mark in "TX"
        counts["distinct"] = len(set(replies))
        shares = (f"{key} {count / len(asked):.1%}" for key, count in sorted(counts.items()))
        print(f"{system}: {', '.join(shares)}")
        if failures.total():
            print(f"  T or X by kind: {dict(failures.most_common())}")


def show(number: int, turns: Sequence[str], replies: Sequence[str]) -> Iterator[str]:
    yield f"#{number}"
    yield from (f"{'BU'[(len(turns) - at) % 2]}: {turn}" for at, turn in enumerate(turns))
    yield from (f" {key}) {reply}" for key, reply in zip(ascii_lowercase, replies, strict=False))


def read_marks(file: Path) -> dict[int, list[str]]:
    marks = {}
    for number, *entries in map(str.split, filter(None, file.read_text("utf-8").splitlines())):
        expected = " ".join(f"{key}[SOTXWLE]" for key in ascii_lowercase[: len(entries)])
        if not re.fullmatch(expected, " ".join(entries)):
            sys.exit(f"{file}: the marks for talk {number} are not in the rubric's form.")
        marks[int(number)] = [entry[1] for entry in entries]
    return marks


def _read_prompts(file: Path) -> list[dict]:
    return [json.loads(line) for line in file.read_bytes().splitlines()]


def _read_replies(work: Path) -> dict[str, list[str]]:
    return {file.stem: file.read_text("utf-8").splitlines() for file in sorted(work.glob("*.txt"))}


def _shuffled(systems: dict[str, list[str]], number: int) -> list[str]:
    replies = sorted({each[number] for each in systems.values()})
    random.Random(number).shuffle(replies)
    return replies


if __name__ == "__main__":
    app()
