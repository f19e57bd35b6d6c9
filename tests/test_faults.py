import os
import shutil
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pytest

from bot import Bot
from bot.store import ModelStore
from bot.taught import Notebook
from seq2seq.atomic import staged
from tests.files import write
from tests.support import BOT, ROOT, STORED, run_bot

resource = pytest.importorskip("resource", reason="needs POSIX limits and signals")

TRAIN = ["train", "a.csv", "--from-scratch", "--epochs", "2"]


@pytest.fixture(autouse=True)
def tiny_corpus():
    write("config.yaml", "network: {embedding_size: 8, hidden_size: 8, attention_heads: 0}")
    write("a.csv", "何時から?,九時からです。\n合図は?,まだです。\n")


def limited(kind, limit, *arguments, stdin=b""):
    result = subprocess.run(
        [BOT, *arguments],
        input=stdin,
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(kind, (limit, limit)),
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
    )
    assert b"Traceback" not in result.stderr, result.stderr.decode()
    return (result.stdout + result.stderr).decode()


def test_fifty_kills_leave_every_model_export_and_lesson_whole(home):
    result = subprocess.run(
        [sys.executable, "-m", "tests.killer", "50"],
        capture_output=True,
        text=True,
        env=os.environ | {"PYTHONPATH": str(ROOT), "OMP_NUM_THREADS": "1"},
    )
    assert result.stdout.endswith("50 kills\n"), result.stderr[-3000:]
    assert len(ModelStore(home).unfinished()) <= 6


def test_a_full_disk_is_told_and_loses_nothing(home):
    run_bot(*TRAIN, "--name", "kept")
    run_bot("chat", stdin="山\n/teach 川")
    run_bot("models", "export", "kept")

    def on_full_disk(*arguments, room=100, stdin=""):
        told = limited(resource.RLIMIT_FSIZE, room, *arguments, stdin=stdin.encode())
        assert "File too large" in told

    on_full_disk(*TRAIN, room=20_000)
    on_full_disk("models", "export", "kept", "again.zip")
    on_full_disk("models", "import", "kept.zip")
    on_full_disk("chat", stdin="海\n/teach 空")
    assert ModelStore(home).names()[2:] == ["kept"]
    assert not [*Path().rglob(".staged-*"), *Path().glob("again.zip")]
    assert [Bot().reply(each) for each in ("何時から?", "山")] == ["九時からです。", "川"]
    run_bot("train", "--resume")


def test_two_trainings_a_chat_and_teaching_at_once_corrupt_nothing(home):
    trainings = [subprocess.Popen([BOT, *TRAIN], stderr=subprocess.DEVNULL) for _ in range(2)]
    teacher = subprocess.Popen([BOT, "chat"], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL)
    teacher.stdin.write(("山\n" + "/teach 川\n" * 100).encode())
    teacher.stdin.close()
    bot, taught = Bot(), 0
    while any(each.poll() is None for each in [*trainings, teacher]):
        bot.refresh()
        bot.reply("海")
        bot.teach("空")
        taught += 1
        time.sleep(0.05)
    assert [each.returncode for each in [*trainings, teacher]] == [0, 0, 0]
    assert sorted(ModelStore(home).names()[2:]) == ["a-1", "a-2"]
    assert len(Notebook(home).lessons()) == 100 + taught
    assert Bot().reply("何時から?") == "九時からです。"


def test_abandoned_drafts_and_old_runs_are_swept_but_no_live_one(home):
    store = ModelStore(home)
    for age, folder in enumerate([*map(store.run_folder, "abcdefg"), home / ".staged-12345678"]):
        folder.mkdir(parents=True)
        os.utime(folder, (age, age))
    with store.claim("a"), staged(home / "first") as first, staged(home / "second") as second:
        first.touch()
        second.touch()
        assert list(store.drop_stale_runs()) == ["b"]
    assert not list(home.glob(".staged-*"))


def bomb():
    with (
        zipfile.ZipFile("big.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("a.jsonl", "w") as member,
    ):
        for _ in range(300):
            member.write(b" " * 2**20)
    return "big.zip"


def sparse():
    with Path("big.csv").open("wb") as file:
        file.truncate(2**32)
    return "big.csv"


LAUGHS = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (bomb, "past the limit of 256 MiB"),
        (sparse, "past the limit of 256 MiB"),
        (lambda: write("deep.jsonl", "[" * 10**6), "nests too deeply"),
        (lambda: write("deep.yml", "[" * 10**6), "nest"),
        (lambda: write("wide.yml", LAUGHS), "more than 30 aliases"),
    ],
)
def test_input_past_a_limit_is_refused_under_a_memory_cap(make, message):
    assert message in limited(resource.RLIMIT_DATA, 250 * 2**20, "corpus", "show", make())


@pytest.mark.parametrize("command", ["chat", "reply"])
def test_an_endless_line_is_refused_under_a_memory_cap(command):
    told = limited(resource.RLIMIT_DATA, 600 * 2**20, command, stdin=b"a" * 10**8)
    assert "past the limit of 1,000,000 characters" in told


def test_an_archive_is_read_without_writing_anything(tmp_path):
    with zipfile.ZipFile(write("in/a.zip", ""), "w") as archive:
        archive.write("a.csv", "../../outside.csv")
    before = set(tmp_path.parent.glob("*.csv")), set(tmp_path.rglob("*"))
    assert "九時" in run_bot("corpus", "show", "in/a.zip").stdout
    assert before == (set(tmp_path.parent.glob("*.csv")), set(tmp_path.rglob("*")))


def test_models_of_format_2_open(home):
    shutil.copytree(STORED / "format-2", home / "models" / "shop")
    run_bot("models", "use", "shop")
    assert Bot().reply("何時から") == "九時からです。"
    assert Bot().respond(["今日は寒い"]).verdicts
    assert run_bot("text", "generate", "--model", STORED / "format-2-text").stdout.strip()
