"""`bot corpus`."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import ConfigFile, CorpusPath

app = typer.Typer(help="Look at a corpus, or convert it.", no_args_is_help=True)


@app.command()
def show(path: CorpusPath, config: ConfigFile = None) -> None:
    """Print the dialogues as read, one JSON list of turns a line."""
    from bot import load_config
    from bot.corpus.loading import load_corpus
    from seq2seq.tokenizer import printable

    dialogues = load_corpus(path, load_config()).dialogues
    for dialogue in dialogues:
        print(printable(json.dumps(dialogue.texts, ensure_ascii=False)))
    if any(turn.speaker != at % 2 for each in dialogues for at, turn in enumerate(each.turns)):
        print(
            "Not all of these open with the user and alternate, as JSON Lines is read. To keep "
            "speakers and votes, train on the original.",
            file=sys.stderr,
        )


@app.command()
def export(
    path: CorpusPath,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write to.")],
    wakati: Annotated[bool, typer.Option("--wakati", help="Put spaces between words.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace files that exist.")] = False,
    config: ConfigFile = None,
) -> None:
    """Write request.txt and response.txt, one pair a line."""
    from bot import load_config
    from bot.corpus.export import export_pairs
    from bot.corpus.loading import load_corpus

    count = export_pairs(load_corpus(path, load_config()).dialogues, out, wakati, force)
    print(f"Wrote {count:,} pairs to {out / 'request.txt'} and {out / 'response.txt'}.")
