import os

import pytest
from hypothesis import settings

from tests.standins.loopback import forbid_other_hosts
from tests.support import MIRROR

settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


forbid_other_hosts()


def pytest_collection_modifyitems(items):
    """Start the slow tests first, so that other processes run the rest meanwhile."""
    items.sort(key=lambda item: "real_corpora" not in item.fixturenames)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Each test runs in an empty folder, with an empty data folder and an empty mirror."""
    for name in list(os.environ):
        if name.startswith("BOT_") or name.upper().endswith("_PROXY"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("BOT_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("BOT_CORPUS_MIRROR", str(tmp_path / "mirror"))
    monkeypatch.setenv("BOT_DEVICE", "cpu")
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


@pytest.fixture
def real_corpora(monkeypatch):
    if not MIRROR:
        pytest.skip("needs the real corpora: set BOT_CORPUS_MIRROR")
    monkeypatch.setenv("BOT_CORPUS_MIRROR", MIRROR)
