"""`bot chat` and `bot reply`."""

from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.options import ConfigFile, Greedy, ModelName, Seed

if TYPE_CHECKING:
    from bot.manager import Bot

Temperature = Annotated[float | None, typer.Option(help="Higher is more varied.")]


def chat(
    model: ModelName = None,
    greedy: Greedy = False,
    temperature: Temperature = None,
    seed: Seed = None,
    config: ConfigFile = None,
) -> None:
    """Chat in the terminal, or answer piped lines."""
    from importlib.metadata import entry_points

    terminal = entry_points(group="zatsudan.frontends")["terminal"].load()
    terminal(_load_bot(model, 0 if greedy else temperature, seed))


def reply(
    model: ModelName = None,
    greedy: Greedy = False,
    temperature: Temperature = None,
    seed: Seed = None,
    config: ConfigFile = None,
) -> None:
    """Answer each JSON list of turns on stdin."""
    from bot.corpus.json_lines import read_line
    from bot.files import input_lines

    bot = _load_bot(model, 0 if greedy else temperature, seed)
    for number, line in enumerate(input_lines(), 1):
        if line.strip():
            print(bot.reply_to(read_line(line, f"Line {number} of the input")), flush=True)


def _load_bot(model: str | None, temperature: float | None, seed: int | None) -> "Bot":
    from bot import Bot, load_config

    return Bot(load_config(model=model, replies={"temperature": temperature}), seed=seed)
