"""Japanese words with their dictionary forms."""

from collections.abc import Iterator
from typing import NamedTuple

from seq2seq.tokenizer import tag

_LEMMA, _READING = 7, 17  # among UniDic's fields


class Morpheme(NamedTuple):
    text: str
    start: int
    kind: str  # its part of speech, such as 名詞
    lemma: str | None  # one spelling for こども and 子供; None for an unknown word
    reading: str | None

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def morphemes(text: str) -> Iterator[Morpheme]:
    """Analyse cleaned `text`."""
    start = 0
    for word, fields in tag(text):
        start = text.index(word, start)
        if len(fields) > _READING:
            yield Morpheme(word, start, fields[0], fields[_LEMMA].split("-")[0], fields[_READING])
        else:
            yield Morpheme(word, start, fields[0], None, None)
        start += len(word)
