"""zatsudan: a small-talk bot. The Python API is `Bot`, `load_config` and `UserError`."""

import importlib
from typing import TYPE_CHECKING, Any

from seq2seq.errors import UserError

if TYPE_CHECKING:
    from bot.config import load_config
    from bot.manager import Bot

__all__ = ["Bot", "UserError", "load_config"]

_MODULES = {"Bot": "bot.manager", "load_config": "bot.config"}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `bot --help` loads no numeric library.
    if name not in _MODULES:
        raise AttributeError(f"module 'bot' has no attribute {name!r}")
    return getattr(importlib.import_module(_MODULES[name]), name)
