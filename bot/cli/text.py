"""`bot text`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from bot.cli.options import ConfigFile, Epochs, Greedy, Seed
from seq2seq.errors import UserError

if TYPE_CHECKING:
    from bot.writing.writer import Writer
    from seq2seq.model_files import ModelFolder

app = typer.Typer(help="Train on plain text, and write more like it.", no_args_is_help=True)

TextModel = Annotated[str, typer.Option("--model", metavar="NAME|DIR", help="A text model.")]


@app.command()
def train(
    file: Annotated[Path, typer.Argument(help="A text file, or a table.")],
    name: Annotated[str | None, typer.Option(help="What to call the model.")] = None,
    column: Annotated[
        str | None, typer.Option(help="A table's column: its header or number.")
    ] = None,
    unit: Annotated[Literal["word", "char"] | None, typer.Option(help="What to predict.")] = None,
    stream: Annotated[
        bool | None, typer.Option("--stream/--lines", help="One running text, or separate items.")
    ] = None,
    cell: Annotated[Literal["lstm", "gru", "rnn"] | None, typer.Option()] = None,
    layers: Annotated[int | None, typer.Option(min=1, max=8)] = None,
    width: Annotated[int | None, typer.Option(min=8, max=4096, help="Units in a layer.")] = None,
    epochs: Epochs = None,
    config: ConfigFile = None,
) -> None:
    """Train a text model. Options left out are fitted to the text."""
    from bot import load_config
    from bot.corpus.loading import locate
    from bot.store import ModelStore
    from bot.writing.source import read_lines

    settings = load_config()

    from bot.training import job
    from bot.writing.planning import Shape, plan_text

    if not job.leads(settings):
        return
    lines = read_lines(locate(file), column)
    shape = Shape(unit, stream, cell, layers, width, epochs)
    with ModelStore(settings.data_folder).claim_new(name, file.name) as name:
        job.begin(name, *plan_text(locate(file), lines, shape, settings), settings)


@app.command()
def generate(
    model: TextModel,
    prefix: Annotated[str, typer.Option(help="Start each item with this.")] = "",
    count: Annotated[int, typer.Option(min=1, help="How many items.")] = 1,
    length: Annotated[
        int | None, typer.Option(min=1, max=5000, help="Add at most this many words or characters.")
    ] = None,
    temperature: Annotated[float, typer.Option(min=0, max=10, help="Higher is more varied.")] = 0.8,
    greedy: Greedy = False,
    seed: Seed = None,
    new_only: Annotated[
        bool, typer.Option("--new-only", help="Skip copies of training lines, and repeats.")
    ] = False,
    config: ConfigFile = None,
) -> None:
    """Write items, one a line."""
    from bot.writing.writer import LINES

    folder, writer = _open(model)
    known = folder.read(LINES).decode() if new_only else None
    seed, written = seed and seed % 2**64, 0
    for item in writer.generate(prefix, count, length, 0 if greedy else temperature, seed, known):
        print(item, flush=True)
        written += 1
    if written < count:
        raise UserError(
            f"Only {written} of {count} were new. Raise --temperature, or shorten --prefix."
        )


@app.command("next")
def next_words(
    text: Annotated[str, typer.Argument(help="The text so far.")],
    model: TextModel,
    top: Annotated[int, typer.Option(min=1, max=1000, help="How many candidates.")] = 5,
    config: ConfigFile = None,
) -> None:
    """Print the likeliest next words, each with its probability."""
    from bot.writing.predictor import Predictor
    from bot.writing.writer import LINES

    folder, writer = _open(model)
    predictor = Predictor(writer, folder.read(LINES).decode())
    for word, probability in predictor.next_words([writer.as_learned(text)], top):
        print(f"{word}\t{probability:.4f}")


def _open(model: str) -> tuple["ModelFolder", "Writer"]:
    from bot import load_config
    from bot.record import read_record
    from bot.store import ModelStore
    from bot.writing.writer import Writer

    folder = ModelStore(load_config().data_folder).open(model)
    if not (kind := read_record(folder).text):
        raise UserError(f"{model} is a chat model. Make a text model with `bot text train`.")
    return folder, Writer(folder.load_model(), kind)
