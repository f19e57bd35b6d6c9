"""Finds the dialogues in a table: a request and its response on each row, or a script."""

from collections import Counter
from typing import NamedTuple

from bot.corpus import self_dialogue
from bot.corpus.columns import Role, role_of
from bot.corpus.skipped import Found, Skipped, dialogue_at
from bot.corpus.tables import HEADER_ROWS, Row, Table
from bot.corpus.transcripts import Casting, Said, join_talk
from bot.text import fold
from seq2seq.errors import UserError

_LAYOUTS: tuple[tuple[Role, Role], ...] = (("request", "response"), ("speaker", "line"))


class _Columns(NamedTuple):
    first: int
    second: int
    header: Row | None = None
    is_script: bool = False


def has_header(table: Table) -> bool:
    return _named_columns(table) is not None


def read_sheet(table: Table, casting: Casting) -> Found:
    if self_dialogue.is_batch(table):
        yield from self_dialogue.read_batch(table)
        return
    first, second, header, is_script = _named_columns(table) or _only_columns(table)
    # A cell past the table's edge is the rest of a text with an unquoted separator.
    width = _usual_width(table)
    if header:
        width = max(min(width, len(header.cells)), _width(header), second + 1)
        if not (role_of(header.cell(first)) and role_of(header.cell(second))):
            yield Skipped(table.where, header.line, "taken for the header")
    rows = []
    for row in table.rows:
        if header and row.line < header.line:
            yield Skipped(table.where, row.line, "above the header")
        elif table.is_delimited and any(row.cells[width:]):
            yield Skipped(table.where, row.line, "too many cells; put quotes around each text")
        elif not header or row.cells != header.cells:
            rows.append(row)
    if is_script:
        lines = [Said(row.line, row.cell(first), row.cell(second)) for row in rows]
        yield from casting.dialogues(table.where, join_talk(table.where, lines))
    else:
        for row in rows:
            yield dialogue_at(table.where, row.line, [row.cell(first), row.cell(second)])


def _named_columns(table: Table) -> _Columns | None:
    for row in table.rows[:HEADER_ROWS]:
        roles = list(map(role_of, row.cells))
        if "response" in roles and "request" not in roles:  # as in 発話 and 応答
            roles = ["request" if role == "line" else role for role in roles]
        if "response" not in roles and "line" in roles and "user" in map(fold, row.cells):
            roles = ["speaker" if role == "request" else role for role in roles]
        for layout in _LAYOUTS:
            if all(role in roles for role in layout):
                first, second = (_column_of(role, roles, row, table.where) for role in layout)
                return _Columns(first, second, row, is_script="speaker" in layout)
    return None


def _column_of(role: Role, roles: list[Role | None], header: Row, where: str) -> int:
    columns = [column for column, each in enumerate(roles) if each == role]
    if len(columns) > 1:
        names = " and ".join(header.cells[column] for column in columns)
        raise UserError(
            f"The columns of {where} cannot be told apart: {names}, on line {header.line}, could "
            f"each be the {role}. Rename all but one."
        )
    return columns[0]


def _only_columns(table: Table) -> _Columns:
    """Without a full header, exactly two columns must hold text, row numbers aside."""
    width = _usual_width(table)
    rows = [row for row in table.rows if sum(map(bool, row.cells[:width])) > 1]
    columns = [column for column in range(width) if any(row.cell(column) for row in rows)]
    is_numbered = len(columns) == 3 and all(row.cell(columns[0]).isdecimal() for row in rows[1:])
    if len(columns) - is_numbered != 2:
        raise UserError(
            f"The columns of {table.where} cannot be told apart: it has {len(columns) or 1}, and "
            "no header that names a request and a response. Add one, such as `request,response` "
            "or `質問,回答`."
        )
    first, second = columns[-2:]
    roles = role_of(rows[0].cell(first)), role_of(rows[0].cell(second))
    if roles[0] == "response" or roles[1] == "request":
        return _Columns(second, first, rows[0])
    is_named = roles[0] == "request" or roles[1] == "response"
    is_header = is_named or (is_numbered and not rows[0].cell(columns[0]).isdecimal())
    asking = [sum(row.cell(at).endswith(("?", "？")) for row in rows) for at in (first, second)]
    if not is_header and asking[1] > max(3, len(rows) / 2, 4 * asking[0]):
        raise UserError(
            f"The columns of {table.where} cannot be told apart: it has no header, and questions "
            "come second. Add a header that names the `request` and the `response`."
        )
    return _Columns(first, second, rows[0] if is_header else None)


def _width(row: Row) -> int:
    return max(at for at, cell in enumerate(row.cells, 1) if cell)


def _usual_width(table: Table) -> int:
    widths = Counter(width for width in map(_width, table.rows) if width > 1)
    return min(widths, key=lambda width: (-widths[width], width), default=1)
