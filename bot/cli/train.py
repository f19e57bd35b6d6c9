"""`bot train`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import ConfigFile, Epochs, Speaker
from seq2seq.errors import UserError


class Preset(StrEnum):
    CLASSIC = "classic"


def train(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="PATH...", help="Corpus cards, folders, archives or files."),
    ] = None,
    speaker: Speaker = None,
    voice: Annotated[
        bool | None,
        typer.Option(
            help="Whether small talk takes your corpus's voice. By default, if it is chat."
        ),
    ] = None,
    from_scratch: Annotated[
        bool, typer.Option("--from-scratch", help="Build a new vocabulary and network.")
    ] = False,
    preset: Annotated[
        Preset | None, typer.Option(help="Train the textbook seq2seq from scratch.")
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with a stopped run.")] = False,
    epochs: Epochs = None,
    name: Annotated[str | None, typer.Option(help="What to call the new model.")] = None,
    model: Annotated[
        str | None, typer.Option(metavar="NAME|DIR", help="Tune this instead of the base.")
    ] = None,
    config: ConfigFile = None,
) -> None:
    """Tune the base for the corpus's language, and make the result current."""
    from bot import load_config

    length = {"epochs": epochs}
    settings = load_config(tuning=length, voice_tuning=length, from_scratch=length)
    if not paths and not resume:
        raise UserError("Name a corpus, as in `bot train corpora/dbdc`.")
    if model and (from_scratch or preset):
        raise UserError("--model names a model to tune. Leave it out to train from scratch.")

    from bot.training import job
    from bot.training.plan import Mode, Wishes

    if not job.leads(settings):
        return
    if resume:
        job.resume(paths or [], name, epochs, settings)
    else:
        mode: Mode = "classic" if preset else "scratch" if from_scratch else "tune"
        job.start(paths or [], Wishes(mode, model, name, speaker, voice, epochs), settings)
