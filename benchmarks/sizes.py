"""Times the other commands and the Python API on small and large inputs.

python -m benchmarks.sizes
"""

import json
import os
import tempfile
import time
from pathlib import Path

from benchmarks.timing import BOT, run, time_replies
from bot import Bot, load_config
from bot.corpus.reading import read_path
from bot.dialogue import texts_of
from bot.writing.planning import Shape, plan_text
from bot.writing.source import read_lines

CORPORA = Path(__file__).parent.parent / "corpora"


def main(work: Path) -> None:
    texts = list(texts_of(read_path(CORPORA / "everyday" / "ja").dialogues))
    lines = (Path(__file__).parent / "prompts" / "ja-test.jsonl").read_bytes().splitlines()[:40]
    messages = [json.loads(line)["turns"][-1] for line in lines]
    talks = {
        "one turn": [[each] for each in messages],
        "a 20-turn history": [[*texts[:20], each] for each in messages],
        "2,000 characters": [["".join(texts[:200])[:2000] + each] for each in messages],
    }
    bot = Bot(seed=0)
    for name, prompts in talks.items():
        piped = run(BOT, "reply", stdin="".join(json.dumps(each) + "\n" for each in prompts))
        print(f"{name}: {time_replies(bot.reply_to, prompts)[0]:.0f} ms; 40 piped, {piped}")
    for megabytes in (1, 10):
        file = work / "text.txt"
        whole = "\n".join(texts * 5).encode()[: megabytes * 10**6]
        file.write_text(whole.decode(errors="ignore"), "utf-8")
        start = time.perf_counter()
        plan_text(file, read_lines(file, None), Shape(), load_config())
        print(f"Reading and planning {megabytes} MB of text: {time.perf_counter() - start:.1f} s")
    starter = CORPORA / "dbdc" / "starter"
    for command in (
        ["models"],
        ["taught"],
        ["models", "export", "base-ja", work / "a.zip"],
        ["models", "import", work / "a.zip"],
        ["eval", starter],
        ["detect", starter, "--out", work / "labels"],
    ):
        print("bot", *(getattr(word, "name", word) for word in command), "-", run(BOT, *command))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["BOT_HOME"] = home
        main(Path(home))
