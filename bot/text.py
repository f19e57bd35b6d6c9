"""What text may come in and go out."""

import re

from seq2seq.characters import normalize, printable

# Colour and cursor sequences (CSI) and titles and links (OSC), whose tails would pass for words.
_ESCAPE_SEQUENCE = re.compile(r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)")
# The chat corpora hide names as <AB> and **, and address people as @name.
_MASK = re.compile(r"<[A-Z]{2}>|\*\*|@\w")
_REDACTION = re.compile(r"<XX>|<[A-Z]{2}>(?:さん|くん|ちゃん)|^[^＊]*＊＊[^＊]*$")
REDACTED = "<XX>"
_URL = re.compile(r"https?://[!-~]+")
_TO_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}
_SENTENCE = re.compile(r".{4,}?(?:[。!?]+|\.+(?= ))")
_NOT_LETTERS = re.compile(r"[\W_]+")


def one_line(text: str) -> str:
    """Return `text` on one line, with nothing that a terminal would obey."""
    spaced = " ".join(_ESCAPE_SEQUENCE.sub("", text).split())
    return " ".join(printable(spaced).split())


def clean(text: str) -> str:
    """Return `text` as the model reads it: one line of NFKC, without marks of broken bytes."""
    return " ".join(normalize(one_line(text).replace("\ufffd", "")).split())


def has_mask(text: str) -> bool:
    return bool(_MASK.search(text))


def is_redacted(text: str) -> bool:
    """Say whether text as it was read has a hole. Unlike `has_mask`, this spares Markdown."""
    return bool(_REDACTION.search(text))


def split_lines(text: str) -> list[str]:
    """Unlike `splitlines`, break only where an editor does."""
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def fold(text: str) -> str:
    """Remove the differences of width, case and kana."""
    return to_hiragana(clean(text).casefold())


def without_urls(text: str) -> str:
    return " ".join(_URL.sub(" ", text).split())


def letters(text: str) -> str:
    """Return only the letters and digits, in any script."""
    return _NOT_LETTERS.sub("", text)


def to_hiragana(text: str) -> str:
    return text.translate(_TO_HIRAGANA)


def first_sentence(text: str) -> str:
    """Return cleaned `text` up to its first full stop. A word of surprise stays with the next."""
    return found[0] if (found := _SENTENCE.match(text)) else text
