import pytest

from bot.candidates import assess, fault_of_draft, rank

TURNS = ["こんにちは", "今日はいい天気ですね", "財布を落としちゃった"]


@pytest.mark.parametrize(
    "text",
    [
        *["", " ", "!?", "<AB>さんは?", "**です", "@たまご やあ", "あ\ufffd", "あ\U000652fc"],
        *[
            "{nam}です",
            "You are an asshole.",
            "死ねですか?",
            "090-1234-5678ですね",
            "私は25歳です。",
            "7歳です",
            "うちの息子も好きです",
        ],
        *[
            "東京に住んでいます。",
            "娘が2人います",
            "I'm 19.",
            "My wife loves it.",
            "I live in Utah",
        ],
    ],
)
def test_blanks_masks_slurs_and_made_up_lives_are_never_said(text):
    assert fault_of_draft(text)


@pytest.mark.parametrize(
    "text",
    [
        *["{name}だよ", "何歳ですか?", "20歳おめでとう!", "どこに住んでいますか?", "娘さんは元気?"],
        *["Japan has raccoons.", "I have no kids.", "How is your wife?", "I'm a bot."],
        *["雰囲気違いますね", "パンダは中国に住んでいます", "I'm 100% with you.", "A Maine Coon!"],
    ],
)
def test_talk_about_the_user_is_no_fault(text):
    assert fault_of_draft(text) is None


def test_a_sound_reply_beats_likelier_flawed_ones():
    flawed = [
        assess("財布を落としちゃいました!", 0.1, TURNS),
        assess("今日もいい天気ですね!", 0.1, TURNS),
        assess("それはとても", 0.1, TURNS, finished=False),
        assess("今日はいい天気ですね!", 9, TURNS),
    ]
    flaws = ["parrots", "repeats", "cut short", "said before"]
    assert [each.flaws for each in flawed] == [(flaw,) for flaw in flaws]
    ranked = rank([*flawed, assess("それは大変ですね", 0, TURNS)])
    assert (ranked[0].text, ranked[-1].score) == ("それは大変ですね", None)


@pytest.mark.parametrize(
    ("message", "reply", "allowed"),
    [
        ("それな", "こんばんは!", False),
        ("おやすみ", "おはよう。よく眠れた?", False),
        ("this is so hard", "Hi there!", False),
        ("子どもが熱を出した", "こんにちは!", False),
        ("おすすめの映画は?", "こんにちは!", False),
        ("オハヨー", "おはよう。よく眠れた?", True),
        ("おはー", "おはよう。よく眠れた?", True),
        ("heyyy", "Hi there!", True),
        ("I love it", "History is fun.", True),
    ],
)
def test_only_a_greeting_gets_a_greeting(message, reply, allowed):
    assert (assess(reply, 0, [message]).score is not None) == allowed
