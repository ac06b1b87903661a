"""What every format is given."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

Cell = str | int | float | bool | None
Row = Sequence[Cell]
Columns = Sequence[tuple[str, str]]  # a spreadsheet's heading, and the JSON key

EXCEL_ROWS = 1_048_576


@dataclass(frozen=True)
class Table:
    """Each row has a cell for each of `columns`, then one for each of the user's `extracted`."""

    name: str
    columns: Columns
    rows: Iterable[Row]
    extracted: Sequence[str] = ()

    @property
    def headings(self) -> list[str]:
        """All distinct, since spreadsheets look columns up by name, whatever its case."""
        headings = [heading for heading, _ in self.columns]
        for name in self.extracted:
            while name.casefold() in map(str.casefold, headings):
                name += " (extracted)"
            headings.append(name)
        return headings


def timestamp(seconds: int | None) -> str | None:
    """Excel takes this form for text, so it comes back from any locale as it went in."""
    return None if seconds is None else f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%dT%H:%M:%SZ}"
