"""Carries a plan out, showing its progress, and saves the model."""

import sys
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import safetensors.torch
import torch
from tqdm import tqdm

from bot.detection.detector import DETECTOR_GRAPH, DETECTOR_WEIGHTS
from bot.detection.training import MIN_VOTED_REPLIES, train_detector
from bot.listener import Listener
from bot.recall import ANSWERS, RECALL, serialize_exchanges
from bot.text import clean
from bot.training.plan import Plan
from bot.voice import VOICE, Voice
from bot.writing.writer import LINES, Writer
from seq2seq import cluster
from seq2seq.decoding import decode
from seq2seq.export import eager_graph
from seq2seq.graph import load_graph
from seq2seq.hardware import prepare_cpu
from seq2seq.mecab import release_dictionary
from seq2seq.model import Model
from seq2seq.model_files import GRAPH, LOSS_PLOT, WEIGHTS, ModelFolder, write_model
from seq2seq.network import Network
from seq2seq.plot import plot_epochs
from seq2seq.sequences import Document, Example, chunk, lay_out, without_unseen
from seq2seq.settings import DecodingSettings
from seq2seq.tokenizer import Tokenizer
from seq2seq.training import EpochReport, Trainer
from seq2seq.weights import network_files


def run(
    plan: Plan, base: ModelFolder | None, device: torch.device, checkpoint: Path, destination: Path
) -> None:
    weights = base.read(WEIGHTS) if base else None
    cluster.from_leader(lambda: (plan, weights))
    tokenizer = Tokenizer(plan.pieces, plan.verbatim)
    trainer = build_trainer(plan, weights, device, checkpoint)
    network = trainer.network
    preview = Model(plan.network, tokenizer, eager_graph(network))
    with tqdm(
        desc=f"Training on {device.type}",
        total=trainer.total_steps,
        initial=trainer.step,
        bar_format="{desc} {percentage:3.0f}% |{bar}| step {n}/{total}, {remaining} left",
        mininterval=0.2 if sys.stderr.isatty() else 30,  # a log file wants fewer lines
        smoothing=0.05,
    ) as bar:
        for report in trainer.epochs(on_step=bar.update):
            bar.write(_describe(report, plan, preview), sys.stderr)
    if trainer.best_epoch < plan.settings.epochs:
        print(f"Keeping epoch {trainer.best_epoch}, the best in validation.", file=sys.stderr)
    record = plan.record.model_dump() | {
        "settings": plan.settings.model_dump(),
        "kept_epoch": trainer.best_epoch,
    }
    files = network_files(network) | {LOSS_PLOT: plot_epochs(trainer.reports)}
    model = Model(plan.network, tokenizer, load_graph(files[GRAPH]))
    write_model(destination, plan.network, tokenizer, record, files | _extras(plan, model, base))


def assist(device: torch.device) -> None:
    """Train beside the first process of a `torchrun`, which sends the plan and keeps the files."""
    plan, weights = cluster.receive()
    for _ in build_trainer(plan, weights, device, checkpoint=Path()).epochs(on_step=lambda: None):
        pass


def build_trainer(
    plan: Plan, weights: bytes | None, device: torch.device, checkpoint: Path
) -> Trainer:
    prepare_cpu()
    torch.manual_seed(plan.settings.seed)
    network = Network(plan.network, plan.settings)
    if weights:
        network.load_state_dict(safetensors.torch.load(weights))
    tokenizer = Tokenizer(plan.pieces, plan.verbatim)
    training = _examples(plan.lessons.training, plan, tokenizer)
    validation = _examples(plan.lessons.validation, plan, tokenizer)
    if plan.record.text and not weights:
        validation = without_unseen(validation, training)
    release_dictionary()
    return Trainer(network, training, validation, plan.settings, checkpoint, device)


def _extras(plan: Plan, model: Model, base: ModelFolder | None) -> dict[str, bytes]:
    """Return the files for recall and for the detector, which without votes stays the base's."""
    if plan.record.text:
        documents = plan.lessons.training + plan.lessons.validation
        return {LINES: "\n".join(line.text for each in documents for line in each).encode()}
    exchanges, cases = plan.lessons.exchanges, plan.lessons.cases
    files = {RECALL: serialize_exchanges(exchanges)} if exchanges else {}
    if plan.lessons.answers:
        files[ANSWERS] = serialize_exchanges(plan.lessons.answers)
    if plan.lessons.voice:
        files[VOICE] = Voice(plan.lessons.voice).serialize()
    if base and base.has(DETECTOR_GRAPH):
        files |= {name: base.read(name) for name in (DETECTOR_GRAPH, DETECTOR_WEIGHTS)}
    if len(cases) >= (1 if DETECTOR_GRAPH in files else MIN_VOTED_REPLIES):
        listener = Listener(model, exchanges, plan.record.language)
        files |= train_detector(listener, cases, files.get(DETECTOR_WEIGHTS), plan.settings.seed)
    return files


def _examples(documents: Iterable[Document], plan: Plan, tokenizer: Tokenizer) -> list[Example]:
    return [
        piece
        for document in documents
        for example in lay_out(document, tokenizer, plan.network.reverse_request)
        for piece in chunk(example, plan.settings.chunk_tokens)
    ]


def _describe(report: EpochReport, plan: Plan, model: Model) -> str:
    figures = "; ".join(
        f"{name} loss {measured.loss:.3f}, accuracy {measured.accuracy:.1%}"
        for name, measured in (("training", report.training), ("validation", report.validation))
        if measured
    )
    lines = [f"Epoch {report.epoch}/{plan.settings.epochs}: {figures}"]
    if plan.record.text:
        return "\n".join([*lines, *Writer(model, plan.record.text).preview()])
    greedy, listener = DecodingSettings(temperature=0), Listener(model, [], plan.record.language)
    for prompt in plan.prompts():
        context = listener.listen([prompt]).context
        (draft,) = decode(model, context, greedy, [[]], np.random.default_rng())
        lines.append(f"  {prompt} → {clean(model.tokenizer.decode(draft.tokens))}")
    return "\n".join(lines)
