import json
import math
from pathlib import Path

import pytest

from bot.evaluation import diagnose, measure_replies
from bot.responder import Reply
from bot.store import ModelStore
from seq2seq.sequences import Segment
from tests.support import STARTER, STORED, json_lines, run_bot

DIALOGUES = [["猫が好きです"], ["こんにちは", "こんにちは!", "お昼は何を食べましたか?"], []]


def test_reply_lines_are_independent():
    forwards = run_bot("reply", "--seed", 1, stdin=json_lines(DIALOGUES)).stdout.splitlines()
    backwards = run_bot("reply", "--seed", 1, stdin=json_lines(DIALOGUES[::-1])).stdout.splitlines()
    assert len(forwards) == 3
    assert forwards == backwards[::-1]


def test_greedy_needs_no_seed():
    replies = run_bot("reply", "--greedy", stdin=json_lines(DIALOGUES[:1] * 5)).stdout.splitlines()
    assert replies == replies[:1] * 5


def test_a_bad_line_is_named():
    result = run_bot("reply", stdin='["やあ"]\nやあ\n', ok=False)
    assert result.stdout.count("\n") == 1
    assert "Line 2" in result.stderr


def test_bits_per_char_counts_eos_and_the_nfkc_characters_of_later_turns(home):
    Path("a.jsonl").write_text(json_lines([["元気?", "ｹﾞﾝｷ", "いいね"]]), "utf-8")
    scores = json.loads(run_bot("eval", "a.jsonl", "--json").stdout)
    model = ModelStore(home).open().load_model()

    def probability(voice):
        turns = [Segment("元気?", 0), Segment("ゲンキ", voice), Segment("いいね", 0)]
        read = [
            model.score(model.read(turns[:at], turn.speaker), [model.tokenizer.encode(turn.text)])
            for at, turn in enumerate(turns[1:], 1)
        ]
        return math.exp(sum(each.log_probabilities.sum() for (each,) in read))

    assert (scores["turns"], scores["characters"], scores["replies"]) == (2, 6, 2)
    bits = -math.log2((probability(1) + probability(2)) / 2)
    assert scores["bits_per_char"] == pytest.approx(bits / 6, rel=0.03)


def test_eval_finds_nothing_wrong_with_the_base():
    scores = json.loads(run_bot("eval", STARTER, "--json", "--replies", 20).stdout)
    assert scores["warnings"] == []
    assert scores["distinct_replies"] >= 0.9
    assert 0 < scores["predicted_breakdown_rate"] < 0.5


def test_eval_says_when_a_model_is_undertrained_or_collapsed():
    report = run_bot("eval", STARTER, "--replies", 30, "--model", STORED / "format-1").stdout
    assert "is undertrained for this text" in report
    prompts, same = [[f"質問{number}"] for number in range(20)], [Reply("はい", "model")] * 20
    scores = measure_replies(prompts, same) | {"bits_per_char": 2.0}
    assert (scores["distinct_replies"], scores["commonest_reply"]) == (0.05, 1)
    assert ["has collapsed" in each for each in diagnose(scores, "ja")] == [True]
