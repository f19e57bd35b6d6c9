"""Gathers the bot's own candidates for judging, and stores the marks as detector training data.

    python -m benchmarks.candidates draw TALKS CANDIDATES [--model NAME] > sheet.txt
    python -m benchmarks.candidates store CANDIDATES MARKS > corpora/judgements/ja/NAME.jsonl

TALKS holds one JSON list of turns a line. It must share nothing with benchmarks/prompts.
"""

import json
import random
from pathlib import Path

import typer

from benchmarks.judging import read_marks, show
from bot import load_config
from bot.config import PersonaSettings
from bot.responder import Responder
from bot.store import ModelStore

app = typer.Typer(add_completion=False)


@app.command()
def draw(talks: Path, candidates: Path, model: str | None = None, count: int = 15) -> None:
    """Take the best by rank, where mistakes cost most, then the best recalled, then any."""
    placeholders = {fact: f"{{{fact}}}" for fact in PersonaSettings.model_fields}
    config = load_config(persona=placeholders)
    responder = Responder(ModelStore(config.data_folder).open(model), config, seed=0)
    rng, third = random.Random(0), count // 3
    with candidates.open("w", encoding="utf-8") as file:
        for number, turns in enumerate(map(json.loads, talks.read_bytes().splitlines())):
            reply = responder.respond(turns)
            ranked = [each.text for each in reply.candidates if each.score is not None]
            recalled = [text for text in reply.recalled if text in ranked]
            picks = ranked[:third] + recalled[:third] + rng.sample(ranked, len(ranked))
            texts = list(dict.fromkeys(picks))[:count]
            rng.shuffle(texts)
            print(json.dumps([turns, texts], ensure_ascii=False), file=file)
            if texts:
                print(*show(number, turns, texts), sep="\n")


@app.command()
def store(candidates: Path, marks: Path) -> None:
    drawn = [json.loads(line) for line in candidates.read_bytes().splitlines()]
    for number, labels in read_marks(marks).items():
        turns, texts = drawn[number]
        replies = dict(zip(texts, labels, strict=True))
        print(json.dumps({"turns": turns, "replies": replies}, ensure_ascii=False))


if __name__ == "__main__":
    app()
