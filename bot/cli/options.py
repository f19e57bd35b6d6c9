"""Options that several commands share."""

import os
from pathlib import Path
from typing import Annotated

import typer


def _select_config(path: Path | None) -> None:
    # Through the environment, so that it works before the subcommand as well as after it.
    if path:
        os.environ["BOT_CONFIG"] = str(path)


ConfigFile = Annotated[
    Path | None,
    typer.Option(
        "--config", metavar="FILE", callback=_select_config, help="Instead of ./config.yaml."
    ),
]
ModelName = Annotated[
    str | None, typer.Option("--model", metavar="NAME|DIR", help="Instead of the current model.")
]
CorpusPath = Annotated[
    Path, typer.Argument(metavar="PATH", help="A corpus card, folder, archive or file.")
]
CorpusPaths = Annotated[
    list[Path], typer.Argument(metavar="PATH...", help="Corpus cards, folders, archives or files.")
]
Speaker = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="In a LINE export or script, whose voice to take."),
]
Greedy = Annotated[bool, typer.Option("--greedy", help="Always take the likeliest next word.")]
Seed = Annotated[int | None, typer.Option(help="Give the same output on every run.")]
Epochs = Annotated[int | None, typer.Option(min=1, help="At most this many passes.")]
