from pathlib import Path

import pytest

from bot import UserError
from bot.corpus.loading import Corpus
from bot.dialogue import BOT, USER, Dialogue, Turn, Votes, alternate
from bot.training.lessons import keep_language, make_lessons, weigh_by_votes, weigh_every_reply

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
        make_lessons([corpus_of([["誰?", "<AB>です"]])], weigh_by_votes, seed=0)


def test_tuning_leaves_out_other_languages(caplog):
    english, japanese = ["How are you?", "Fine."], ["Wi-Fiある?", "あります"]
    kept = keep_language(corpus_of([english, japanese]), "ja")
    assert [dialogue.texts for dialogue in kept.training] == [japanese]
    assert "Leaving out 1" in caplog.text
    with pytest.raises(UserError, match="--from-scratch"):
        keep_language(corpus_of([english]), "ja")
