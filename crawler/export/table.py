"""What every format is given."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

Cell = str | int | float | bool | None
Row = Sequence[Cell]
Item = TypeVar("Item")

EXCEL_ROWS = 1_048_576
CACHED_URLS = 200_000  # by a table whose rows keep naming the same ones


@dataclass(frozen=True)
class Column(Generic[Item]):
    """All that any format knows of a column. Headings and keys are frozen once released."""

    heading: str  # in a spreadsheet
    key: str  # in JSON
    value: Callable[[Item], Cell]
    wide: bool = False  # in a workbook


def rows_of(columns: Sequence[Column[Item]], items: Iterable[Item]) -> Iterator[Row]:
    values = [column.value for column in columns]
    return ([value(item) for value in values] for item in items)


@dataclass(frozen=True)
class Table:
    """Each row has a cell for each of `columns`, the user's `extracted` and `later_columns`."""

    name: str
    columns: Sequence[Column[Any]]
    rows: Iterable[Row]
    extracted: Sequence[str] = ()
    later_columns: Sequence[Column[Any]] = ()  # released after `extracted`, which must not move

    @property
    def headings(self) -> list[str]:
        """All distinct, since spreadsheets look columns up by name, whatever its case."""
        headings = [column.heading for column in self.columns]
        named = [(name, " (extracted)") for name in self.extracted]
        named += [(column.heading, " (sitecomb)") for column in self.later_columns]
        for name, mark in named:
            while name.casefold() in map(str.casefold, headings):
                name += mark
            headings.append(name)
        return headings

    @property
    def own_columns(self) -> list[Column[Any]]:
        return [*self.columns, *self.later_columns]

    def split(self, row: Row) -> tuple[Row, dict[str, Cell]]:
        """The cells of `own_columns`, and the user's by their names."""
        if not self.extracted:
            return row, {}
        start, end = len(self.columns), len(self.columns) + len(self.extracted)
        return [*row[:start], *row[end:]], dict(zip(self.extracted, row[start:end], strict=True))
