"""Reads the lines to learn: of a text file, or of a table's column."""

import logging
from pathlib import Path

from bot.corpus.sources import SourceFile, source_files
from bot.corpus.tables import HEADER_ROWS, Table, read_tables
from bot.text import fold, one_line, split_lines
from seq2seq.errors import UserError

logger = logging.getLogger(__name__)

_TABLES = (".csv", ".tsv", ".xlsx", ".xlsm")
_CHINESE_AND_KOREAN = ("gb18030", "big5", "cp949")


def read_lines(path: Path, column: str | None) -> list[str]:
    """Return the lines that are not blank, each with single spaces."""
    if not path.exists():
        raise UserError(f"There is no file {path}. Check the path.")
    found = []
    for file in sorted(source_files(path)):
        file = file._replace(other_encodings=_CHINESE_AND_KOREAN)
        is_table = column is not None or file.suffix in _TABLES
        found += _cells(file, column) if is_table else split_lines(file.text())
    if not (lines := list(filter(None, map(one_line, found)))):
        raise UserError(f"{path} holds no text. Give a text file, or a table with --column.")
    return lines


def _cells(file: SourceFile, column: str | None) -> list[str]:
    tables = [table for table in read_tables(file) if table.rows]
    if column is None and all(len(row.cells) == 1 for each in tables for row in each.rows):
        return [row.cells[0] for table in tables for row in table.rows]
    columns = [cells for table in tables if column and (cells := _column(table, column))]
    if tables and not columns:
        header = max(tables[0].rows[:HEADER_ROWS], key=lambda row: sum(map(bool, row.cells)))
        problem = f"has no text in a column {column}" if column else "is a table"
        names = ", ".join(one_line(cell)[:30] for cell in header.cells[:20])
        raise UserError(f"{file.where} {problem}. Choose one with --column: {names}.")
    return [cell for cells in columns for cell in cells]


def _column(table: Table, name: str) -> list[str]:
    """Find the column by its header, or in a table with none by its number."""
    for at, row in enumerate(table.rows[:HEADER_ROWS]):
        if not name.isdecimal() and fold(name) in (names := list(map(fold, row.cells))):
            return _below(table, at + 1, names.index(fold(name)))
    return _below(table, 0, int(name) - 1) if name.isdecimal() and int(name) else []


def _below(table: Table, start: int, column: int) -> list[str]:
    cells = [row.cell(column) for row in table.rows[start:]]
    if any(cells) and "" in cells:
        logger.info("%s: %d rows have nothing in that column.", table.where, cells.count(""))
    return list(filter(None, cells))
