"""Runs a trained detector."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bot.detection.evidence import gather
from bot.listener import Listener, Reading, Situation
from seq2seq.graph import Graph, load_graph
from seq2seq.model_files import ModelFolder

DETECTOR_GRAPH = "detector.onnx"
DETECTOR_WEIGHTS = "detector.safetensors"


class Verdict(NamedTuple):
    """The chances of O, T and X, and that a fine reply is also specific to what was said."""

    fine: float
    odd: float
    broken: float
    specific: float

    @property
    def merit(self) -> float:
        return self.fine * (1 + 0.7 * self.specific) - 0.5 * self.broken


class Detector(NamedTuple):
    listener: Listener
    graph: Graph

    def judge(self, situation: Situation, replies: Mapping[str, Reading]) -> list[Verdict]:
        if not replies:
            return []
        (chances,) = self.graph(gather(self.listener, situation, replies)._asdict())
        return list(map(Verdict._make, chances.tolist()))

    def judge_text(self, turns: Sequence[str], reply: str, voice: int) -> Verdict:
        """Judge a `reply` to `turns` that is already written. Both are prepared."""
        situation = self.listener.listen(turns, voice)
        return self.judge(situation, self.listener.read_replies(situation, [reply]))[0]


def load_detector(folder: ModelFolder, listener: Listener) -> Detector | None:
    if not folder.has(DETECTOR_GRAPH):
        return None
    return Detector(listener, load_graph(folder.read(DETECTOR_GRAPH)))
