from bot.config import HistorySettings
from bot.history import Conversation, History
from bot.responder import Reply


def exchange(*earlier):
    return Conversation(list(earlier), "質問", Reply("答え", "model"))


def test_keeps_only_the_latest_turns():
    for turns, expected in [(3, ["二", "質問", "答え"]), (0, [])]:
        history = History(HistorySettings(turns=turns))
        history.put("a", exchange("一", "二"))
        assert history.recent_turns("a") == expected


def test_forgets_the_conversation_idle_longest():
    history = History(HistorySettings(conversations=2))
    for key in "abac":
        history.put(key, exchange())
    assert [bool(history.recent_turns(key)) for key in "abc"] == [True, False, True]


def test_forgets_by_age():
    now = 0
    history = History(HistorySettings(minutes=1), clock=lambda: now)
    history.put("old", exchange())
    now = 30
    history.put("new", exchange())
    now = 61
    assert (history.recent_turns("old"), history.recent_turns("new")) == ([], ["質問", "答え"])
