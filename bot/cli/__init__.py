"""The `bot` command. Each subcommand imports what it needs, so that start-up stays quick."""

import gc
import io
import logging
import sys

import typer

from bot.cli import chat, corpus, init, measure, models, run, taught, text, train
from bot.cli.options import ConfigFile
from seq2seq.errors import UserError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(chat.chat)
app.command()(chat.reply)
app.command()(train.train)
app.command("eval")(measure.evaluate)
app.command()(measure.detect)
app.command()(run.run)
app.command()(init.init)
app.add_typer(corpus.app, name="corpus")
app.add_typer(models.app, name="models")
app.add_typer(taught.app, name="taught")
app.add_typer(text.app, name="text")


@app.callback()
def _root(config: ConfigFile = None) -> None:
    """A small-talk bot. Start with `bot chat`; retrain it with `bot train corpora/dbdc`."""


def main() -> None:
    gc.set_threshold(100_000)  # loading makes many objects, and next to no cycles
    _use_utf8()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("bot").setLevel(logging.INFO)
    try:
        app(prog_name="bot")
    except (UserError, OSError) as error:
        from seq2seq.characters import printable

        sys.exit(f"Error: {printable(str(error))}")


def _use_utf8() -> None:
    """Pipes otherwise take the locale's code page, which may have no Japanese."""
    for stream, encoding in (
        (sys.stdin, "utf-8-sig"),
        (sys.stdout, "utf-8"),
        (sys.stderr, "utf-8"),
    ):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else encoding, errors="replace")
