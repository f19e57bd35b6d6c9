"""`bot models`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.options import ConfigFile
from seq2seq.errors import UserError

if TYPE_CHECKING:
    from bot.store import ModelStore

app = typer.Typer()

Name = Annotated[str, typer.Argument(metavar="NAME", help="As `bot models` lists it.")]


@app.callback(invoke_without_command=True)
def list_models(context: typer.Context, config: ConfigFile = None) -> None:
    """List, choose, share and remove models."""
    if context.invoked_subcommand:
        return
    store = _store()
    rows = [(name, _describe(store, name)) for name in store.names()]
    rows += [(name, "unfinished; `bot train --resume` goes on") for name in store.unfinished()]
    width = max(len(name) for name, _ in rows)
    current = _current(store)
    for name, description in rows:
        print(f"{'*' if name in current else ' '} {name:<{width}}  {description}")


@app.command()
def use(name: Name, config: ConfigFile = None) -> None:
    """Make a model current for its language."""
    store = _store()
    store.use(name)
    _print_current(store)


@app.command()
def rollback(config: ConfigFile = None) -> None:
    """Go back to the model that was current before."""
    store = _store()
    store.rollback()
    _print_current(store)


@app.command()
def remove(name: Name, config: ConfigFile = None) -> None:
    """Delete a trained model or an unfinished run."""
    store = _store()
    store.remove(name)
    print(f"Removed {name}.")
    _print_current(store)


@app.command()
def export(
    name: Name,
    file: Annotated[Path | None, typer.Argument(help="By default, NAME.zip.")] = None,
    config: ConfigFile = None,
) -> None:
    """Write a model and its taught replies to one file."""
    from bot import load_config
    from bot.sharing import export_model
    from bot.store import name_of
    from bot.taught import Notebook

    folder = _store().open(name)
    file = file or Path(f"{name_of(folder)}.zip")
    notice = export_model(folder, Notebook(load_config().data_folder).lessons(), file)
    print(f"Wrote {file}. {notice}")


@app.command("import")
def import_(
    file: Annotated[Path, typer.Argument(help="From `bot models export`.")],
    name: Annotated[str | None, typer.Option(help="By default, the file's name.")] = None,
    config: ConfigFile = None,
) -> None:
    """Add a model from an exported file."""
    from bot.sharing import import_model

    store = _store()
    name = store.new_name(name, file.stem, bare=True)
    import_model(file, store.model_folder(name))
    print(f"Imported {name}. `bot models use {name}` makes it current.")


def _store() -> "ModelStore":
    from bot import load_config
    from bot.store import ModelStore

    return ModelStore(load_config().data_folder)


def _describe(store: "ModelStore", name: str) -> str:
    from bot.record import read_record

    try:
        return read_record(store.open(name)).summary()
    except UserError as error:
        return str(error)


def _current(store: "ModelStore") -> tuple[str, str]:
    return store.current("ja"), store.current("en")


def _print_current(store: "ModelStore") -> None:
    print("The current model is {} for Japanese, and {} for English.".format(*_current(store)))
