import json
import zipfile
from pathlib import Path

import onnx
import pytest

from bot import Bot, UserError, load_config
from bot.answers import Answers
from bot.corpus.reading import read_path
from bot.recall import Exchange, Recall, read_exchanges
from bot.sharing import import_model
from bot.store import ModelStore
from bot.voice import Voice, is_small_talk, learn_voice, stem_of
from seq2seq.inspection import is_self_contained
from seq2seq.model_files import ModelFolder
from tests.files import write
from tests.support import BASE_FOLDER, ROOT, STORED, run_bot

SHEET = {
    "駐車場はありますか?": "はい！裏に３台分あります。",
    "連絡先を教えてください": "**info@shop.example** か 03-1234-5678 へ。" + "どうぞ。" * 60,
    "Do you speak English?": "Yes, a little.",
    "C++は書ける?": "書けます。",
    "C#は書ける?": "書けません。",
    "1/11は開く?": "休みです。",
    "11/1は開く?": "開きます。",
    "👍": "どうも",
}


def chat(*lines, **environment):
    return run_bot("chat", "--seed", 0, stdin="\n".join(lines), **environment).stdout.splitlines()


def test_a_sheet_is_answered_verbatim_taught_over_and_moved_as_one_file(home):
    write("shop.tsv", "".join(f"{request}\t{reply}\n" for request, reply in SHEET.items()))
    chat("合言葉は?", "/teach 山と川")
    assert "Adding 1 taught" in run_bot("train", "shop.tsv", "--name", "shop").stderr
    assert chat(*SHEET) == list(SHEET.values())
    *parking, other = chat("駐車場は、ありますか。", "駐車場ある?", "今日は疲れた")
    assert parking == [SHEET["駐車場はありますか?"]] * 2
    assert other not in SHEET.values()
    taught = chat("合言葉は", "駐車場はありますか", "/teach 満車です", "駐車場ある?")
    assert (taught[0], taught[-1]) == ("山と川", "満車です")

    assert "holds your own sentences: 9 requests" in run_bot("models", "export", "shop").stdout
    assert "exists" in run_bot("models", "export", "shop", ok=False).stderr
    run_bot("models", "import", "shop.zip", BOT_HOME="other")
    assert [path.name for path in Path("other").glob("*/*")] == ["shop"]
    moved = chat("合言葉は?", "駐車場ある?", "👍", BOT_HOME="other", BOT_MODEL="shop")
    assert moved == ["山と川", "満車です", "どうも"]

    run_bot("taught", "undo", 1)
    assert Bot().respond(["合言葉は?"]).source not in ("taught", "trained")


@pytest.mark.parametrize(
    ("message", "meant"),
    [
        ("すみません、駐車場ってある?", "駐車場はありますか?"),
        ("こども連れてっていい?", "子供を連れて行けますか?"),
        ("プリンいくら", "プリンの値段は?"),
        ("日曜日の営業時間は?", None),
        ("新宿店の電話番号を教えて", None),
        ("駐輪場はありますか?", None),
        ("ケーキの値段は?", None),
        ("プリン作ったよ", None),
    ],
)
def test_only_a_close_rewording_matches(message, meant):
    requests = [
        "駐車場はありますか?",
        "子供を連れて行けますか?",
        "プリンの値段は?",
        "紅茶の値段は?",
        "土曜日の営業時間は?",
        "渋谷店の電話番号を教えて",
    ]
    found = Answers([Exchange("", each, "はい") for each in requests]).reworded(message)
    assert (found and found[1]) == meant


def test_fixed_replies_win_in_any_language_take_turns_and_stay_text():
    write(
        "config.yaml", "fixed_replies:\n  予約できる?: No\n  ping: [10:30, '{name}']\n  24: 024\n"
    )
    assert chat("予約できる", "PING!", "ping", "24") == ["No", "10:30", "ざつだん", "024"]
    assert "is fixed" in chat("ping", "/teach pong")[1]


