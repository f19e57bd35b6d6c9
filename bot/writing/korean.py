"""Korean text to tagged morphemes, written as `헌법_NNG 은_JX`, and back."""

import functools
import re
from typing import Any

from seq2seq.errors import UserError

_TAGGED = re.compile(r"(.+?)_([A-Z]{2,3}(?:_[RI])?)")
_PUNCTUATION = {".": "SF", "?": "SF", "!": "SF", ",": "SP", "·": "SP", "(": "SSO", ")": "SSC"}


@functools.cache
def _analyser() -> Any:
    try:
        from kiwipiepy import Kiwi
    except ImportError as error:
        raise UserError(
            "Korean words need the analyser kiwipiepy. Install it with `pip install kiwipiepy` "
            "(the `korean` extra), or train with --unit char."
        ) from error
    return Kiwi(load_multi_dict=False)  # which would make one word of several


def is_korean(text: str) -> bool:
    return 3 * len(re.findall("[가-힣]", text)) > len(text)


def split(text: str) -> str:
    return " ".join(
        f"{token.form}_{token.tag.replace('-', '_')}" if token.form[-1].isalnum() else token.form
        for token in _analyser().tokenize(text)
    )


def join(tagged: str) -> str:
    """Contract and space the morphemes as Korean is written."""
    morphemes = [
        (found[1], found[2].replace("_", "-"))
        if (found := _TAGGED.fullmatch(word))
        else (form_of(word), _PUNCTUATION.get(word, "SW"))
        for word in tagged.split()
    ]
    try:
        return str(_analyser().join(morphemes))
    except ValueError:  # the model spelled a tag that does not exist
        return " ".join(form for form, _ in morphemes)


def form_of(word: str) -> str:
    return word.partition("_")[0]
