"""`bot corpus`."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.options import ConfigFile, CorpusPaths, Speaker

if TYPE_CHECKING:
    from bot.dialogue import Dialogue

app = typer.Typer(help="Look at a corpus, or convert it.", no_args_is_help=True)


@app.command()
def show(paths: CorpusPaths, speaker: Speaker = None, config: ConfigFile = None) -> None:
    """Print the dialogues as read, one JSON list of turns a line."""
    from seq2seq.characters import printable

    dialogues = _read(paths, speaker)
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
    paths: CorpusPaths,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write to.")],
    wakati: Annotated[bool, typer.Option("--wakati", help="Put spaces between words.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace files that exist.")] = False,
    speaker: Speaker = None,
    config: ConfigFile = None,
) -> None:
    """Write request.txt and response.txt, one pair a line."""
    from bot.corpus.export import export_pairs

    count = export_pairs(_read(paths, speaker), out, wakati, force)
    print(f"Wrote {count:,} pairs to {out / 'request.txt'} and {out / 'response.txt'}.")


def _read(paths: list[Path], speaker: str | None) -> list["Dialogue"]:
    from bot import load_config
    from bot.corpus.summary import load_and_tell

    corpora = load_and_tell(paths, load_config(), speaker, for_training=False)
    return [dialogue for corpus in corpora for dialogue in corpus.dialogues]
