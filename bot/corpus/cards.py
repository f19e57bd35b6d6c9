"""A corpus card: where a public corpus comes from, its licence and its split."""

from pathlib import Path

from pydantic import Field

from bot.files import parse_yaml, validate
from seq2seq.settings import Settings

CARD = "card.yaml"


class Archive(Settings):
    name: str = Field(pattern=r"^\w[\w.-]*$")  # in the cache and in a mirror
    urls: tuple[str, ...]  # tried in order
    files: str  # a glob over the paths inside
    sha256: str | None = None


class Split(Settings):
    """Sets dialogues aside by the remainder of their numeric id."""

    modulo: int = Field(ge=2)
    reserved: int
    validation: int


class Card(Settings):
    credit: str
    licence: str
    name: str | None = None  # by default, its folder's
    background: bool = False  # its replies teach the language, but are not the bot's own
    archives: tuple[Archive, ...] = ()  # without any, the dialogues lie beside the card
    test_archives: tuple[Archive, ...] = ()
    split: Split | None = None
    starter: str | None = None  # a folder beside the card, for when the archives cannot be had


def read_card(folder: Path) -> Card:
    where = str(folder / CARD)
    return validate(Card, parse_yaml((folder / CARD).read_bytes(), where), where)
