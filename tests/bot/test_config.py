from pathlib import Path

import pytest
import yaml

from bot import UserError, load_config
from bot.config import Config
from tests.support import run_bot


def write_config(text, encoding="utf-8"):
    Path("config.yaml").write_text(text, encoding)


def test_init_writes_the_defaults_and_replaces_nothing():
    run_bot("init")
    assert Config(**yaml.safe_load(Path("config.yaml").read_text("utf-8"))) == Config()
    write_config("model: mine")
    assert "exists" in run_bot("init", ok=False).stderr
    assert load_config().model == "mine"


def test_flags_beat_the_environment_which_beats_the_file(monkeypatch):
    write_config("model: file\nreplies: {temperature: 0.3, top_k: 7}")
    assert load_config().model == "file"
    monkeypatch.setenv("BOT_MODEL", "environment")
    assert load_config(model=None).model == "environment"
    config = load_config(model="flag", replies={"temperature": 0})
    assert (config.model, config.replies.temperature, config.replies.top_k) == ("flag", 0, 7)


def test_a_partial_or_empty_section_keeps_its_defaults():
    write_config("tuning:\n  epochs: 5\nreplies:\n  # drafts: 3\n")
    config = load_config()
    assert (config.tuning.epochs, config.replies) == (5, Config().replies)
    assert config.tuning.learning_rate == Config().tuning.learning_rate


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932", "euc_jp"])
def test_reads_japanese_in_the_usual_encodings(encoding):
    write_config("fallbacks:\r\n  unreadable: [もう一度お願いします！]\r\n", encoding)
    assert load_config().fallbacks.unreadable == ("もう一度お願いします！",)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("replies: {temprature: 1}", "`replies.temprature`; the nearest is `replies.temperature`"),
        ("temperature: 1", "the nearest is `replies.temperature`"),
        ("histroy: {}", "the nearest is `history`"),
        ("device: cude", "`device` is 'cude'.*the nearest is 'cuda'"),
        ("replies: {top_p: 2}", "`replies.top_p` is '2', but should be less than or equal to 1"),
        ("replies: {drafts: many}", "`replies.drafts` is 'many'.*integer"),
        ("fallbacks: {no_reply: []}", "`fallbacks.no_reply`.*at least 1"),
        ("fallbacks: {no_reply: [' ']}", "`fallbacks.no_reply.0`.*not be blank"),
        ("- a", "should hold keys and values"),
        ("replies: [", "not valid YAML"),
    ],
)
def test_a_mistake_is_named_with_its_fix(text, message):
    write_config(text)
    with pytest.raises(UserError, match=message) as caught:
        load_config()
    assert "config.yaml" in str(caught.value)


def test_the_config_flag_works_before_and_after_the_command():
    Path("other.yaml").write_text("fallbacks: {unreadable: [はて]}", "utf-8")
    assert run_bot("--config", "other.yaml", "chat", stdin="🙂\n").stdout == "はて\n"
    assert run_bot("chat", "--config", "other.yaml", stdin="🙂\n").stdout == "はて\n"
    assert "absent.yaml" in run_bot("chat", "--config", "absent.yaml", ok=False).stderr
