"""Reads delimited text and Excel workbooks into rows of text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from bot.corpus.columns import role_of
from bot.corpus.sources import MAX_FILE_BYTES, SourceFile
from seq2seq.errors import UserError

HEADER_ROWS = 30  # a header is looked for among this many rows
_SAMPLED_ROWS = 200
_CELL_OF_SEVERAL_LINES = re.compile(r'(?m)(?:^|\t)"[^"\t\n]*\n[^"]*"(?:\t|\r?$)')

csv.field_size_limit(MAX_FILE_BYTES)


class Row(NamedTuple):
    line: int
    cells: list[str]  # stripped, and never all blank

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class Table(NamedTuple):
    where: str
    rows: list[Row]
    is_delimited: bool = True
    is_hidden: bool = False


def read_tables(file: SourceFile) -> list[Table]:
    """Return a workbook's sheets, or a text file's one table."""
    if file.suffix in (".xlsx", ".xlsm"):
        from bot.corpus.workbook import read_sheets

        return read_sheets(file)
    text = file.text()
    delimiters = ",;\t|" if file.suffix == ".csv" else "\t,;|"  # the first wins a tie
    delimiter = max(delimiters, key=lambda each: _fit(text, each))
    try:
        return [Table(file.where, list(_rows(text, delimiter, strict=True)))]
    except ValueError as error:
        # Outside spreadsheets, tab-separated text has no quoting, and no cell of several lines.
        if delimiter == "\t" and not _CELL_OF_SEVERAL_LINES.search(text):
            return [Table(file.where, list(_rows(text, delimiter, quoted=False)))]
        raise UserError(
            f"{file.where}, line {error}, has a quote that is not closed. Put the whole cell in "
            'quotes, and write "" for a quote inside it.'
        ) from error


def _fit(text: str, delimiter: str) -> tuple[bool, int]:
    """Say whether `delimiter` reveals a header, and how many rows it splits alike."""
    rows = [row.cells for row in islice(_rows(text, delimiter), _SAMPLED_ROWS)]
    has_header = any(sum(map(bool, map(role_of, cells))) > 1 for cells in rows[:HEADER_ROWS])
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    return has_header, max(widths.values(), default=0)


def _rows(text: str, delimiter: str, strict: bool = False, quoted: bool = True) -> Iterator[Row]:
    """Raises ValueError with the number of the line where a malformed row starts."""
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=strict,
    )
    line = 1
    try:
        for cells in reader:
            if (
                strict
                and delimiter == "\t"
                and any("\t" in cell and "\n" in cell for cell in cells)
            ):
                raise ValueError(line)  # a stray quote has swallowed the next row
            if any(stripped := [cell.strip() for cell in cells]):
                yield Row(line, stripped)
            line = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(line) from error
