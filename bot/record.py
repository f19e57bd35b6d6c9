"""What a model was trained on, as kept in its manifest."""

from typing import Literal

from pydantic import BaseModel, ValidationError

from bot.language import Language
from seq2seq.model_files import MANIFEST, ModelFolder


class CorpusRecord(BaseModel):
    name: str
    dialogues: int
    credit: str | None = None
    licence: str | None = None


class TextRecord(BaseModel):
    unit: Literal["word", "char"]
    stream: bool  # one running text, not separate lines
    korean: bool = False  # its words are tagged morphemes


class Record(BaseModel):
    language: Language
    corpora: list[CorpusRecord]
    inherited_corpora: list[CorpusRecord] = []  # the base's: its attribution stays with its weights
    taught: int = 0  # how many taught replies and votes it may have learned
    text: TextRecord | None = None  # for a model of plain text, which does not chat

    def summary(self) -> str:
        if self.text:
            return f"a text model, by {self.text.unit}, of {self.corpora[0].name}"
        corpora = ", ".join(f"{each.name} ({each.dialogues:,} dialogues)" for each in self.corpora)
        return f"{'tuned' if self.inherited_corpora else 'trained from scratch'} on {corpora}"


def read_record(folder: ModelFolder) -> Record:
    try:
        return Record.model_validate(folder.manifest.record)
    except ValidationError as error:
        raise folder.damaged(MANIFEST) from error
