"""A model on disk: one folder, with a manifest that holds a checksum of every other file."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError

from seq2seq.atomic import staged
from seq2seq.errors import UserError
from seq2seq.graph import load_graph
from seq2seq.model import Model
from seq2seq.sequences import Segment
from seq2seq.settings import NetworkSettings
from seq2seq.tokenizer import Tokenizer

FORMAT_VERSION = 2  # version 1 is version 2 with two speakers and no features in its graph
MANIFEST = "model.json"
VOCABULARY = "vocabulary.json"
WEIGHTS = "weights.safetensors"
GRAPH = "graph.onnx"
LOSS_PLOT = "loss.png"

_FIX = "Restore the folder, train the model again, or pick another from `bot models`."


class _Versioned(BaseModel):
    format_version: int


class Manifest(_Versioned):
    network: NetworkSettings
    verbatim: bool = False  # the tokenizer's
    record: dict[str, Any]  # the caller's account of what the model was trained on
    sha256: dict[Annotated[str, Field(pattern=r"^[a-z]+\.[a-z]+$")], str]  # names, never paths


def checksums(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}


def write_model(
    folder: Path,
    settings: NetworkSettings,
    tokenizer: Tokenizer,
    record: dict[str, Any],
    files: Mapping[str, bytes],
) -> None:
    """Create `folder`, whole or not at all. `files` holds at least WEIGHTS and GRAPH."""
    vocabulary = json.dumps(tokenizer.pieces, ensure_ascii=False).encode()
    files = {VOCABULARY: vocabulary, **files}
    manifest = Manifest(
        format_version=FORMAT_VERSION,
        network=settings,
        verbatim=tokenizer.verbatim,
        record=record,
        sha256=checksums(files),
    )
    with staged(folder) as draft:
        draft.mkdir()
        for name, content in {
            **files,
            MANIFEST: manifest.model_dump_json(indent=2).encode(),
        }.items():
            (draft / name).write_bytes(content)


class ModelFolder:
    """Reads a model's files, refusing any that is missing, damaged or from a newer release."""

    def __init__(self, path: Path) -> None:
        self.path = path
        content = self._read_unchecked(MANIFEST)
        try:
            version = _Versioned.model_validate_json(content).format_version
            if version > FORMAT_VERSION:
                raise UserError(
                    f"{path / MANIFEST} has format version {version}, and this release reads up "
                    f"to {FORMAT_VERSION}. Upgrade zatsudan, or choose another model."
                )
            self.manifest = Manifest.model_validate_json(content)
        except ValidationError as error:
            raise self.damaged(MANIFEST) from error

    def has(self, name: str) -> bool:
        return name in self.manifest.sha256

    def read(self, name: str) -> bytes:
        content = self._read_unchecked(name)
        if hashlib.sha256(content).hexdigest() != self.manifest.sha256.get(name):
            raise self.damaged(name)
        return content

    def verify(self) -> None:
        for name in self.manifest.sha256.keys() - {LOSS_PLOT, WEIGHTS}:  # chat reads neither
            self.read(name)
        self.load_model()

    def load_tokenizer(self) -> Tokenizer:
        return Tokenizer(json.loads(self.read(VOCABULARY)), self.manifest.verbatim)

    def load_model(self) -> Model:
        model = Model(self.manifest.network, self.load_tokenizer(), load_graph(self.read(GRAPH)))
        try:  # the manifest has no checksum of its own, so see that its sizes fit the graph
            model.read([Segment("")], speaker=1)
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            raise self.damaged(MANIFEST) from error
        return model

    def damaged(self, name: str) -> UserError:
        return UserError(f"The model file {self.path / name} is cut short or damaged. {_FIX}")

    def _read_unchecked(self, name: str) -> bytes:
        if not (self.path / name).is_file():
            raise UserError(f"The model file {self.path / name} is missing. {_FIX}")
        return (self.path / name).read_bytes()
