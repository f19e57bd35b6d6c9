"""What text may come in and go out."""

import re
from collections.abc import Iterable
from typing import Literal

from seq2seq.tokenizer import normalize, printable

Language = Literal["ja", "other"]

# Colour and cursor sequences (CSI) and titles and links (OSC), whose tails would pass for words.
_ESCAPE_SEQUENCE = re.compile(r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)")
# The chat corpora hide names as <AB> and **, and address people as @name.
_MASK = re.compile(r"<[A-Z]{2}>|\*\*|@\w")
_URL = re.compile(r"https?://[!-~]+")
_JAPANESE = re.compile(r"[ぁ-ヿ々㐀-鿿]")
_WORD = re.compile(r"[^\W\d_]+")
_LETTER = re.compile(r"[^\W_]")


def one_line(text: str) -> str:
    """Return `text` on one line, with nothing that a terminal would obey."""
    spaced = " ".join(_ESCAPE_SEQUENCE.sub("", text).split())
    return " ".join(printable(spaced).split())


def clean(text: str) -> str:
    """Return `text` as the model reads it: one line of NFKC, without marks of broken bytes."""
    return " ".join(normalize(one_line(text).replace("\ufffd", "")).split())


def has_mask(text: str) -> bool:
    return bool(_MASK.search(text))


def without_urls(text: str) -> str:
    return " ".join(_URL.sub(" ", text).split())


def has_japanese(text: str) -> bool:
    return bool(_JAPANESE.search(text))


def letters(text: str) -> str:
    """Return only the letters and digits, in any script."""
    return "".join(_LETTER.findall(text))


def language_of(texts: Iterable[str]) -> Language:
    """Weigh each Japanese letter against each whole word in another script."""
    rest, japanese_letters = _JAPANESE.subn(" ", without_urls(" ".join(texts)))
    return "ja" if japanese_letters >= len(_WORD.findall(rest)) else "other"
