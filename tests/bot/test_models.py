import json
import shutil

import pytest

from bot.store import ModelStore
from tests.support import BASE_FOLDER, run_bot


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
    assert store.names() == ["base-ja", "second"]
    assert "nothing to roll back" in run_bot("models", "rollback", ok=False).stderr


@pytest.mark.parametrize("name", ["base-ja", "..", "../models", "absent"])
def test_only_trained_models_can_be_removed(store, name):
    run_bot("models", "remove", name, ok=False)
    assert len(store.names()) == 3


def test_a_model_in_training_cannot_be_removed(store):
    with store.claim("first"):
        assert "being trained" in run_bot("models", "remove", "first", ok=False).stderr


@pytest.mark.parametrize("name", ["model.json", "vocabulary.json", "graph.onnx"])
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
