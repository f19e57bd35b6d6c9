"""Which language a text, or a conversation, is in."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal

from bot.text import without_urls

Language = Literal["ja", "en", "other"]
# Each has a current model. The English one takes whatever is not Japanese.
ChatLanguage = Literal["ja", "en"]
LANGUAGE_NAMES = {"ja": "Japanese", "en": "English", "other": "another language"}

_JAPANESE = re.compile(r"[ぁ-ヿ々㐀-鿿]")
_KANA = re.compile(r"[ぁ-ゖァ-ヺ]")
_PARTICLE_AFTER_WORD = re.compile(r"[a-zA-Z]\S?[ぁ-ゖ]|って")
_WORD = re.compile(r"[^\W\d_]+")
_LAUGHTER = re.compile(r"(?i)\bw+\b")  # "www" is Japanese
# Words of English sentences. "The", "of" and the like are missing: titles have them too.
_SENTENCE_WORD = re.compile(
    r"(?i)i|im|you|your|u|we|he|she|it|they|me|my|like|love|that|this|is|am|are|was|were|do|does|did|don|"
    r"have|has|had|got|can|will|would|should|not|just|so|what|whats|how|why|who|where|when|"
    r"which|hello|hi|hey|good|thank|thanks|please|let|tell|speak"
)
_WORDS_TO_TELL_ENGLISH = 200


def has_japanese(text: str) -> bool:
    return bool(_JAPANESE.search(text))


def has_kana(text: str) -> bool:
    return bool(_KANA.search(text))


def language_of(texts: Iterable[str]) -> Language:
    """Weigh each Japanese letter against each whole word in another script."""
    rest, japanese_letters = _JAPANESE.subn(" ", without_urls(" ".join(texts)))
    words = _WORD.findall(_LAUGHTER.sub(" ", rest))
    if japanese_letters >= len(words):
        return "ja"
    is_latin = 2 * sum(map(str.isascii, words)) > len(words)
    is_short = len(words) < _WORDS_TO_TELL_ENGLISH
    return "en" if is_latin and (is_short or _sentence_words(words) > len(words) / 30) else "other"


def chat_language(language: Language) -> ChatLanguage:
    return "ja" if language == "ja" else "en"


def split_off_language(turns: Sequence[str]) -> tuple[ChatLanguage, Sequence[str]]:
    """Return the language that `turns` end in, and the turns since it last changed.

    Only a sentence of the user's changes it: "OK" or a lone kanji belongs to the talk around it.
    """
    languages = {at: _sentence_language(turns[at]) for at in range(len(turns) - 1, -1, -2)}
    latest = next(filter(None, languages.values()), None)
    if latest is None:
        return chat_language(language_of(turns)), turns
    earlier = (at for at, language in languages.items() if language not in (None, latest))
    return latest, turns[next(earlier, -2) + 2 :]


def in_language(lines: Sequence[str], language: Language) -> Sequence[str]:
    """Return the `lines` that suit a talk in `language`, or all if none does."""
    return [line for line in lines if has_japanese(line) == (language == "ja")] or lines


def _sentence_language(turn: str) -> ChatLanguage | None:
    words = _WORD.findall(_JAPANESE.sub(" ", turn))
    if _KANA.search(turn):  # an English sentence may quote a Japanese word
        return (
            "en" if _sentence_words(words) > 1 and not _PARTICLE_AFTER_WORD.search(turn) else "ja"
        )
    is_title = all(word[0].isupper() for word in words)
    is_sentence = len(words) > 1 and _sentence_words(words) and not is_title
    is_long = sum(map(str.islower, words)) > 3
    return "en" if is_sentence or is_long else None


def _sentence_words(words: Sequence[str]) -> int:
    return sum(bool(_SENTENCE_WORD.fullmatch(word)) for word in words)
