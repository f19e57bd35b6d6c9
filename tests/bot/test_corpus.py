import json
import shutil
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot import UserError
from bot.dialogue import BOT, USER, Turn, Votes
from tests.files import read_dialogues, texts_of, write
from tests.support import STARTER, dbdc_log, json_lines, run_bot

LOG = dbdc_log(("S", "こんにちは"), ("U", "猫が好きです"), ("S", "可愛いですよね", "OOTX"))
TEXTS = ["こんにちは", "猫が好きです", "可愛いですよね"]
ANY_JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=3) | st.sampled_from("USOX"),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["turns", "speaker", "utterance", "utterances"]), inner)
    ),
)


def test_reads_speakers_and_votes():
    (dialogue,) = read_dialogues(write("a.log.json", LOG))
    assert dialogue.pairs() == [(Turn(TEXTS[1], USER), Turn(TEXTS[2], BOT, Votes(2, 1, 1)))]


@pytest.mark.parametrize("votes", [{}, {"annotations": ""}, {"annotations": None}])
def test_votes_may_be_absent(votes):
    turns = [{"speaker": "u", "utterance": "何歳?"}, {"speaker": "s", "utterance": 24, **votes}]
    (dialogue,) = read_dialogues(write("a.json", json.dumps({"turns": turns})))
    assert dialogue.turns[1] == Turn("24", BOT, None)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932", "euc_jp"])
def test_encoding_and_letter_case_change_nothing(encoding):
    assert texts_of(write("A.LOG.JSON", LOG.encode(encoding))) == [TEXTS]
    lines = "\r\n" + json_lines([TEXTS]).replace("\n", "\r\n\r\n")
    assert texts_of(write("A.JSONL", lines.encode(encoding))) == [TEXTS]


@pytest.mark.parametrize("kind", ["zip", "gztar"])
def test_an_archive_reads_like_its_folder(kind):
    assert texts_of(shutil.make_archive("logs", kind, STARTER)) == texts_of(STARTER)


def test_what_is_not_a_dialogue_is_left_out_and_named():
    write("logs/a.log.json", LOG)
    write("logs/__MACOSX/._a.log.json", b"\0\5\x16\7")
    write("logs/a.labels.json", '{"turns": [{"labels": []}]}')
    write("logs/notes.txt", "memo")
    result = run_bot("corpus", "show", "logs")
    assert result.stdout == json_lines([TEXTS])
    assert result.stderr.count("Skipped") == 2
    assert "a.labels.json: no dialogues in it" in result.stderr


def test_dbdc3_dialogues_are_read_once_in_their_revised_form():
    write("all/dbdc3/ja/a.log.json", dbdc_log(("U", "古い"), ("S", "版")))
    write("all/dbdc3_revised/ja/a.log.json", LOG)
    assert texts_of("all") == [TEXTS]


def test_human_chat_joins_messages_and_hides_nicknames():
    said = [("くま", "こんにちは"), ("くま", "@りす 元気?"), ("りす", "くまさんは? くまが出た")]
    utterances = [{"interlocutor_id": who, "text": text} for who, text in said]
    chat = write("1.json", json.dumps({"dialogue_id": 1, "utterances": utterances}))
    assert texts_of(chat) == [["こんにちは 元気?", "<XX>さんは? くまが出た"]]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.log.json", LOG[:50], "not valid JSON.*Correct or remove it"),
        ("a.log.json", "{}", "`turns` is missing"),
        ("a.log.json", LOG.replace('"U"', '"Q"'), "`turns.1.speaker` is 'Q'"),
        ("a.log.json", "[" * 100_000, "not valid JSON"),
        ("a.log.json", bytes(range(128, 256)), "Save it as UTF-8"),
        ("a.jsonl", '["a", "b"]\n{"a": 1}', "line 2, is not a list of texts"),
        ("a.jsonl", "", "holds no dialogue"),
        ("a.zip", "<html>", "cannot be read"),
        ("a.tar.gz", "<html>", "cannot be read"),
    ],
    ids=range(9),
)
def test_a_malformed_file_is_named_with_its_fix(name, content, message):
    with pytest.raises(UserError, match=f"(?s){name}.*{message}"):
        read_dialogues(write(name, content))


def test_an_oversized_member_is_refused_unread(monkeypatch):
    monkeypatch.setattr("bot.corpus.sources.MAX_FILE_BYTES", 1000)
    with zipfile.ZipFile("big.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.jsonl", " " * 1001)
    with pytest.raises(UserError, match=r"a\.jsonl is past the limit"):
        read_dialogues(Path("big.zip"))


@given(st.lists(st.lists(st.text().map("あ{}".format), min_size=2), min_size=1))
def test_json_lines_round_trip(dialogues):
    assert texts_of(write("a.jsonl", json_lines(dialogues))) == dialogues


@given(st.binary() | ANY_JSON.map(json.dumps), st.sampled_from(["a.json", "a.jsonl", "a.zip"]))
def test_any_file_gives_dialogues_or_a_message_that_names_it(content, name):
    try:
        assert read_dialogues(write(name, content))
    except UserError as error:
        assert name in str(error)


def test_show_prints_a_corpus_that_reads_back_the_same():
    result = run_bot("corpus", "show", STARTER)
    shown = result.stdout
    assert "train on the original" in result.stderr
    assert texts_of(write("shown.jsonl", shown)) == texts_of(STARTER)
    assert shown.count("\n") == 40


def test_show_lets_no_control_character_reach_the_terminal():
    write("a.jsonl", json_lines([["\x1b[2J\x9b", "\u202eあ"]]))
    assert run_bot("corpus", "show", "a.jsonl").stdout.rstrip("\n").isprintable()


def test_export_writes_parallel_lines_and_overwrites_only_when_told():
    write("a.log.json", LOG.replace("猫が", "猫\\nが"))
    run_bot("corpus", "export", "a.log.json", "--out", "out")
    assert Path("out/request.txt").read_text("utf-8") == "猫 が好きです\n"
    assert "--force" in run_bot("corpus", "export", "a.log.json", "--out", "out", ok=False).stderr
    run_bot("corpus", "export", "a.log.json", "--out", "out", "--wakati", "--force")
    assert Path("out/request.txt").read_text("utf-8") == "猫 が 好き です\n"
    assert Path("out/response.txt").read_text("utf-8") == "可愛い です よ ね\n"
