"""Which messages and channels are this process's to answer, when it serves alone."""

from pathlib import Path
from urllib.parse import quote, unquote

from bot.serving.contract import Message


class Ledger:
    """A platform's muted channels, as an empty file each, so that no write can be torn."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._muted = {unquote(file.name) for file in folder.glob("*")}

    async def claim(self, message: Message) -> bool:
        """Say whether answering falls to this process."""
        return True

    async def is_muted(self, channel: str) -> bool:
        return channel in self._muted

    async def set_muted(self, channel: str, muted: bool) -> None:
        file = self._folder / quote(channel, safe="")
        if muted:
            self._folder.mkdir(parents=True, exist_ok=True)
            file.touch()
            self._muted.add(channel)
        else:
            file.unlink(missing_ok=True)
            self._muted.discard(channel)
