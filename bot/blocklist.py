"""Finds blocked words in any width, case or kana form, but not inside innocent ones."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from bot.language import has_japanese, has_kana
from bot.morphemes import Morpheme, morphemes
from bot.text import clean, fold, to_hiragana

SLURS = (
    *("nigger", "nigga", "niggah", "fag", "faggot", "faggit", "tranny", "trannies", "shemale"),
    *("retard", "retarded", "kike", "spic", "wetback", "beaner", "gook", "jap", "paki"),
    *("raghead", "towelhead", "きちがい", "気違い", "基地外", "ガイジ", "池沼", "チャンコロ"),
    *("支那人", "シナ人", "穢多", "クロンボ", "黒んぼ", "ニガー", "土人"),
)
_GRAMMAR = ("助詞", "助動詞")
_TAIL = re.compile("[よかやだねなさぞっッーぇぁ]")
_INNOCENT = ("にがーい", "茶にがー", "はきちがい", "spic and span")
_INFLECTED = ("動詞", "形容詞", "助動詞")
_LETTER = "[a-zß-ɏͰ-ӿ]"  # of the scripts that put spaces between words


class Blocklist:
    """The default slurs and `words`. An `allowed` word passes, even if it is or holds one."""

    def __init__(self, words: Iterable[str] = (), allowed: Iterable[str] = ()) -> None:
        self._own_words = list(words)
        self._blocked = _any_of([*SLURS, *self._own_words, *map(_in_kana, self._own_words)])
        self._allowed = _any_of([*_INNOCENT, *allowed])

    def blocks(self, text: str) -> bool:
        text = _visible(text).casefold()
        folded = self._allowed.sub(lambda found: "_" * len(found[0]), to_hiragana(text))
        spans = [found.span(1) for found in self._blocked.finditer(folded)]
        if any(not has_japanese(folded[start:end]) for start, end in spans):
            return True
        if not spans and not self._lexemes:
            return False
        words = [each for each in morphemes(text) if folded[each.start] != "_"]
        is_respelled = any((each.lemma, each.reading) in self._lexemes for each in words)
        return is_respelled or not all(_is_innocent(*span, words) for span in spans)

    @cached_property
    def _lexemes(self) -> set[tuple[str | None, str | None]]:
        """The dictionary entries of the operator's words, which tie ばか to 馬鹿."""
        analyses = (list(morphemes(clean(word))) for word in filter(has_japanese, self._own_words))
        whole = (first for first, *rest in analyses if not rest)
        return {(each.lemma, each.reading) for each in whole if each.lemma}


def _in_kana(word: str) -> str:
    """Return how a word of both kanji and kana is read. Bare kanji have too many homophones."""
    if not has_kana(word):
        return word
    return "".join(each.reading or each.text for each in morphemes(clean(word)))


def _any_of(words: Sequence[str]) -> re.Pattern[str]:
    """Latin words match whole or in the plural. Japanese has no spaces to go by."""
    groups = defaultdict[tuple[str, str], list[str]](list)  # one pattern a word compiles slowly
    for word in sorted(filter(None, map(fold, words)), key=len, reverse=True):
        before = f"(?<!{_LETTER})" if re.match(_LETTER, word[0]) else ""
        after = f"(?:s|z|(?<=[sxh])es)?(?!{_LETTER})" if re.match(_LETTER, word[-1]) else ""
        groups[before, after].append(re.escape(word))
    patterns = (f"{before}(?:{'|'.join(each)}){after}" for (before, after), each in groups.items())
    return re.compile(f"({'|'.join(patterns)})")


def _visible(text: str) -> str:
    cleaned = clean(text)
    if cleaned.isprintable():
        return cleaned
    return "".join(each for each in cleaned if unicodedata.category(each) != "Cf")


def _is_innocent(start: int, end: int, words: Sequence[Morpheme]) -> bool:
    """Say whether the span only cuts across other words, as ばか does in ばかり and そばから."""
    touched = [word for word in words if word.start < end and word.end > start]
    crossing = [word for word in touched if word.start < start or word.end > end]
    # The analyser may join a particle or an echo to the word, as in 死ねよ and バカバカ.
    is_crossed = any(
        word.lemma and (word.start < start or not _TAIL.fullmatch(word.text[end - word.start :]))
        for word in crossing
        if word.text != 2 * word.text[: end - start]
    )
    # Such as しね in 楽しいしね.
    is_grammar = all(word.kind in _GRAMMAR for word in touched)
    is_ending = is_grammar and any(word.end == start and word.kind in _INFLECTED for word in words)
    return is_crossed or is_ending
