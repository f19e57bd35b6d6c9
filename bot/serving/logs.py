"""A log that holds no message text and no token, whatever the client libraries put in theirs."""

import logging
import re

_OURS = ("bot.", "adapters.")
_HEADLINE = re.compile(r"[A-Za-z0-9 .,'%#-]{0,80}")  # payloads come after a colon or a bracket


class PrivateFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        if record.name.startswith(_OURS):
            text = record.getMessage()
        else:
            headline = _HEADLINE.match(str(record.msg))
            text = f"{record.name}: " + re.sub(r"%[.\d]*\w", "…", headline[0] if headline else "")
        if record.exc_info and record.exc_info[0]:
            text = f"{text.rstrip()} ({record.exc_info[0].__name__})"
        return f"{self.formatTime(record, '%Y-%m-%d %H:%M:%S')} {record.levelname} {text}"


def use_private_log() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(PrivateFormatter())
    logging.basicConfig(handlers=[handler], force=True)
