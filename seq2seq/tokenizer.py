"""Text to token ids and back: words, then characters, then bytes, so nothing is unknown."""

import functools
import io
import re
import threading
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import fugashi
import unidic_lite

EOS = 0  # ends a segment; as a sequence's first token, it says that earlier text was cut
OPENING = 1  # as a sequence's first token, it says that nothing came before
FIRST_BYTE = 2
FIRST_PIECE = FIRST_BYTE + 256
_LONGEST_SUBWORD = 14
_MIN_SUBWORDS = 2000  # SentencePiece fails if asked for fewer than the text has characters

# Controls but tab and newline, direction marks and the BOM. NUL and surrogates also break MeCab.
_UNPRINTABLE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]"
)
# MeCab drops white space, and slows down on very long runs, so it gets neither.
_RUNS = re.compile(r"\s|\S{1,500}")
_SPACED_WORDS = re.compile(r" ?\w+| ?\S|\s")
_TAGGER_LOCK = threading.Lock()


def printable(text: str) -> str:
    """Return `text` without the characters that a terminal would obey instead of showing."""
    return _UNPRINTABLE.sub("", text)


def normalize(text: str) -> str:
    """Return the form of `text` that the tokenizer keeps exactly."""
    return unicodedata.normalize("NFKC", printable(text))


@functools.cache
def _tagger() -> fugashi.GenericTagger:
    dictionary = Path(unidic_lite.DICDIR).as_posix()
    return fugashi.GenericTagger(f'-d "{dictionary}" -r "{dictionary}/mecabrc" -Owakati')


def split_words(text: str) -> list[str]:
    """Split normalised `text` into morphemes; each white-space character is a word too."""
    words: list[str] = []
    with _TAGGER_LOCK:
        for run in _RUNS.findall(normalize(text)):
            words += [run] if len(run) == 1 else _tagger().parse(run).split()
    return words


def tag(text: str) -> list[tuple[str, Sequence[str]]]:
    """Return each morpheme of normalised `text` with its dictionary fields."""
    with _TAGGER_LOCK:
        runs = filter(str.strip, _RUNS.findall(text))
        return [(node.surface, node.feature) for run in runs for node in _tagger()(run)]


class Tokenizer:
    """A vocabulary of `pieces`, after the markers and the 256 bytes.

    The pieces are morphemes and characters, or else subwords, which carry the space before them.
    A `verbatim` one does not normalise text, and has characters in place of morphemes.
    """

    def __init__(self, pieces: Sequence[str], verbatim: bool = False) -> None:
        self.pieces, self.verbatim = list(pieces), verbatim
        self._normalize = printable if verbatim else normalize
        self._longest = max(map(len, pieces), default=1)
        self._ids = {piece: index for index, piece in enumerate(pieces, FIRST_PIECE)}
        self._bytes = [b""] * FIRST_BYTE + [bytes([value]) for value in range(256)]
        self._bytes += [piece.encode() for piece in pieces]
        self.has_subwords = any(piece.startswith(" ") and piece != " " for piece in pieces)

    @classmethod
    def build(cls, texts: Iterable[str], size: int) -> "Tokenizer":
        """Choose the words and characters that spell `texts` best in at most `size` tokens."""
        room = size - FIRST_PIECE
        words = Counter(word for text in texts for word in split_words(text))
        counts: Counter[str] = Counter()
        for rank, (word, count) in enumerate(words.most_common()):
            if rank < room and count > 1:
                counts[word] += count
            else:
                # A missing character costs three bytes, so it outranks a word as frequent.
                for character in word:
                    counts[character] += 2 * count
        return cls([piece for piece, _ in counts.most_common(room)])

    @classmethod
    def build_subwords(cls, texts: Iterable[str], size: int) -> "Tokenizer":
        """Learn at most `size` tokens by byte-pair encoding, for a language with spaces."""
        import sentencepiece

        learned = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=map(normalize, texts),
            model_writer=learned,
            model_type="bpe",
            vocab_size=max(size - FIRST_PIECE, _MIN_SUBWORDS),
            hard_vocab_limit=False,
            normalization_rule_name="identity",
            max_sentencepiece_length=_LONGEST_SUBWORD,
            max_sentence_length=2**20,
            minloglevel=2,
        )
        model = sentencepiece.SentencePieceProcessor(model_proto=learned.getvalue())
        pieces = model.id_to_piece(list(range(3, len(model))))  # after its three markers
        return cls([piece.replace("\u2581", " ") for piece in pieces[: size - FIRST_PIECE]])

    @classmethod
    def build_characters(cls, texts: Sequence[str], size: int) -> "Tokenizer":
        counts = Counter(printable("".join(texts)))
        return cls([piece for piece, _ in counts.most_common(size - FIRST_PIECE)], verbatim=True)

    @classmethod
    def build_spaced_words(cls, texts: Sequence[str], size: int) -> "Tokenizer":
        """Keep the commonest words, and the characters to spell the rest."""
        words = Counter(w for text in texts for w in _SPACED_WORDS.findall(printable(f" {text}")))
        characters = cls.build_characters(texts, size).pieces
        pieces = dict.fromkeys([" ", *characters, *(word for word, _ in words.most_common())])
        return cls(list(pieces)[: size - FIRST_PIECE], verbatim=True)

    def __len__(self) -> int:
        return len(self._bytes)

    def encode(self, text: str) -> list[int]:
        tokens = []
        for piece in self._subwords(text) if self.has_subwords else self._morphemes(text):
            if piece in self._ids:
                tokens.append(self._ids[piece])
            else:
                tokens += [FIRST_BYTE + value for value in piece.encode()]
        return tokens

    def decode(self, tokens: Iterable[int]) -> str:
        """Markers give no text, and bytes that spell no character give U+FFFD."""
        text = b"".join(self._bytes[token] for token in tokens).decode(errors="replace")
        return text.removeprefix(" ") if self.has_subwords else text

    def continues_word(self, token: int) -> bool:
        """Say whether a subword joins the letters before it."""
        return self.has_subwords and bool(
            re.match(rb"\w|'|[\x80-\xe1\xe3-\xff]", self._bytes[token])
        )

    def _morphemes(self, text: str) -> Iterator[str]:
        for word in printable(text) if self.verbatim else split_words(text):
            yield from [word] if word in self._ids else word

    def _subwords(self, text: str) -> Iterator[str]:
        """Take the longest piece each time. The first word gets a space too, to be copyable."""
        for word in _SPACED_WORDS.findall(text and f" {self._normalize(text)}"):
            start = 0
            while start < len(word):
                ends = range(min(start + self._longest, len(word)), start, -1)
                pieces = (word[start:end] for end in ends)
                piece = next(filter(self._ids.__contains__, pieces), word[start])
                start += len(piece)
                yield piece
