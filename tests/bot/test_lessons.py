from dataclasses import replace
from pathlib import Path

import pytest

from bot import UserError
from bot.corpus.loading import Corpus
from bot.dialogue import BOT, OTHER, USER, Dialogue, Turn, Votes, alternate
from bot.training.lessons import (
    answers_of,
    candidates_of,
    keep_language,
    make_lessons,
    weigh_by_votes,
    weigh_every_reply,
)

VOTED = Dialogue(
    "1",
    [
        Turn("こんにちは", BOT, Votes(4, 0, 0)),
        Turn("猫が好き", USER),
        Turn("可愛いですね", BOT, Votes(3, 1, 0)),
        Turn("<AB>さんは?", USER),
        Turn("スイカです", BOT, Votes(1, 1, 2)),
    ],
)


def corpus_of(dialogues):
    turns = [Dialogue(str(number), alternate(texts)) for number, texts in enumerate(dialogues)]
    return Corpus("sample", Path("sample"), turns)


def test_canned_greetings_breakdowns_and_masks_are_context_only():
    assert [segment.weight for segment in weigh_by_votes(VOTED)] == [0, 1, 0.75, 0, 0]


def test_the_classic_preset_learns_every_reply_and_nothing_else():
    assert [segment.weight for segment in weigh_every_reply(VOTED)] == [0, 0, 1, 0, 1]


def test_held_out_dialogues_are_not_trained_on():
    corpus = corpus_of([f"質問{number}", "答え"] for number in range(50))
    lessons = make_lessons([corpus], weigh_by_votes, seed=0)
    assert (len(lessons.training), len(lessons.validation)) == (45, 5)
    assert not any(document in lessons.training for document in lessons.validation)


def test_a_corpus_with_nothing_to_learn_is_refused():
    with pytest.raises(UserError, match="no reply to learn"):
        make_lessons([corpus_of([["誰?", "<AB>さんです"]])], weigh_by_votes, seed=0)


def test_tuning_leaves_out_other_languages(caplog):
    english, japanese = ["How are you?", "Fine."], ["Wi-Fiある?", "あります"]
    kept, _ = keep_language([corpus_of([english, japanese]), corpus_of([english])], "ja")
    assert [dialogue.texts for dialogue in kept.training] == [japanese]
    assert "Leaving out 1" in caplog.text
    with pytest.raises(UserError, match="--from-scratch"):
        keep_language([corpus_of([english])], "ja")
    with pytest.raises(UserError, match="--from-scratch"):
        keep_language([corpus_of([["Comment allez-vous?", "Bien, merci."]] * 50)], "en")


def test_public_corpora_are_screened_never_recalled_and_not_the_bots_voice():
    public = corpus_of([["Call 801-555-0123 or a@b.com", "I will, you retard", "Bye", "Bye now"]])
    corpora = [replace(public, background=True), corpus_of([["Hi", "Hello", "Tea?", "Yes"]])]
    lessons = make_lessons(corpora, weigh_by_votes, seed=0)
    assert lessons.training[0] == [
        ("Call <XX> or <XX>", USER, 0),
        ("<XX>", OTHER, 0),
        ("Bye", USER, 1),
        ("Bye now", OTHER, 1),
    ]
    assert lessons.own_documents() == lessons.training[1:]
    assert answers_of(corpora) == [("", "Hi", "Hello"), ("Hi Hello", "Tea?", "Yes")]


def test_voted_down_replies_teach_the_detector_and_are_never_recalled():
    lessons = make_lessons([Corpus("voted", Path("voted"), [VOTED])], weigh_by_votes, seed=0)
    assert [exchange.reply for exchange in candidates_of([VOTED])] == ["可愛いですね"]
    assert lessons.cases[-1].replies["スイカです"].votes == (1, 1, 2)
