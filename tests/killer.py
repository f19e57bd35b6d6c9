"""Kills `bot` commands at random points of their writing, and checks the data after each kill.

It imports everything once and forks for each command, which makes 50 kills quick.
"""

import os
import random
import signal
import sys
import threading
from pathlib import Path

import bot.sharing
import bot.training.job
from bot import Bot, load_config
from bot.cli import app
from bot.store import ModelStore
from bot.taught import Notebook

HOME = load_config().data_folder
WRITES = ("os.mkdir", "os.rename", "os.remove", "os.rmdir")


def in_child(work, kill_at=None, delay=0.0):
    """Return how many writes `work` began in our folder, or None if it was killed."""
    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status >= 0 or status == -signal.SIGKILL, status
        assert status != 255
        return None if status < 0 else status
    writes = []

    def count(event, arguments):
        is_write = event in WRITES or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR))
        if is_write and Path(str(arguments[0])).absolute().is_relative_to(Path.cwd()):
            writes.append(event)
            if len(writes) == kill_at:
                timer = threading.Timer(delay, os.kill, (os.getpid(), signal.SIGKILL))
                timer.start()
                timer.join(delay / 2 if delay else None)

    sys.addaudithook(count)
    try:
        work()
    except BaseException:
        sys.excepthook(*sys.exc_info())
        os._exit(255)
    os._exit(min(len(writes), 254))


def command(*arguments):
    return lambda: app(list(arguments), standalone_mode=False)


def teach(number):
    chat = Bot()
    chat.reply(f"合図{number}")
    chat.teach("了解")


def check():
    store = ModelStore(HOME)
    for name in store.names()[2:]:
        for file in store.open(name).manifest.sha256:
            store.open(name).read(file)
    assert [Bot().reply(each) for each in ("何時から?", "合図0")] == ["九時からです。", "了解"]
    for file in Path().glob("*.zip"):
        bot.sharing.import_model(file, Path("checked", f"{file.stem}-{os.getpid()}"))
        if file.stem != "export0":
            file.unlink()


def main(kills):
    rng = random.Random(0)
    kinds = [
        lambda n: command("train", "a.csv", "--from-scratch", "--epochs", "2", "--name", f"m{n}"),
        lambda n: lambda: teach(n),
        lambda n: command("models", "export", "m0", f"export{n}.zip"),
        lambda n: command("models", "import", "export0.zip", "--name", f"import{n}"),
    ]
    writes = [in_child(kind(0)) for kind in kinds]
    killed = number = 0
    while killed < kills:
        number += 1
        before = Notebook(HOME).lessons()
        kind = number % len(kinds)
        point = rng.randint(1, writes[kind]), rng.choice([0, rng.random() / 500])
        killed += in_child(kinds[kind](number), *point) is None
        assert Notebook(HOME).lessons()[: len(before)] == before
        in_child(check)
    print(f"{killed} kills")


main(int(sys.argv[1]))
