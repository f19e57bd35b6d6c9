"""What several test files share."""

import json
import os
import subprocess
import sysconfig
from pathlib import Path

import torch

from seq2seq.export import eager_graph
from seq2seq.model import Model
from seq2seq.network import Network
from seq2seq.settings import NetworkSettings, TrainingSettings
from seq2seq.tokenizer import Tokenizer

ROOT = Path(__file__).parent.parent
STARTER = ROOT / "corpora" / "dbdc" / "starter"
STORED = ROOT / "tests" / "stored"
BASE_FOLDER = ROOT / "bot" / "base" / "ja"
BOT = str(Path(sysconfig.get_path("scripts"), "bot"))

MIRROR = os.environ.get("BOT_CORPUS_MIRROR", "")
if MIRROR and "://" not in MIRROR:
    MIRROR = str(Path(MIRROR).resolve())

TOKENIZER = Tokenizer(["猫", "犬", "が", "好き", "です", "か", "はい", "?", "。", " "])


def run_bot(*arguments, stdin="", ok=True, **environment):
    """Run the installed command. It must succeed, or without `ok` fail with no traceback."""
    result = subprocess.run(
        [BOT, *map(str, arguments)],
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        capture_output=True,
        env=os.environ | environment,
        timeout=400,
    )
    result.stdout, result.stderr = result.stdout.decode(), result.stderr.decode()
    assert (result.returncode == 0) == ok, result.stderr
    assert "Traceback" not in result.stderr, result.stderr
    return result


def tiny_network(dropout=0.0, **changes):
    torch.manual_seed(0)
    sizes = {
        "vocabulary_size": len(TOKENIZER),
        "embedding_size": 16,
        "hidden_size": 32,
        "attention_heads": 2,
        "head_size": 8,
        "attention_window": 12,
    }
    return Network(NetworkSettings(**sizes | changes), TrainingSettings(dropout=dropout))


def eager_model(network):
    return Model(network.settings, TOKENIZER, eager_graph(network))


def json_lines(dialogues):
    return "".join(json.dumps(turns, ensure_ascii=False) + "\n" for turns in dialogues)


def dbdc_log(*turns):
    """Turns are (speaker, text) or (speaker, text, votes such as "OOX")."""
    entries = [
        {
            "speaker": who,
            "utterance": text,
            "annotations": [{"breakdown": v} for v in "".join(votes)],
        }
        for who, text, *votes in turns
    ]
    return json.dumps({"dialogue-id": "1", "turns": entries}, ensure_ascii=False)
