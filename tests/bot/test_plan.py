from pathlib import Path

from bot.config import Config
from bot.corpus.loading import Corpus
from bot.dialogue import BOT, OTHER, Dialogue, alternate
from bot.training.plan import plan_from_scratch


def corpus(texts, background):
    dialogues = [Dialogue(str(number), alternate(texts)) for number in range(4)]
    return Corpus("sample", Path("sample").resolve(), dialogues, background=background)


def speakers(plan):
    return {segment.speaker for document in plan.lessons.training for segment in document[1::2]}


def test_public_and_own_dialogues_together_get_two_voices():
    public, own = corpus(["How old are you?", "I am 19"], True), corpus(["Hi", "Hello"], False)
    both = plan_from_scratch([public, own], [], Config(), classic=False)
    assert (both.record.language, both.network.speakers, speakers(both)) == ("en", 3, {BOT, OTHER})
    assert max(map(len, both.lessons.training)) == 8  # the own dialogues, chained
    alone = plan_from_scratch([public], [], Config(), classic=False)
    assert (alone.network.speakers, speakers(alone)) == (2, {BOT})
