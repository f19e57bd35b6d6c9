import random
import sys

import pytest

from bot import UserError, load_config
from bot.store import ModelStore
from bot.writing import korean
from bot.writing.planning import Shape, plan_text
from bot.writing.source import read_lines
from tests.files import write
from tests.support import ROOT, run_bot

NAMES = [
    first + last for first in "アカサタナ" for last in ("オリ", "ズミ", "エコ", "ツキ", "ナエ")
][:-3]
LAW = [
    "모든 국민은 교육을 받을 권리를 가진다.",
    "국가는 환경을 보호하여야 한다.",
    "대통령은 국군을 통수한다.",
]
NOVEL = "话说天下大势，分久必合，合久必分。" * 10


def text(*arguments, **options):
    return run_bot("text", *arguments, **options).stdout.splitlines()


def test_names_from_a_column_with_a_gru_that_never_chats(home):
    write("a.csv", "名簿\n番号;名前\n" + "".join(f"1;{name}\n" for name in NAMES * 3), "cp932")
    assert "--column: 番号, 名前" in run_bot("text", "train", "a.csv", ok=False).stderr
    options = ["--column", "名前", "--name", "names", "--cell", "gru", "--width", 32, "--epochs", 6]
    log = run_bot("text", "train", "a.csv", *options).stderr
    assert all(each in log for each in ("validation loss", "accuracy", "at 0.5:", "at 1.1:"))
    store = ModelStore(home)
    assert store.open("names").read("loss.png").startswith(b"\x89PNG")
    assert store.current() == "base-ja"
    for command in (["models", "use", "names"], ["chat", "--model", "names"]):
        assert "cannot chat" in run_bot(*command, ok=False).stderr

    generate = ["generate", "--model", "names", "--seed", 1]
    names = text(*generate, "--prefix", "ｶ", "--count", 40)
    assert names == text(*generate, "--prefix", "ｶ", "--count", 40)
    assert [name[0] for name in names] == ["ｶ"] * 40
    assert sum(name in NAMES for name in text(*generate, "--count", 40)) >= 30
    new = text(*generate, "--count", 3, "--new-only", "--temperature", 1.5)
    assert len(set(new) - set(NAMES)) == 3
    assert text(*generate, "--prefix", NAMES[0], "--greedy") == NAMES[:1]
    assert all(line.count("\t") == 1 for line in text("next", "--model", "names", "", "--top", 300))
    assert text("next", "--model", "names", "アオ", "--top", 1)[0].startswith("リ\t0.")


def test_a_running_text_keeps_its_punctuation_and_goes_on_for_the_length_asked():
    write("a.txt", f"{NOVEL}\n" * 30, "gb18030")
    text(
        "train",
        "a.txt",
        "--name",
        "novel",
        "--cell",
        "rnn",
        "--layers",
        2,
        "--width",
        32,
        "--epochs",
        8,
    )
    (story,) = text(
        "generate", "--model", "novel", "--prefix", "𠮷话说", "--length", 300, "--greedy"
    )
    assert story.startswith("𠮷话说天下大势，")
    assert len(story) == 303
    assert NOVEL[:34] not in story


def test_short_japanese_lines_start_from_the_base_and_end_by_themselves(home):
    text("train", ROOT / "corpora/samples/quotes.txt", "--name", "quotes", "--epochs", 1)
    assert ModelStore(home).open("quotes").manifest.record["inherited_corpora"]
    quotes = text(
        "generate", "--model", "quotes", "--count", 10, "--prefix", "ヌベヂョンとは", "--seed", 0
    )
    assert all(quote.startswith("ヌベヂョンとは") for quote in quotes)
    assert sum(quote.endswith("。") for quote in quotes) >= 9


def test_korean_is_predicted_by_morpheme_and_written_with_its_spacing():
    write("a.txt", "\n".join(LAW * 5), "cp949")
    text("train", "a.txt", "--name", "law", "--epochs", 12)
    candidates = [line.split("\t") for line in text("next", "--model", "law", "모든 국민은")]
    chances = [float(chance) for _, chance in candidates]
    assert (candidates[0][0], len(chances)) == ("교육", 5)
    assert chances == sorted(chances, reverse=True)
    assert sum(chances) <= 1.001
    generate = ["generate", "--model", "law", "--prefix", "모든 국민은", "--greedy"]
    assert text(*generate) == LAW[:1]
    assert text(*generate, "--length", 2) == ["모든 국민은 교육을"]


def test_korean_without_its_analyser_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "kiwipiepy", None)
    korean._analyser.cache_clear()
    with pytest.raises(UserError, match="pip install kiwipiepy"):
        korean.split(LAW[0])


@pytest.mark.parametrize(
    ("lines", "unit", "stream", "on_base"),
    [
        (NAMES, "char", False, False),
        (["Ada Lovelace", "Alan Turing"], "char", False, False),
        ([NOVEL], "char", True, False),
        ([f"{NOVEL}の"], "char", True, False),
        (["It is what you make of it."], "word", False, True),
        (["Il pleut sur la ville, ce soir."] * 50, "word", False, False),
        (["今日も明日も、いい天気になりますように。" * 9], "word", True, True),
    ],
)
def test_defaults_follow_the_text(tmp_path, lines, unit, stream, on_base):
    plan, base = plan_text(tmp_path, lines, Shape(), load_config())
    assert (plan.record.text.unit, plan.record.text.stream, bool(base)) == (unit, stream, on_base)


def test_a_text_on_one_line_is_split_without_loss(tmp_path):
    line = "".join(random.Random(0).choices("天地人山川", k=50_000))
    lessons = plan_text(tmp_path, [line], Shape(), load_config())[0].lessons
    parts = [each.text for document in lessons.training + lessons.validation for each in document]
    assert "".join(sorted(parts, key=line.index)) == line
    assert 0.05 < len(lessons.validation) / len(parts) < 0.15


def test_an_empty_text_and_a_chat_model_are_refused():
    with pytest.raises(UserError, match="holds no text"):
        read_lines(write("a.txt", " \n\n"), None)
    assert "is a chat model" in run_bot("text", "next", "--model", "base-ja", "あ", ok=False).stderr
