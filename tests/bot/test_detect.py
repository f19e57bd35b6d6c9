import json
import re
from pathlib import Path

import pytest

from bot.detection.challenge import Labelled, metrics
from bot.detection.detector import Verdict
from bot.dialogue import Votes
from tests.support import STORED, dbdc_log, json_lines, run_bot

TURNS = [
    ("S", "こんにちは。"),
    ("U", "昨日は映画を見ました"),
    ("S", "どんな映画を見たんですか?", "OOT"),
    ("U", "コメディです"),
    ("S", "熱中症はスイカが大丈夫です", "XXT"),
]


def labels(name):
    turns = json.loads(Path("out", name).read_text("utf-8"))["turns"]
    return {turn["turn-index"]: turn["labels"][0] for turn in turns}


def test_voted_turns_get_labels_and_metrics():
    log = json.loads(dbdc_log(*TURNS))
    for number, turn in enumerate(log["turns"], 10):
        turn["turn-index"] = number
    Path("a.log.json").write_text(json.dumps(log), "utf-8")
    assert "2 turns: accuracy 1.0000" in run_bot("detect", "a.log.json", "--out", "out").stdout
    found = labels("1.labels.json")
    assert {number: each["breakdown"] for number, each in found.items()} == {12: "O", 14: "X"}
    assert sum(found[12][f"prob-{mark}"] for mark in "OTX") == pytest.approx(1, abs=1e-4)


def test_without_votes_every_system_turn_is_labelled_and_ids_stay_inside_the_folder():
    log = json.loads(dbdc_log(*(turn[:2] for turn in TURNS), ("S", "")))
    Path("a.log.json").write_text(json.dumps(log | {"dialogue-id": "../up"}), "utf-8")
    assert "accuracy" not in run_bot("detect", "a.log.json", "--out", "out").stdout
    assert list(labels("_up.labels.json")) == [0, 2, 4, 5]


def test_shared_ids_and_a_missing_detector_are_named():
    Path("logs").mkdir()
    for name in "ab":
        Path("logs", f"{name}.log.json").write_text(dbdc_log(*TURNS), "utf-8")
    assert "share a file" in run_bot("detect", "logs", "--out", "out", ok=False).stderr
    Path("a.jsonl").write_text(json_lines([["やあ", "どうも"]]), "utf-8")
    old = ["--model", STORED / "format-1"]
    assert "has no detector" in run_bot("detect", "a.jsonl", "--out", "out", *old, ok=False).stderr
    assert not Path("out").exists()


def test_metrics_follow_the_challenge():
    right = Labelled(2, False, Verdict(0, 0, 1, 0), Votes(0, 0, 4))
    wrong = Labelled(4, False, Verdict(0, 0, 1, 0), Votes(2, 2, 0))
    expected = {"accuracy": 0.5, "F1(X)": 2 / 3, "JSD": 0.5, "MSE": 0.25}
    assert metrics([right, wrong]) == pytest.approx(expected)


def test_the_base_detector_on_dbdc3(real_corpora):
    report = run_bot("detect", "corpora/dbdc", "--out", "out").stdout
    accuracy, error = re.search(r"1,500 turns: accuracy ([\d.]+),.* MSE ([\d.]+)", report).groups()
    assert float(accuracy) >= 0.59
    assert float(error) <= 0.041
    assert len(list(Path("out").iterdir())) == 150
