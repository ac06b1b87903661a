"""Finding an export's table of URLs among its sheets, by content alone."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from crawler.traffic.console.numbers import is_empty
from crawler.traffic.console.sheets import Sheet
from sitemap_writer.reading.addresses import form_of
from sitemap_writer.reading.tables.columns import SAMPLE_ROWS, Cells, cell
from sitemap_writer.reading.tables.table import Numbered


@dataclass(frozen=True)
class UrlTable:
    name: str
    header: Cells  # empty if there is none
    rows: Sequence[Numbered]  # each has a URL
    url: int  # its column

    def heading(self, column: int | None) -> str:
        return cell(self.header, column)

    def column(self, column: int | None) -> Sequence[str]:
        return [cell(cells, column) for _, cells in self.rows]

    def columns_of(self, test: Callable[[str], object]) -> list[int]:
        """Those besides the URL's in which at least half of the filled cells pass the test."""
        sample = [cells for _, cells in self.rows[:SAMPLE_ROWS]]
        found = []
        for column in range(max(map(len, sample))):
            filled = [text for row in sample if not is_empty(text := cell(row, column))]
            if column == self.url or (column < self.url and _are_row_numbers(filled)):
                continue
            if filled and sum(bool(test(text)) for text in filled) * 2 >= len(filled):
                found.append(column)
        return found


def url_table(sheet: Sheet) -> UrlTable | None:
    """None unless most rows have a URL in one column. A few queries or filters may be URLs too."""
    places = Counter(
        column
        for _, cells in sheet.rows[:SAMPLE_ROWS]
        for column, text in enumerate(cells)
        if _is_url(text)
    )
    if not places:
        return None
    column = places.most_common(1)[0][0]
    rows = [row for row in sheet.rows if _is_url(cell(row[1], column))]
    above = [cells for line, cells in sheet.rows if line < rows[0][0]]
    if len(rows) * 2 < len(sheet.rows) - len(above):
        return None
    header = max(reversed(above), key=lambda cells: sum(map(bool, cells)), default=())
    return UrlTable(sheet.name, header, rows, column)


def _are_row_numbers(texts: Sequence[str]) -> bool:
    return any(texts == [str(first + n) for n in range(len(texts))] for first in (0, 1))


def _is_url(text: str) -> bool:
    return form_of(text) == "absolute"
