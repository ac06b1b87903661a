"""Tables as Excel workbooks, written a row at a time."""

import io
import logging
import tempfile
from typing import Any, BinaryIO

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from crawler.export.table import EXCEL_ROWS, Row, Table

log = logging.getLogger(__name__)

_CELL_UNITS = 32_767  # of UTF-16, so an emoji counts twice
_CUT_MARK = "… [cut]"


def write_workbook(table: Table, file: BinaryIO, sheet_rows: int = EXCEL_ROWS) -> int:
    """Returns how many rows it wrote. Those that a sheet has no room for go on to another."""
    with tempfile.TemporaryDirectory(prefix="sitecomb-", ignore_cleanup_errors=True) as scratch:
        outlet = _Outlet(file)
        book = Workbook(outlet, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        sheet = _Sheet(book, table, table.name)
        sheets = [sheet]
        for row in table.rows:
            if sheet.rows == sheet_rows:
                sheets.append(sheet := _Sheet(book, table, f"{table.name} {len(sheets) + 1}"))
            sheet.add(row)
        for sheet in sheets:
            sheet.finish()
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError behind it
        finally:
            outlet.file = _Sink()
    if len(sheets) > 1:
        log.warning(
            "A sheet holds %s rows, so the table runs over %s sheets.",
            *(f"{sheet_rows:,}", len(sheets)),
        )
    if cut := sum(sheet.cut_cells for sheet in sheets):
        log.warning(
            "Cells cut at Excel's limit of %s characters: %s. They end in '%s'; CSV and JSON Lines"
            " keep them whole.",
            *(f"{_CELL_UNITS:,}", f"{cut:,}", _CUT_MARK),
        )
    return sum(sheet.rows - 1 for sheet in sheets)


class _Sink(io.BytesIO):
    def close(self) -> None:
        """Stays open, as the garbage collector may reach it before the zip that writes to it."""


class _Outlet:
    """A file that can be taken away: a zip that failed tries to write again when it is freed."""

    def __init__(self, file: BinaryIO) -> None:
        self.file = file

    def __getattr__(self, name: str) -> Any:
        return getattr(self.file, name)


class _Sheet:
    """Writes each cell by its type, so that no text is taken for a formula, a number or a link."""

    def __init__(self, book: Any, table: Table, name: str) -> None:
        self.rows = self.cut_cells = 0
        self._sheet = book.add_worksheet(name)
        headings, wide = table.headings, {each.heading for each in table.own_columns if each.wide}
        self._last_column = len(headings) - 1
        for column, heading in enumerate(headings):
            width = 50 if heading in wide else min(50, max(14, len(heading) + 4))
            self._sheet.set_column(column, column, width)
        self._sheet.set_row(0, None, book.add_format({"bold": True}))
        self._sheet.freeze_panes(1, 1)
        self.add(headings)

    def add(self, row: Row) -> None:
        for column, cell in enumerate(row):
            if isinstance(cell, str):
                self._add_text(column, cell)
            elif isinstance(cell, bool):
                self._sheet.write_boolean(self.rows, column, cell)
            elif cell is not None:
                self._sheet.write_number(self.rows, column, cell)
        self.rows += 1

    def finish(self) -> None:
        self._sheet.autofilter(0, 0, self.rows - 1, self._last_column)

    def _add_text(self, column: int, text: str) -> None:
        if len(text) * 2 > _CELL_UNITS and len(units := text.encode("utf-16-le")) > _CELL_UNITS * 2:
            kept = units[: (_CELL_UNITS - len(_CUT_MARK)) * 2]
            text = kept.decode("utf-16-le", "ignore") + _CUT_MARK
            self.cut_cells += 1
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would take this for its own markup, and copy it into the file unescaped.
            self._sheet.write_rich_string(self.rows, column, text[0], text[1], text[2:])
        elif text:
            self._sheet.write_string(self.rows, column, text)
