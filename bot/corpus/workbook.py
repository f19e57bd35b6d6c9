"""Reads an Excel workbook's cells as Excel shows them."""

import datetime
import decimal
import io
import re
import warnings
import zipfile

import openpyxl
from openpyxl.worksheet.worksheet import Worksheet

from bot.corpus.sources import SourceFile
from bot.corpus.tables import Row, Table
from seq2seq.errors import UserError

MAX_UNPACKED_BYTES = 100 * 2**20
MAX_CELLS = 5_000_000

_NUMBER_FORMAT = re.compile(r"(.*?)([#0,]+)(?:\.([#0]+))?(.*)")
_FORMAT_CODES = re.compile(r'\[\$([^-\]]*)[^\]]*\]|\[[^\]]*\]|[_*].|["\\]')


def read_sheets(file: SourceFile) -> list[Table]:
    content = io.BytesIO(file.content)
    try:
        unpacked = sum(info.file_size for info in zipfile.ZipFile(content).infolist())
        if unpacked > MAX_UNPACKED_BYTES:
            raise ValueError(f"it unpacks to more than {MAX_UNPACKED_BYTES // 2**20} MiB")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            sheets = openpyxl.load_workbook(content, data_only=True, keep_links=False).worksheets
        if sum(sheet.max_row * sheet.max_column for sheet in sheets) > MAX_CELLS:
            raise ValueError(f"it spans more than {MAX_CELLS:,} cells; delete the empty rows")
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
        raise UserError(
            f"{file.where} cannot be read as a workbook ({error}). Save it as CSV, or as xlsx "
            "without a password."
        ) from error
    return [
        Table(f"{file.where} [{sheet.title}]", _rows(sheet), False, sheet.sheet_state != "visible")
        for sheet in sheets
    ]


def _rows(sheet: Worksheet) -> list[Row]:
    grid = [
        ["" if cell.data_type == "e" else _shown(cell.value, cell.number_format) for cell in cells]
        for cells in sheet.iter_rows()
    ]
    for merged in sheet.merged_cells.ranges:  # such as one answer beside several questions
        for cells in grid[merged.min_row : merged.max_row]:
            cells[merged.min_col - 1] = grid[merged.min_row - 1][merged.min_col - 1]
    return [Row(line, cells) for line, cells in enumerate(grid, 1) if any(cells)]


def _shown(value: object, number_format: str) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() | float():
            return _shown_number(value, number_format)
        case datetime.datetime() if value.time() == datetime.time():
            return str(value.date())
        case datetime.timedelta():
            return "{}:{:02}".format(*divmod(round(value.total_seconds() / 60), 60))
        case datetime.datetime() | datetime.time():
            return re.sub(r"(?<=:\d\d):00$", "", str(value))
    return str(value).replace("_x000D_", "").strip()


def _shown_number(value: float, number_format: str) -> str:
    """Keep what gives a number its meaning: 10%, ¥1,500, 007."""
    pattern = _FORMAT_CODES.sub(r"\1", number_format.split(";")[0])
    plain = f"{value:.15g}"
    if "General" in pattern:
        return pattern.replace("General", plain)
    if re.fullmatch(r"0+(?:-0+)+", pattern):  # a postal code or a telephone number
        digits = iter(plain.zfill(pattern.count("0")))
        return re.sub("0", lambda _: next(digits), pattern) + "".join(digits)
    if not (layout := _NUMBER_FORMAT.fullmatch(pattern)) or re.search("[0#?]", layout[4]):
        return plain
    before, whole, decimals, after = layout.groups("")
    with decimal.localcontext(rounding=decimal.ROUND_HALF_UP):
        number = decimal.Decimal(plain) * (100 if "%" in after else 1)
        shown = f"{number:{',' * (',' in whole)}.{len(decimals)}f}"
    return f"{before}{shown.zfill(whole.count('0'))}{after}".strip()
