import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from bot import load_config
from bot.responder import Responder
from bot.store import ModelStore
from tests.support import BOT, STARTER, json_lines, run_bot

TINY = """
network: {embedding_size: 32, hidden_size: 64, attention_heads: 1, head_size: 16}
from_scratch: {checkpoint_minutes: 0.002}
"""
PAIRS = [["営業時間は?", "朝の九時からです。"], ["駐車場はある?", "裏に三台あります。"]]


@pytest.fixture
def tiny_config():
    Path("config.yaml").write_text(TINY, "utf-8")


def scores(*arguments):
    return json.loads(run_bot("eval", "--json", "--replies", 0, *arguments).stdout)


def test_without_the_archives_it_says_so_and_tunes_on_the_starter_set(home):
    result = run_bot("train", "corpora/dbdc")
    for expected in ("could not be fetched", str(home / "corpora"), "starter set", "left", " → "):
        assert expected in result.stderr
    assert "Epoch 1/1: training loss" in result.stderr
    assert "; validation loss" in result.stderr
    assert result.stdout.count("before:") == result.stdout.count("after:") == 3
    store = ModelStore(home)
    assert (store.current(), store.unfinished()) == ("dbdc-starter-1", [])
    assert store.open().read("loss.png").startswith(b"\x89PNG")
    assert "CC BY-SA" in str(store.open().manifest.record["inherited_corpora"])
    detectors = [store.open(name).read("detector.onnx") for name in ("base-ja", "dbdc-starter-1")]
    assert detectors[0] != detectors[1]
    figure = "well_voted_bits_per_char"
    assert scores(STARTER)[figure] < scores(STARTER, "--model", "base-ja")[figure] - 0.1


@pytest.mark.parametrize(
    ("flags", "hidden_size"), [(["--from-scratch"], 64), (["--preset", "classic"], 100)]
)
def test_a_new_model_learns_its_corpus(tiny_config, home, flags, hidden_size):
    Path("shop.jsonl").write_text(json_lines(PAIRS * 8), "utf-8")
    run_bot("train", "shop.jsonl", "--name", "shop", *flags)
    greedy = Responder(ModelStore(home).open(), load_config(replies={"temperature": 0}))
    assert [[request, greedy.respond([request]).text] for request, _ in PAIRS] == PAIRS
    network = ModelStore(home).open("shop").manifest.network
    assert (network.hidden_size, network.reverse_request) == (hidden_size, "classic" in flags)
    assert network.vocabulary_size < 300


def test_a_single_pair_with_a_cut_emoji_can_be_tuned_on(home):
    Path("one.jsonl").write_text(json.dumps(["猫が好き\ud83d", "私もです"]), "utf-8")
    assert "1 training dialogues" in run_bot("train", "one.jsonl").stdout
    assert ModelStore(home).current() == "one-1"


def test_an_english_corpus_tunes_the_english_base(home):
    Path("shop.jsonl").write_text(json_lines([["When do you open?", "We open at nine."]]), "utf-8")
    run_bot("train", "shop.jsonl")
    store = ModelStore(home)
    assert (store.current("ja"), store.current("en")) == ("base-ja", "shop-1")
    assert store.open().read("detector.onnx") == store.open("base-en").read("detector.onnx")
    assert run_bot("chat", stdin="when do you open").stdout == "We open at nine.\n"


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
def test_interrupted_and_killed_runs_resume_to_the_same_weights(tiny_config, home):
    store, train = ModelStore(home), ["train", STARTER, "--from-scratch", "--epochs", "5"]
    run_bot(*train, "--name", "whole")
    checkpoint = store.run_folder("broken") / "checkpoint.pt"

    def saved_at():
        return checkpoint.exists() and checkpoint.stat().st_mtime_ns

    for stop, flags in ((signal.SIGINT, []), (signal.SIGKILL, ["--resume"])):
        before = saved_at()
        process = subprocess.Popen(
            [BOT, *train, "--name", "broken", *flags], stderr=subprocess.PIPE
        )
        while saved_at() == before and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(stop)
        message = process.communicate()[1].decode()
        assert process.returncode != 0
        assert "Traceback" not in message
        assert stop == signal.SIGKILL or "bot train --resume" in message
        assert (store.current(), store.unfinished()) == ("whole", ["broken"])
    run_bot("train", "--resume")
    weights = [store.open(name).read("weights.safetensors") for name in ("whole", "broken")]
    assert weights[0] == weights[1]
    assert store.current() == "broken"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Name a corpus"),
        (["absent"], "no file or folder absent"),
        (["bad.log.json"], "bad.log.json is not valid JSON"),
        ([STARTER, "--name", "../outside"], "cannot be a name"),
        ([STARTER, "--name", "base-ja"], "is taken"),
        (["--resume"], "no such unfinished run"),
    ],
)
def test_a_mistake_gets_a_message_and_no_model(home, arguments, message):
    Path("bad.log.json").write_text("{", "utf-8")
    assert message in run_bot("train", *arguments, ok=False).stderr
    store = ModelStore(home)
    assert (store.names(), store.unfinished()) == (["base-ja", "base-en"], [])


def test_tuning_on_dbdc2_helps_on_dbdc3_and_keeps_the_chat(real_corpora):
    dbdc, chat = scores("corpora/dbdc"), scores("corpora/real-persona-chat")
    assert (dbdc["dialogues"], chat["turns"]) == (150, 7938)
    assert chat["bits_per_char"] <= 2.65
    assert "270 dialogues" in run_bot("train", "corpora/dbdc").stderr
    assert scores("corpora/dbdc")["well_voted_bits_per_char"] < dbdc["well_voted_bits_per_char"]
    assert scores("corpora/real-persona-chat")["bits_per_char"] <= chat["bits_per_char"] + 0.05
