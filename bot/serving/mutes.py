"""The channels where the bot was told to keep quiet."""

from pathlib import Path
from urllib.parse import quote, unquote


class Mutes:
    """An empty file for each muted channel: no write can be torn, or undo another process's."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._channels = {unquote(file.name) for file in folder.glob("*")}

    def __contains__(self, channel: str) -> bool:
        return channel in self._channels

    def set(self, channel: str, muted: bool) -> None:
        file = self._folder / quote(channel, safe="")
        if muted:
            self._folder.mkdir(parents=True, exist_ok=True)
            file.touch()
            self._channels.add(channel)
        else:
            file.unlink(missing_ok=True)
            self._channels.discard(channel)
