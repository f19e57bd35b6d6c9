"""Chooses the reader for a file."""

import re
from typing import Any

from bot.corpus import chitchat, dbdc, human_chat, json_lines, line_export, sheets
from bot.corpus.skipped import Found, Skipped
from bot.corpus.sources import SourceFile
from bot.corpus.tables import read_tables
from bot.corpus.transcripts import Casting
from bot.files import parse_json
from bot.text import split_lines
from seq2seq.errors import UserError

SUFFIXES = (".json", ".jsonl", ".ndjson", ".yml", ".yaml", ".txt", ".csv", ".tsv", ".xlsx", ".xlsm")


def read_file(file: SourceFile, casting: Casting) -> Found:
    """Yield nothing for a file that holds something other than dialogues."""
    match file.suffix:
        case ".json" | ".jsonl" | ".ndjson":
            return _read_json(file)
        case ".yml" | ".yaml":
            from bot.corpus.chatterbot import read_conversations

            return read_conversations(file.text(), file.where)
        case ".txt":
            return _read_text(file, casting)
    return _read_sheets(file, casting)


def _read_json(file: SourceFile) -> Found:
    text, name = file.text(), file.name.name.lower()
    is_one_value = file.suffix == ".json" or re.match(r"\s*\[\s*[\[{]", text)
    if not is_one_value or _is_json_lines(text):
        yield from json_lines.read_lines(text, file.where)
        return
    data = parse_json(text, file.where)
    keys = data if isinstance(data, dict) else {}
    if name.endswith(".log.json") or ("turns" in keys and not name.endswith(".labels.json")):
        dialogue = dbdc.read_log(data, file.where)
        yield dialogue._replace(id=dialogue.id or file.name.name.split(".")[0])
    elif "utterances" in keys:
        yield human_chat.read_chat(data, file.where)
    elif _is_platform_export(data):
        yield Skipped(file.where, None, "a Discord or Slack export, which is never learned from")
    elif name == "dataset.json" and (chats := chitchat.read_chats(keys, file.where)):
        yield from chats
    elif json_lines.is_entry(data):
        yield json_lines.read_entry(data, file.where, 1)
    elif isinstance(listed := keys.get("conversations", data), list) and any(
        map(json_lines.is_entry, listed)
    ):
        for number, entry in enumerate(listed, 1):
            yield json_lines.read_entry(entry, f"{file.where} (entries as lines)", number)


def _is_json_lines(text: str) -> bool:
    first, _, rest = text.strip().partition("\n")
    try:
        return bool(rest) and json_lines.is_entry(parse_json(first, ""))
    except UserError:
        return False


def _is_platform_export(data: Any) -> bool:
    first = data[0] if isinstance(data, list) and data else data
    return isinstance(first, dict) and bool({"ts", "guild"} & first.keys())


def _read_text(file: SourceFile, casting: Casting) -> Found:
    text = file.text()
    if line_export.is_export(text):
        yield from line_export.read_export(text, file.where, casting)
        return
    lines = list(filter(str.strip, split_lines(text)))
    is_tabbed = 2 * sum("\t" in line.strip() for line in lines) > len(lines)
    try:
        (table,) = read_tables(file)
    except UserError as error:  # prose need not close its quotes, so a folder is still read
        yield Skipped(file.where, None, f"if it is a table: {error}")
        return
    if is_tabbed or sheets.has_header(table):
        yield from sheets.read_sheet(table, casting)


def _read_sheets(file: SourceFile, casting: Casting) -> Found:
    """Where some sheets of a workbook have a header, the others are notes."""
    tables = [table for table in read_tables(file) if table.rows]
    headed = [table for table in tables if not table.is_hidden and sheets.has_header(table)]
    for table in tables:
        if table.is_hidden:
            yield Skipped(table.where, None, "a hidden sheet")
        elif headed and table not in headed:
            yield Skipped(table.where, None, "no header that names a request and a response")
        else:
            yield from sheets.read_sheet(table, casting)
