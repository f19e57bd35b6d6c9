"""Which characters text may hold, and in what form."""

import re
import unicodedata

# Controls but tab and newline, direction marks and the BOM. NUL and surrogates also break MeCab.
_UNPRINTABLE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]"
)


def printable(text: str) -> str:
    """Return `text` without the characters that a terminal would obey instead of showing."""
    return _UNPRINTABLE.sub("", text)


def normalize(text: str) -> str:
    """Return the form of `text` that the tokenizer keeps exactly."""
    return unicodedata.normalize("NFKC", printable(text))
