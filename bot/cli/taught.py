"""`bot taught`."""

from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.options import ConfigFile

if TYPE_CHECKING:
    from bot.taught import Notebook

app = typer.Typer()


@app.callback(invoke_without_command=True)
def list_lessons(context: typer.Context, config: ConfigFile = None) -> None:
    """List and undo what was taught in `bot chat`."""
    if not context.invoked_subcommand:
        print(_notebook().listing())


@app.command()
def undo(
    number: Annotated[int | None, typer.Argument(help="As listed. By default, the last.")] = None,
    config: ConfigFile = None,
) -> None:
    """Take back a taught reply or a vote."""
    print(f"Removed: {_notebook().remove(number)}")


def _notebook() -> "Notebook":
    from bot import load_config
    from bot.taught import Notebook

    return Notebook(load_config().data_folder)
