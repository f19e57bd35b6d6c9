"""Reads `request.txt` and `response.txt`, whose lines pair up."""

import re
from pathlib import Path, PurePath

from bot.corpus.skipped import Found, dialogue_at
from bot.corpus.sources import SourceFile
from bot.text import split_lines
from seq2seq.errors import UserError

_NAME = re.compile(r"(?i)(request|response)s?\.txt")
_JAPANESE = re.compile(r"[ぁ-ヿ㐀-鿿]")
_SPACE_IN_JAPANESE = re.compile(r"[ぁ-ヿ㐀-鿿] (?=[ぁ-ゖ、。?!？！])")
_NEEDLESS_SPACE = re.compile(r"(?<![A-Za-z\d,]) | (?![A-Za-z\d])|(?<=,) (?=\d{3})")
_DETACHED = re.compile(r" (?=(?:[.,!?]+|n't|'(?:s|m|d|re|ve|ll))(?: |$))")


def side_of(name: PurePath) -> str | None:
    """Return "request" or "response" for one of the two files."""
    return found[1].lower() if (found := _NAME.fullmatch(name.name)) else None


def both_sides(path: Path) -> list[Path]:
    """Naming either file means both."""
    is_side = side_of(path) and path.is_file()
    return sorted(filter(side_of, path.parent.iterdir())) if is_side else [path]


def read_parallel(sides: dict[str, SourceFile]) -> Found:
    if len(sides) < 2:
        ((side, file),) = sides.items()
        missing = "response" if side == "request" else "request"
        raise UserError(f"{file.where} has no {missing}.txt beside it. Add that file.")
    files = sides["request"], sides["response"]
    texts = [file.text().removesuffix("\n").removesuffix("\r") for file in files]
    if len(split_lines(texts[0])) != len(split_lines(texts[1])):
        texts = [text.rstrip() for text in texts]
    requests, responses = (_unsplit(split_lines(text)) for text in texts)
    if len(requests) != len(responses):
        raise UserError(
            f"{files[0].where} has {len(requests):,} lines, but {files[1].where} has "
            f"{len(responses):,}. Each request needs its response on the line of the same number."
        )
    for line, pair in enumerate(zip(requests, responses, strict=True), 1):
        if any(pair):
            yield dialogue_at(files[bool(pair[0])].where, line, pair)


def _unsplit(lines: list[str]) -> list[str]:
    """Take out the spaces that a word splitter put in, if one did."""
    lines = [line.strip() for line in lines]
    text = "\n".join(lines)
    if 10 * len(_SPACE_IN_JAPANESE.findall(text)) > len(_JAPANESE.findall(text)):
        return [_NEEDLESS_SPACE.sub("", " ".join(line.split())) for line in lines]
    if 2 * sum(bool(_DETACHED.search(line)) for line in lines) > len(lines):
        return [_DETACHED.sub("", line) for line in lines]
    return lines
