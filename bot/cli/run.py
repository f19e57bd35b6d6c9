"""`bot run`."""

from typing import Annotated

import typer

from bot.cli.options import ConfigFile, ModelName
from seq2seq.errors import UserError


def run(
    platforms: Annotated[
        list[str] | None, typer.Argument(metavar="PLATFORM...", help="discord, slack, or both.")
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Test tokens, permissions and the model, then exit.")
    ] = False,
    manifest: Annotated[
        bool, typer.Option("--manifest", help="Print the platform's app manifest, then exit.")
    ] = False,
    model: ModelName = None,
    config: ConfigFile = None,
) -> None:
    """Serve Discord, Slack, or both."""
    import asyncio
    from importlib.metadata import entry_points

    from bot import load_config
    from bot.serving.check import check_all
    from bot.serving.logs import use_private_log
    from bot.serving.service import serve

    settings = load_config(model=model)
    installed = entry_points(group="zatsudan.adapters")
    choices = ", ".join(sorted(installed.names))
    if not platforms and not check:
        raise UserError(f"Name a platform, as in `bot run discord`. Installed: {choices}.")
    names = [name.lower() for name in platforms or sorted(installed.names)]
    if unknown := {*names, *settings.serving.channels} - installed.names:
        raise UserError(f"There is no platform called {min(unknown)}. Installed: {choices}.")
    use_private_log()
    adapters = {name: installed[name].load() for name in names}
    if manifest:
        if not (manifests := list(filter(None, (kind.manifest() for kind in adapters.values())))):
            raise UserError(f"{names[0]} has no manifest. `bot run {names[0]}` says what it needs.")
        print(*manifests, end="")
    elif check:
        raise typer.Exit(0 if asyncio.run(check_all(adapters, settings)) else 1)
    else:
        asyncio.run(serve(adapters, settings))
