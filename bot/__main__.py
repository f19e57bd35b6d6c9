"""`python -m bot`, which is also how `torchrun` starts it."""

from bot.cli import main

main()
