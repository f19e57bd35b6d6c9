import json
import shutil
from pathlib import Path

import pytest

from bot.store import ModelStore
from tests.support import BASE_FOLDER, STORED, json_lines, run_bot


@pytest.fixture
def store(home):
    for name in ("first", "second"):
        shutil.copytree(BASE_FOLDER, home / "models" / name)
    return ModelStore(home)


def test_use_rollback_and_remove(store):
    run_bot("models", "use", "first")
    run_bot("models", "use", "second")
    assert "* second" in run_bot("models").stdout
    assert "first" in run_bot("models", "rollback").stdout
    assert "current model is base-ja" in run_bot("models", "remove", "first").stdout
    assert store.names() == ["base-ja", "base-en", "second"]
    assert "nothing to roll back" in run_bot("models", "rollback", ok=False).stderr


@pytest.mark.parametrize("name", ["base-ja", "base-en", "..", "../models", "absent"])
def test_only_trained_models_can_be_removed(store, name):
    run_bot("models", "remove", name, ok=False)
    assert len(store.names()) == 4


def test_a_model_in_training_cannot_be_removed(store):
    with store.claim("first"):
        assert "being trained" in run_bot("models", "remove", "first", ok=False).stderr


@pytest.mark.parametrize("name", ["model.json", "vocabulary.json", "graph.onnx", "detector.onnx"])
def test_a_truncated_or_missing_file_is_named_with_its_fix(store, name):
    file = store.model_folder("first") / name
    file.write_bytes(file.read_bytes()[:200])
    message = run_bot("chat", "--model", "first", ok=False).stderr
    assert f"{file} is cut short or damaged. Restore" in message
    file.unlink()
    assert f"{file} is missing. Restore" in run_bot("models", "use", "first", ok=False).stderr
    assert store.current() == "base-ja"


def test_a_newer_format_asks_for_an_upgrade(store):
    file = store.model_folder("first") / "model.json"
    file.write_text(json.dumps({"format_version": 99}), "utf-8")
    message = run_bot("chat", "--model", file.parent, ok=False).stderr
    assert f"{file} has format version 99" in message
    assert "Upgrade zatsudan" in message


def test_an_unknown_model_lists_the_known_ones(store):
    message = run_bot("chat", "--model", "frist", ok=False).stderr
    assert "no model named frist" in message
    assert "base-ja, " in message


def test_a_manifest_that_does_not_fit_its_graph_is_refused(store):
    file = store.model_folder("first") / "model.json"
    file.write_text(
        file.read_text("utf-8").replace('"hidden_size": 512', '"hidden_size": 64'), "utf-8"
    )
    assert f"{file} is cut short or damaged" in run_bot("models", "use", "first", ok=False).stderr


def test_rollback_refuses_a_broken_model(store):
    store.use("first")
    store.use("second")
    (store.model_folder("first") / "graph.onnx").unlink()
    assert "graph.onnx is missing" in run_bot("models", "rollback", ok=False).stderr
    assert store.current() == "second"


def test_each_language_has_its_own_current_model(store):
    shutil.copytree(BASE_FOLDER.with_name("en"), store.model_folder("english"))
    store.use("first")
    store.use("english")
    starred = [line.split()[1] for line in run_bot("models").stdout.splitlines() if line[0] == "*"]
    assert sorted(starred) == ["english", "first"]
    assert "first for Japanese, and base-en for English" in run_bot("models", "rollback").stdout


def test_a_model_of_format_1_chats_and_can_be_tuned(home):
    shutil.copytree(STORED / "format-1", home / "models" / "shop")
    (home / "current.txt").write_text("shop\n", "utf-8")
    assert run_bot("chat", stdin="営業時間は?\n").stdout == "朝の九時からです。\n"
    Path("more.jsonl").write_text(json_lines([["駐車場は?", "裏にあります。"]]), "utf-8")
    run_bot("train", "more.jsonl", "--model", "shop")
    assert run_bot("chat", stdin="営業時間は?\n").stdout == "朝の九時からです。\n"