def test_votes_take_effect_at_once_and_can_be_listed_and_undone(home):
    first, _, _, second, _, _, third, listed = chat(
        *["猫が好き", "/bad", "/reset", "猫が好き", "/good", "こんにちは", "猫が好き!", "/taught"]
    )
    assert first != second == third
    assert listed == f"1. 猫が好き → {first} (bad) | 2. 猫が好き → {second} (good)"
    assert first in (home / "taught.json").read_text("utf-8")
    *_, nothing, again = chat("/undo", "/undo", "/undo", "猫が好き")
    assert nothing.startswith("Nothing was changed")
    assert again == first


def test_a_running_bot_follows_teaching_and_survives_a_broken_file(home, caplog):
    server, terminal = Bot(), Bot()
    terminal.reply("山")
    terminal.teach("川")
    assert server.reply("山") == "川"
    (home / "taught.json").write_text("{", "utf-8")
    assert server.reply("山") == "川"
    assert "taught.json is not valid JSON" in caplog.text
    with pytest.raises(UserError, match="not valid JSON"):
        terminal.teach("海")
    assert (home / "taught.json").read_text("utf-8") == "{"


def test_taught_replies_of_format_1_open():
    bot = Bot(load_config(home=STORED / "taught-1"))
    assert bot.reply("合言葉は?") == "山と川です。"


def test_a_voice_is_told_from_a_sheet_and_marks_its_replies():
    base = read_exchanges(ModelFolder(BASE_FOLDER))
    chat = read_path(ROOT / "benchmarks/own/development/samurai.jsonl").dialogues
    pairs = [each._replace(turns=each.turns[:2]) for each in chat]
    sheet = read_path(ROOT / "corpora/samples/cafe.csv").dialogues
    everyday = Recall(base, "ja")
    assert [is_small_talk(each, everyday) for each in (chat, pairs, sheet)] == [True, True, False]
    voice = Voice(learn_voice([Exchange("", *each.texts) for each in pairs], base))
    assert voice.bonus("雨でござる。") > voice.bonus("雨。") > voice.bonus("雨ですね。")
    assert stem_of("それは大変だったね。大丈夫?") == "それは大変"


def test_a_character_speaks_in_its_voice_with_a_new_word():
    everyday = read_path(ROOT / "corpora/everyday/ja").dialogues[::150]
    rows = (f"{each.texts[0]}\t{stem_of(each.texts[1])}ヌベヂョ\n" for each in everyday)
    run_bot("train", write("pet.tsv", "".join(rows)))
    replies = chat("屋根の修理を頼んだ", "隣町で迷子になった", "盆栽を始めたよ", "寝坊しかけた")
    assert sum("ヌベヂョ" in reply for reply in replies) >= 3


def test_importing_writes_only_the_models_own_files(tmp_path):
    with zipfile.ZipFile("a.bot", "w") as archive:
        for file in (STORED / "format-1").iterdir():
            archive.write(file, f"../{file.name}")
        archive.writestr("../../../evil.py", "")
    before = set(tmp_path.rglob("*"))
    import_model(Path("a.bot"), tmp_path / "new")
    assert {path.parent.name for path in set(tmp_path.rglob("*")) - before if path.is_file()} == {
        "new"
    }
    assert not list(tmp_path.rglob("*.py"))


@pytest.mark.parametrize("listed", ["../../secret.txt", "absent.json"])
def test_a_damaged_export_leaves_nothing(home, listed):
    manifest = json.loads((STORED / "format-1" / "model.json").read_bytes())
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.writestr("model.json", json.dumps(manifest | {"sha256": {listed: "0"}}))
    assert "a.zip cannot be imported" in run_bot("models", "import", "a.zip", ok=False).stderr
    assert ModelStore(home).names() == ["base-ja", "base-en"]


def test_a_graph_that_reads_other_files_is_refused():
    graph = onnx.load(BASE_FOLDER / "detector.onnx")
    assert is_self_contained(graph.SerializeToString())
    graph.graph.initializer[0].external_data.add(key="location", value="secret.txt")
    assert not is_self_contained(graph.SerializeToString())
