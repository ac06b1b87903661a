"""Tables as CSV and as JSON Lines. Each writer returns how many rows it wrote."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import msgspec

from crawler.export.table import Cell, Row, Table

_BATCH_ROWS = 500
_SIGNS = "=+\\-@＝＋－＠"
_LEADING_SIGN = re.compile(rf"\A(?=[\s\0]*[{_SIGNS}])")
# Where the list separator is a semicolon, Excel sees only the first cell's quotes, and starts a
# new cell at each semicolon or line break after it. One at the end of a cell would make the closing
# quote an opening one, and so strip the next row's first cell of its quotes.
_INNER_SIGN = re.compile(rf'(?<=[;\t\r\n])(?="*(?:[{_SIGNS}]|\Z))')
# A quick look at a whole row, with \x02 around each cell.
_ANY_SIGN = re.compile(rf'[;\t\r\n\x02](?:[\s\0"]{{0,20}}+[\s\0"{_SIGNS}]|(?<!\x02)"*\x02)')


def write_csv(table: Table, write: Callable[[bytes], object]) -> int:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(defused(table.headings))
    write(text.getvalue().encode("utf-8-sig"))  # without the mark, Excel assumes a code page
    count = 0
    for batch in _batches(table.rows):
        text.seek(0)
        text.truncate()
        writer.writerows(map(defused, batch))
        write(text.getvalue().encode())
        count += len(batch)
    return count


def defused(row: Row) -> Row:
    """With an apostrophe wherever a spreadsheet could see the start of a formula."""
    if not _ANY_SIGN.search("\x02".join(["", *[cell for cell in row if type(cell) is str], ""])):
        return row
    cells: list[Cell] = []
    for cell in row:
        if isinstance(cell, str):
            cell = _LEADING_SIGN.sub("'", _INNER_SIGN.sub("'", cell) if cells else cell)
        cells.append(cell)
    return cells


def write_json_lines(table: Table, write: Callable[[bytes], object]) -> int:
    keys, encoder = [column.key for column in table.own_columns], msgspec.json.Encoder()

    def document(row: Row) -> dict[str, object]:
        cells, extracted = table.split(row)
        fields: dict[str, object] = dict(zip(keys, cells, strict=True))
        if extracted:
            fields["extracted"] = extracted
        return fields

    count = 0
    for batch in _batches(table.rows):
        write(encoder.encode_lines(map(document, batch)))
        count += len(batch)
    return count


def _batches(rows: Iterable[Row]) -> Iterator[list[Row]]:
    remaining = iter(rows)
    while batch := list(islice(remaining, _BATCH_ROWS)):
        yield batch
