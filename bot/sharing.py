"""Moves a bot as one zip file, which holds a model's folder."""

import zipfile
from collections.abc import Sequence
from pathlib import Path

from bot.answers import updated
from bot.corpus.sources import source_files
from bot.detection.detector import DETECTOR_GRAPH, DETECTOR_WEIGHTS
from bot.recall import ANSWERS, RECALL, read_exchanges, serialize_exchanges
from bot.record import read_record
from bot.taught import Lesson
from bot.teaching import Teaching
from bot.voice import VOICE
from bot.writing.writer import LINES
from seq2seq.atomic import staged
from seq2seq.errors import UserError
from seq2seq.model_files import (
    GRAPH,
    LOSS_PLOT,
    MANIFEST,
    VOCABULARY,
    WEIGHTS,
    ModelFolder,
    checksums,
)

_GRAPHS = (GRAPH, DETECTOR_GRAPH)
_FILES = {
    MANIFEST,
    VOCABULARY,
    WEIGHTS,
    LOSS_PLOT,
    RECALL,
    ANSWERS,
    VOICE,
    LINES,
    DETECTOR_WEIGHTS,
    *_GRAPHS,
}


def export_model(folder: ModelFolder, lessons: Sequence[Lesson], file: Path) -> str:
    """Write `file`, with the lessons among the model's answers. Return what it gives away."""
    if file.exists():
        raise UserError(f"{file} exists. Name another file, or remove it.")
    record = read_record(folder)
    files = {name: folder.read(name) for name in folder.manifest.sha256}
    teaching = Teaching.of([] if record.text else lessons)
    answers = updated(read_exchanges(folder, ANSWERS), teaching.kept)
    for name, exchanges in ((ANSWERS, answers), (RECALL, read_exchanges(folder))):
        if exchanges:
            passed = [each for each in exchanges if each.reply not in teaching.barred(each.request)]
            files[name] = serialize_exchanges(passed)
    manifest = folder.manifest.model_copy(update={"sha256": checksums(files)})
    with staged(file) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(MANIFEST, manifest.model_dump_json(indent=2))
        for name, content in files.items():
            archive.writestr(name, content)
    if answers:
        return (
            f"It holds your own sentences: {len(answers):,} requests with their replies, "
            f"{len(teaching.kept):,} of them taught. Anyone with the file can read them."
        )
    if record.text:
        return "It holds your own sentences: the whole text. Anyone with the file can read it."
    if record.taught or not all(
        corpus.licence for corpus in record.corpora + record.inherited_corpora
    ):
        return "It was trained on your own sentences, and may hold or repeat them."
    return "It holds nothing from files of your own."


def import_model(file: Path, destination: Path) -> None:
    """Unpack the model's files by their known names; paths inside `file` are never used."""
    if not zipfile.is_zipfile(file):
        raise UserError(f"{file} is not a whole file from `bot models export`. Check the path.")
    with staged(destination) as draft:
        draft.mkdir()
        for member in source_files(file, lambda name, _: name.name in _FILES, is_zip=True):
            (draft / member.name.name).write_bytes(member.content)
        try:
            _check(ModelFolder(draft))
        except (UserError, ValueError, TypeError, AttributeError, RecursionError) as error:
            cause = str(error).replace(str(draft), str(file)).split(". ")[0]
            raise UserError(f"{file} cannot be imported. {cause}. Get a new export.") from error


def _check(folder: ModelFolder) -> None:
    from seq2seq.inspection import is_self_contained

    for name in folder.manifest.sha256:
        content = folder.read(name)
        if name in _GRAPHS and not is_self_contained(content):
            raise UserError(f"Its {name} loops or reads other files, which no zatsudan graph does")
    folder.verify()
    read_record(folder)
    for name in (RECALL, ANSWERS):
        if not all(isinstance(text, str) for each in read_exchanges(folder, name) for text in each):
            raise folder.damaged(name)
