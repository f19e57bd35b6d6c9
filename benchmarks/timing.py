"""Runs a command, and measures its time and memory."""

import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

BOT = Path(sysconfig.get_path("scripts"), "bot")

# A child starts with its parent's peak memory, so a small process in between does the measuring.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[2:])
seconds = time.perf_counter() - start
open(sys.argv[1], "w").write(f"{seconds} {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss}")
sys.exit(status)
"""


class Run(NamedTuple):
    seconds: float
    mebibytes: float  # at the peak
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.mebibytes:,.0f} MiB"


def run(*command: object, stdin: str = "") -> Run:
    with tempfile.NamedTemporaryFile() as figures:
        measured = [sys.executable, "-S", "-c", _MEASURE, figures.name, *map(str, command)]
        result = subprocess.run(measured, input=stdin, capture_output=True, text=True)
        if result.returncode:
            sys.exit(f"{command} failed:\n{result.stderr[-3000:]}")
        seconds, peak = map(float, figures.read().split())
    return Run(seconds, peak / (2**20 if sys.platform == "darwin" else 2**10), result.stdout)


def time_replies(answer: Callable[[Any], str], prompts: Sequence[Any]) -> list[float]:
    """Return milliseconds: the median of a reply, per character written, and the mean."""
    answer(prompts[-1])
    times, characters = [], 0
    for prompt in prompts:
        start = time.perf_counter()
        characters += len(answer(prompt))
        times.append(1000 * (time.perf_counter() - start))
    return [statistics.median(times), sum(times) / characters, statistics.mean(times)]
