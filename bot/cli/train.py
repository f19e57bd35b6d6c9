"""`bot train` and `bot eval`."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import ConfigFile, CorpusPath, ModelName
from seq2seq.errors import UserError


class Preset(StrEnum):
    CLASSIC = "classic"


def train(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="PATH...", help="Corpus cards, folders, archives or files."),
    ] = None,
    from_scratch: Annotated[
        bool, typer.Option("--from-scratch", help="Build a new vocabulary and network.")
    ] = False,
    preset: Annotated[
        Preset | None, typer.Option(help="Train the textbook seq2seq from scratch.")
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with a stopped run.")] = False,
    epochs: Annotated[int | None, typer.Option(min=1, help="At most this many passes.")] = None,
    name: Annotated[str | None, typer.Option(help="What to call the new model.")] = None,
    model: Annotated[
        str | None, typer.Option(metavar="NAME|DIR", help="Tune this instead of the base.")
    ] = None,
    config: ConfigFile = None,
) -> None:
    """Tune the base model and make the result current."""
    from bot import load_config

    settings = load_config(tuning={"epochs": epochs}, from_scratch={"epochs": epochs})
    if not paths and not resume:
        raise UserError("Name a corpus, as in `bot train corpora/dbdc`.")
    if model and (from_scratch or preset):
        raise UserError("--model names a model to tune. Leave it out to train from scratch.")

    from bot.training import job

    if resume:
        job.resume(paths or [], name, epochs, settings)
    else:
        mode: job.Mode = "classic" if preset else "scratch" if from_scratch else "tune"
        job.start(paths or [], mode, model, name, settings)


def evaluate(
    path: CorpusPath,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    model: ModelName = None,
    config: ConfigFile = None,
) -> None:
    """Score a model on a corpus, in bits per character."""
    from bot import evaluation, load_config
    from bot.corpus.loading import load_for_evaluation
    from bot.store import ModelStore

    settings = load_config(model=model)
    scored = ModelStore(settings.data_folder).open(settings.model).load_model()
    corpus, dialogues = load_for_evaluation(path, settings)
    scores = evaluation.evaluate(scored, dialogues)
    if as_json:
        print(json.dumps({"corpus": corpus, **scores}))
        return
    print(f"{corpus}: {scores['dialogues']:,} dialogues, {scores['turns']:,} turns scored")
    for key, title in evaluation.FIGURES.items():
        if key in scores:
            print(f"  {title:<22}{scores[key]:6.3f} bits/char")
