"""Japanese words with their dictionary forms."""

from collections.abc import Iterator
from typing import NamedTuple

from seq2seq.mecab import tag

_LEMMA, _READING = 7, 17  # among UniDic's fields


class Morpheme(NamedTuple):
    text: str
    start: int
    kind: str  # its part of speech, such as 名詞
    lemma: str | None  # one spelling for こども and 子供; None for an unknown word
    reading: str | None
    is_name: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def morphemes(text: str) -> Iterator[Morpheme]:
    """Analyse cleaned `text`."""
    start = 0
    for word, fields in tag(text):
        start = text.index(word, start)
        if len(fields) > _READING:
            lemma, is_name = fields[_LEMMA].split("-")[0], fields[1] == "固有名詞"
            yield Morpheme(word, start, fields[0], lemma, fields[_READING], is_name)
        else:
            yield Morpheme(word, start, fields[0], None, None)
        start += len(word)
