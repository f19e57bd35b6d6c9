import functools
import http.server
import json
import shutil
import threading
import zipfile
from pathlib import Path

import pytest

from bot import UserError, load_config
from bot.corpus.loading import load_corpus, load_for_evaluation
from tests.support import STARTER

DBDC = Path("corpora/dbdc")


@pytest.fixture
def mirror(tmp_path):
    """A mirror whose DBDC2 archives hold one dialogue each."""
    folder = tmp_path / "mirror"
    folder.mkdir()
    for name in ("DBDC2_dev", "DBDC2_ref"):
        with zipfile.ZipFile(folder / f"{name}.zip", "w") as archive:
            archive.write(STARTER / "starter-01.log.json", f"{name}/DCM/1.log.json")
    return folder


def test_archives_are_fetched_over_http_once(mirror):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=mirror)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        config = load_config(corpus_mirror=f"http://127.0.0.1:{server.server_port}/")
        try:
            assert len(load_corpus(DBDC, config).training) == 2
        finally:
            server.shutdown()
    assert len(load_corpus(DBDC, config).training) == 2


@pytest.mark.parametrize("spoil", [lambda _: b"<html>Moved</html>", lambda whole: whole[:-40]])
def test_a_bad_download_is_not_cached(mirror, home, spoil, caplog):
    archive = mirror / "DBDC2_dev.zip"
    archive.write_bytes(spoil(archive.read_bytes()))
    assert load_corpus(DBDC, load_config()).name == "dbdc-starter"
    assert list((home / "corpora").iterdir()) == []
    assert "not the whole archive" in caplog.text


def test_archives_put_where_the_message_says_are_used(mirror, home, caplog):
    config = load_config(corpus_mirror="nowhere")
    assert len(load_corpus(DBDC, config).training) == 40
    assert f"Put DBDC2_dev.zip and DBDC2_ref.zip in {home / 'corpora'}" in caplog.text
    shutil.copytree(mirror, home / "corpora", dirs_exist_ok=True)
    assert len(load_corpus(DBDC, config).training) == 2


def test_the_test_set_must_match_its_checksum_and_has_no_stand_in(mirror):
    shutil.copy(mirror / "DBDC2_dev.zip", mirror / "DBDC3.zip")
    with pytest.raises(UserError, match="wrong checksum"):
        load_for_evaluation(DBDC, load_config())


def test_reserved_dialogues_are_never_read(mirror):
    folder = Path("source/repo/real_persona_chat/dialogues")
    folder.mkdir(parents=True)
    utterances = [{"interlocutor_id": who, "text": "やあ"} for who in ("AA", "AB")]
    for number in (50, 51, 52):
        chat = {"dialogue_id": number, "utterances": utterances}
        (folder / f"{number}.json").write_text(json.dumps(chat), "utf-8")
    shutil.make_archive(mirror / "real-persona-chat", "gztar", "source")
    corpus = load_corpus(Path("corpora/real-persona-chat"), load_config())
    assert [each.id for each in corpus.training] == ["52"]
    assert [each.id for each in corpus.validation] == ["51"]
