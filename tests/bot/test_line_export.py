import pytest

from bot.dialogue import BOT, USER
from bot.screening import mask_contacts
from tests.files import read_dialogues, skipped_in, texts_of, write
from tests.support import run_bot

IOS = """[LINE] 山 花とのトーク履歴
保存日時：2026/03/03 9:00

2026/02/28(土)
23:50\t海\tただいま
23:50\t海\t[スタンプ]
23:55\t山 花\t"おかえり
""遅い""ね"

2026/03/01(日)
0:05\t\t海がメッセージの送信を取り消しました
0:06\t海\t残業
0:06\t海\tだった
15:00\t海\t☎ 不在着信
15:01\t海\t夕飯は?
15:02\t山 花\tカレー
"""
ANDROID = IOS.replace('"おかえり\n""遅い""ね"', 'おかえり\n"遅い"ね').replace("\n", "\r\n")
DESKTOP = (
    ANDROID.split("\r\n", 3)[3]
    .replace("2026/02/28(土)", "2026.02.28 土曜日")
    .replace("2026/03/01(日)", "2026.03.01 日曜日")
    .replace("[スタンプ]", "スタンプ")
    .replace("\t\t", " ")
    .replace("\t", " ")
)
ENGLISH = IOS.replace("2026/02/28(土)", "Sat, 2/28/2026").replace("2026/03/01(日)", "Sun, 3/1/2026")
for old, new in (("23:5", "午後11:5"), ("\n0:0", "\n午前12:0"), ("15:0", "PM 3:0")):
    ENGLISH = ENGLISH.replace(old, new)
TALKS = [["ただいま", 'おかえり\n"遅い"ね', "残業 だった"], ["夕飯は?", "カレー"]]


@pytest.mark.parametrize("export", [IOS, ANDROID, DESKTOP, ENGLISH], ids=range(4))
def test_every_app_gives_the_same_dialogues(export):
    assert texts_of(write("talk.txt", export)) == TALKS
    assert len(skipped_in("talk.txt")) == 3
    assert [turn.speaker for turn in read_dialogues("talk.txt", "山花")[0].turns] == [
        USER,
        BOT,
        USER,
    ]


@pytest.mark.parametrize(
    ("lines", "speaker", "texts"),
    [
        (
            ["Al hi", "Bo good day", "Al bye", "Bo good night"],
            "Bo",
            ["hi", "good day", "bye", "good night"],
        ),
        (["山 花 予定は?", "山 海 ない", "山 花 そう"], "山 海", ["予定は?", "ない", "そう"]),
        (
            ["花 あ", "海 明日\n12:00 渋谷 集合", "花 い", "海 う"],
            "海",
            ["あ", "明日\n12:00 渋谷 集合", "い", "う"],
        ),
        (
            ["\t花\tあ", '\t海\t"予定\n12:00\t昼\t店"', "\t花\tい\n\n2026/01/06(火)"],
            "海",
            ["あ", "予定\n12:00\t昼\t店", "い"],
        ),
    ],
)
def test_what_looks_like_a_name_a_time_or_a_date_may_not_be_one(lines, speaker, texts):
    messages = "".join(f"10:00 {line}\n".replace(" \t", "\t") for line in lines)
    (dialogue,) = read_dialogues(write("talk.txt", f"2026.01.05 月曜日\n{messages}"), speaker)
    assert dialogue.texts == texts
    assert dialogue.turns[1].speaker == BOT


def test_training_needs_a_speaker_who_speaks(home):
    write("talk.txt", IOS)
    assert (
        "--speaker: 海 (3 turns), 山 花 (2 turns)" in run_bot("train", "talk.txt", ok=False).stderr
    )
    assert "Nobody is called 空" in run_bot("train", "talk.txt", "--speaker", "空", ok=False).stderr
    assert not (home / "models").exists()


def test_a_script_is_read_like_a_chat():
    write("play.csv", "名前,セリフ\n殿,参れ\n姫,はい\n姫,ただいま\n")
    (dialogue,) = read_dialogues("play.csv", "姫")
    assert [(turn.text, turn.speaker) for turn in dialogue.turns] == [
        ("参れ", USER),
        ("はい ただいま", BOT),
    ]


@pytest.mark.parametrize(
    "contact",
    [
        *("090-1234-5678", "０９０ー１２３４ー５６７８", "09012345678", "0120-123-456"),
        *("03(1234)5678", "+81 90 1234 5678", "(801) 555-0123", "a.b＠example.co.jp"),
        *("090・1234・5678", "090 - 1234 - 5678", "https://日本語.jp/a", "example.co.uk"),
        *("https://a.example/b?c=d", "www.a.example", "shop.example.jp/a", "bit.ly/abc"),
    ],
)
def test_contact_details_are_masked(contact):
    assert mask_contacts(f"連絡:{contact}まで") == "連絡:<XX>まで"


def test_ordinary_numbers_are_not():
    text = "2026-05-01 10:00に１,５００円、Ver.2.0で、1000-2000円、2020-2024"
    assert mask_contacts(text) == text


def test_a_chats_contact_details_reach_no_file_and_no_reply(home):
    write("talk.txt", f"{IOS}15:03\t海\t番号は?\n15:04\t山 花\t090-1234-5678だよ\n")
    assert "never learned or said: 1" in run_bot("train", "talk.txt", "--speaker", "山 花").stderr
    assert not any(b"1234-5678" in file.read_bytes() for file in home.rglob("*.json"))
    dinner, number = run_bot("chat", stdin="夕飯は？\n番号は?\n").stdout.splitlines()
    assert dinner == "カレー"
    assert "1234" not in number
    assert "<" not in number
