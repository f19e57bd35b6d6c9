"""Text to token ids and back: words, then characters, then bytes, so nothing is unknown."""

import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from seq2seq.characters import normalize, printable
from seq2seq.mecab import split_words

EOS = 0  # ends a segment; as a sequence's first token, it says that earlier text was cut
OPENING = 1  # as a sequence's first token, it says that nothing came before
FIRST_BYTE = 2
FIRST_PIECE = FIRST_BYTE + 256
_LONGEST_SUBWORD = 14
_MIN_SUBWORDS = 2000  # SentencePiece fails if asked for fewer than the text has characters

_SPACED_WORDS = re.compile(r" ?\w+| ?\S|\s")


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
