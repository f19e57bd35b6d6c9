import sys

import pytest

from bot import Bot
from bot.config import FallbackSettings
from tests.support import BOT, run_bot

HARD_LINES = [
    "😀🎉".encode(),
    "猫\0が好き".encode(),
    b"\0",
    "\x1b[31m赤が好き\x1b[0m\x1b]0;title\x07".encode(),
    b"\xff\xfe\x80 " + "こんにちは".encode(),
    "Привет مرحبا 안녕".encode(),
    ("今日はいい天気です。" * 150).encode(),
    "途中に\r改行\u2028がある".encode(),
    "café".encode("cp1252"),
]


@pytest.mark.parametrize("pipe_encoding", ["utf-8", "cp1252"])
def test_each_piped_line_gets_exactly_one_clean_reply(pipe_encoding):
    result = run_bot("chat", stdin=b"\r\n \n".join(HARD_LINES), PYTHONIOENCODING=pipe_encoding)
    replies = result.stdout.splitlines()
    assert len(replies) == len(HARD_LINES)
    assert all(reply.strip() and reply.isprintable() and "\ufffd" not in reply for reply in replies)
    fell_back = [reply in FallbackSettings().unreadable for reply in replies]
    assert fell_back[:8] == [True, False, True, False, False, True, False, False]
    assert result.stderr == ""


def test_piped_commands_take_one_line_each_and_exit_leaves():
    lines = ["猫が好きです", "/why", "/retry", "/reset", "猫が好きです", "ｅｘｉｔ", "まだいる?"]
    first, why, retried, _, again = run_bot(
        "chat", "--seed", 3, stdin="\n".join(lines)
    ).stdout.splitlines()
    assert first in why
    assert first == again != retried


def test_chatting_never_imports_torch():
    imports = run_bot("chat", stdin="こんにちは\n", PYTHONPROFILEIMPORTTIME="1").stderr.split()
    assert "onnxruntime" in imports
    assert "torch" not in imports


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_the_repl_edits_recalls_and_completes(monkeypatch):
    import pexpect

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("PROMPT_TOOLKIT_NO_CPR", "1")
    expected = Bot(seed=3).reply("猫が好きです")
    repl = pexpect.spawn(BOT, ["chat", "--seed", "3"], encoding="utf-8", timeout=60)

    def enter(keys, output):
        repl.expect_exact("you>")
        repl.send(keys)
        repl.expect_exact(output)

    enter("猫が嫌い\x7f\x7f好きです\r", f"bot> {expected}")
    enter("/reset\r", "forgotten")
    enter("\x1b[A\x1b[A\r", f"bot> {expected}")
    enter("/wh", "candidates and scores")
    repl.send("\x03")
    enter("/nope\r", "no command /nope")
    enter("\x04", "\n")
    repl.expect(pexpect.EOF)
    assert repl.wait() == 0
