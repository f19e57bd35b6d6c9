from hypothesis import given
from hypothesis import strategies as st

from seq2seq.sequences import Segment, bucket, chunk, lay_out
from seq2seq.tokenizer import EOS, OPENING
from tests.support import TOKENIZER

CAT, GA, LIKE, YES = (TOKENIZER.encode(word)[0] for word in ["猫", "が", "好き", "はい"])
DOCUMENT = [Segment("猫が好き", 0, 1), Segment("はい", 1, 0.5), Segment("猫", 0, 1)]


def test_each_target_carries_its_segments_speaker_and_weight():
    (example,) = lay_out(DOCUMENT, TOKENIZER, reverse_request=False)
    assert example.tokens.tolist() == [OPENING, CAT, GA, LIKE, EOS, YES, EOS, CAT, EOS]
    assert example.speakers.tolist() == [0, 0, 0, 0, 1, 1, 0, 0]
    assert example.weights.tolist() == [1, 1, 1, 1, 0.5, 0.5, 1, 1]


def test_reversed_requests_come_in_pairs_and_are_not_learned():
    first, second = lay_out(DOCUMENT, TOKENIZER, reverse_request=True)
    assert first.tokens.tolist() == [OPENING, LIKE, GA, CAT, EOS, YES, EOS]
    assert first.weights.tolist() == [0, 0, 0, 0, 0.5, 0.5]
    assert second.tokens.tolist() == [OPENING, YES, EOS, CAT, EOS]


def test_cuts_fall_between_segments_and_differ_from_openings():
    (example,) = lay_out(DOCUMENT, TOKENIZER, reverse_request=False)
    pieces = [piece.tokens.tolist() for piece in chunk(example, 5)]
    assert pieces == [[OPENING, CAT, GA, LIKE, EOS], [EOS, YES, EOS, CAT, EOS]]


@given(st.lists(st.text(max_size=20), min_size=1), st.integers(1, 40))
def test_chunks_and_batches_keep_every_target_within_their_limits(texts, limit):
    (example,) = lay_out([Segment(text) for text in texts], TOKENIZER, reverse_request=False)
    pieces = list(chunk(example, limit))
    assert [token for piece in pieces for token in piece.tokens[1:]] == list(example.tokens[1:])
    batches = bucket(pieces, limit)
    assert sum(map(len, batches)) == len(pieces)
    assert all(len(batch) * max(len(p.weights) for p in batch) <= limit for batch in batches)
