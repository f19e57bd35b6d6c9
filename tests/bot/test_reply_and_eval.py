import json
from pathlib import Path

import pytest

from bot.store import ModelStore
from seq2seq.sequences import Segment
from tests.support import json_lines, run_bot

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
    turns = [Segment("元気?", 0), Segment("ゲンキ", 1), Segment("いいね", 0)]
    nats = -sum(
        model.score(model.read(turns[:at], turn.speaker), [model.tokenizer.encode(turn.text)])[0]
        for at, turn in enumerate(turns[1:], 1)
    )
    assert (scores["turns"], scores["characters"]) == (2, 6)
    assert scores["bits_per_char"] == pytest.approx(nats / 0.693147 / 6, rel=0.03)
