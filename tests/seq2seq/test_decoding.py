import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seq2seq.decoding import choose, decode, sample_documents
from seq2seq.sequences import Segment
from seq2seq.settings import DecodingSettings
from seq2seq.tokenizer import EOS, OPENING
from tests.support import eager_model, tiny_network

MODEL = eager_model(tiny_network())
CONTEXT = MODEL.read([Segment("猫が好き")], 1)
SETTINGS = st.builds(
    DecodingSettings,
    temperature=st.sampled_from([0, 1e-9, 0.3, 1, 10]),
    top_k=st.sampled_from([0, 1, 5, 10_000]),
    top_p=st.sampled_from([1e-9, 0.5, 1]),
    max_tokens=st.integers(1, 12),
    no_repeat_ngram=st.integers(1, 3),
)


@given(SETTINGS, st.integers(0, 99))
def test_drafts_obey_their_limits_and_their_seed(settings, seed):
    drafts = decode(MODEL, CONTEXT, settings, [[]] * 3, np.random.default_rng(seed))
    again = decode(MODEL, CONTEXT, settings, [[]] * 3, np.random.default_rng(seed))
    assert [draft.tokens for draft in drafts] == [draft.tokens for draft in again]
    for draft in drafts:
        assert 1 <= len(draft.tokens) <= settings.max_tokens
        assert draft.finished == (len(draft.tokens) < settings.max_tokens)
        assert not {EOS, OPENING} & set(draft.tokens)
        shifted = (draft.tokens[at:] for at in range(settings.no_repeat_ngram))
        ngrams = list(zip(*shifted, strict=False))
        assert len(ngrams) == len(set(ngrams))


def test_dropping_finished_rows_keeps_each_draft_with_its_own_state():
    drafts = decode(MODEL, CONTEXT, DecodingSettings(), [[]] * 16, np.random.default_rng(0))
    finished = [draft for draft in drafts if draft.finished]
    assert len({len(draft.tokens) for draft in finished}) > 2
    rescored = MODEL.score(CONTEXT, [draft.tokens for draft in finished])
    for draft, read in zip(finished, rescored, strict=True):
        assert read.log_probabilities == pytest.approx(draft.log_probabilities, abs=1e-3)
        assert read.features == pytest.approx(draft.features, abs=1e-3)


@pytest.mark.parametrize(
    ("changes", "shares"),
    [
        ({}, [0.1, 0.6, 0, 0.3]),
        ({"temperature": 0}, [0, 1, 0, 0]),
        ({"temperature": 0.5}, [1 / 46, 36 / 46, 0, 9 / 46]),
        ({"top_k": 2}, [0, 2 / 3, 0, 1 / 3]),
        ({"top_p": 0.7}, [0, 2 / 3, 0, 1 / 3]),
        ({"top_p": 0.5}, [0, 1, 0, 0]),
    ],
)
def test_sampling_follows_the_shaped_distribution(changes, shares):
    settings = DecodingSettings(**{"temperature": 1, "top_k": 0, "top_p": 1} | changes)
    probabilities = np.tile(np.float32([0.1, 0.6, -1, 0.3]), (20_000, 1))
    picks = choose(probabilities, settings, np.random.default_rng(0))
    assert np.bincount(picks, minlength=4) / len(picks) == pytest.approx(shares, abs=0.01)


def test_sampled_documents_alternate_speakers():
    network = tiny_network(speakers=3)
    network.output_bias.data[EOS] = 4
    documents = sample_documents(eager_model(network), (0, 2), 4, 40, np.random.default_rng(0))
    speakers = [[segment.speaker for segment in document] for document in documents]
    assert max(map(len, speakers)) > 1
    assert all(set(each) <= {0, 2} and np.diff(each).all() for each in speakers)
