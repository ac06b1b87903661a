import csv
import io
import re

import openpyxl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from crawler.errors import SitecombError
from crawler.export.saving import save_table, write_table
from crawler.export.table import EXCEL_ROWS, Column, Table
from crawler.export.workbook import write_workbook

COLUMNS = (Column("Address", "url", str), Column("Text", "text", str))
odd_text = st.text('=+-@;,"\t\r\n aé', max_size=8)


@given(odd_text, odd_text, odd_text)
@example("a", 'b;"=1', " " * 40 + "=1")
@example(";=", "", ";")
def test_no_csv_cell_starts_a_formula_under_either_separator(first, second, heading):
    file = io.BytesIO()
    write_table(Table("t", COLUMNS, [(first, second, second)], [heading]), "csv", file)
    text = file.getvalue().decode("utf-8-sig")
    for delimiter in ",;":
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))
        assert not [cell for row in rows for cell in row if re.match(r"[=+@-]", cell)]
    row = list(csv.reader(io.StringIO(text, newline="")))[1]
    assert [cell.replace("'", "") for cell in row] == [first, second, second]


def test_a_later_column_takes_neither_the_place_nor_the_heading_of_an_extracted_one():
    table = Table("t", COLUMNS[:1], [("a", "mine", "ours")], ["text"], COLUMNS[1:])
    assert table.headings == ["Address", "text", "Text (sitecomb)"]
    write_table(table, "jsonl", file := io.BytesIO())
    assert file.getvalue() == b'{"url":"a","text":"ours","extracted":{"text":"mine"}}\n'


def test_a_workbook_keeps_text_as_text(tmp_path):
    texts = ["=1+1", "{=A1}", "007", "https://a.example/", "é😀", "<r><f>1</f> & </r>", "_x0041_"]
    rows = [(text, 1.5, True) for text in texts]
    save_table(Table("t", COLUMNS, rows, ["=A1"]), "xlsx", path := tmp_path / "t.xlsx")
    read = CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()
    assert read == [["Address", "Text", "=A1"], *map(list, rows)]
    sheet = openpyxl.load_workbook(path).active
    assert {cell.data_type for cell in (*sheet["A"], *sheet[1])} == {"s"}


def test_what_excel_has_no_room_for_is_moved_or_marked(caplog):
    rows = [("a", "x" * 32_767), ("b", "x" * 32_768), ("c", "😀" * 20_000), ("d", ""), ("e", "")]
    file = io.BytesIO()
    assert write_workbook(Table("t", COLUMNS, rows), file, sheet_rows=3) == 5
    sheets = {sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook(file)}
    assert {name: [row[0] for row in sheet] for name, sheet in sheets.items()} == {
        "t": ["Address", "a", "b"],
        "t 2": ["Address", "c", "d"],
        "t 3": ["Address", "e"],
    }
    assert sheets["t"][1] == rows[0]
    for cut in (sheets["t"][2][1], sheets["t 2"][1][1]):
        assert cut.endswith("… [cut]")
        assert len(cut.encode("utf-16-le")) <= 2 * 32_767
    assert "3 sheets" in caplog.text
    assert "characters: 2." in caplog.text


def test_a_csv_too_long_for_excel_gets_a_warning(caplog):
    write_table(Table("t", COLUMNS, [()] * EXCEL_ROWS), "csv", io.BytesIO())
    assert "xlsx" in caplog.text


@pytest.mark.parametrize("file_format", ["csv", "xlsx", "jsonl"])
def test_a_failed_export_leaves_the_earlier_file(tmp_path, file_format):
    def rows():
        yield from [("a", "b")] * 600
        raise OSError(28, "No space left on device")

    (path := tmp_path / "table").write_text("earlier")
    with pytest.raises(SitecombError, match="No space left"):
        save_table(Table("t", COLUMNS, rows()), file_format, path)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["earlier"]
