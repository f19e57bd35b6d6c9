import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
import safetensors.torch
import torch

from bot.store import ModelStore
from tests.support import STARTER, run_bot

CONFIG = """
network: {embedding_size: 16, hidden_size: 32, attention_heads: 1, head_size: 8}
from_scratch: {dropout: 0, epochs: 3, learning_rate: 0.002, checkpoint_minutes: 0.002}
"""
TORCHRUN = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]


@pytest.mark.skipif(sys.platform != "linux", reason="names Linux's loopback interface")
def test_two_processes_killed_and_resumed_train_what_one_does(home, monkeypatch, unused_tcp_port):
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo")
    Path("config.yaml").write_text(CONFIG, "utf-8")
    train = ["train", str(STARTER), "--from-scratch", "--name"]
    run_bot(*train, "one")
    launch = [*TORCHRUN, "--master-addr=127.0.0.1", f"--master-port={unused_tcp_port}", "-m", "bot"]
    store, first_try = ModelStore(home), psutil.Popen([*launch, *train, "two"])
    while not (store.run_folder("two") / "checkpoint.pt").exists():
        assert first_try.poll() is None
        time.sleep(0.01)
    for process in [*first_try.children(), first_try]:
        process.send_signal(signal.SIGKILL)
    first_try.wait()
    assert store.unfinished() == ["two"]
    subprocess.run([*launch, "train", "--resume"], check=True, timeout=300)
    one, two = (store.open(name).read("weights.safetensors") for name in ("one", "two"))
    torch.testing.assert_close(*map(safetensors.torch.load, (one, two)), atol=2e-3, rtol=2e-3)
    assert store.current() == "two"
