"""What one exported file says: its kind, its day and its rows."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from crawler.errors import UsageError
from crawler.traffic.account import INDEXED
from crawler.traffic.console.performance import Figures, read_figures
from crawler.traffic.console.sheets import Sheet, read_sheets
from crawler.traffic.console.table import UrlTable, url_table
from crawler.traffic.kinds import unknown_kind
from sitemap_writer.reading.dates import is_date, order_of, read_date
from sitemap_writer.reading.tables.columns import cell

_LONGEST_REASON = 200
_DAY_IN_NAME = re.compile(r"(?<!\d)20\d\d-\d\d-\d\d(?!\d)")
# Google does not translate the name of the download. Other reports have the same sheets.
_SOME_REPORT = re.compile(r"[a-z]-(?:Drilldown|Valid)-\d")
_NUMBER = re.compile(r"[\d\s.,٫'’%+-]+|\d[\d.,]*[Ee][+-]\d+").fullmatch
_SERIAL_DATE = re.compile(r"25569|4[3-9]\d{3}|5[0-4]\d{3}").fullmatch  # never, or 2017 to 2050


@dataclass(frozen=True)
class Export:
    name: str
    day: str | None  # as YYYY-MM-DD
    urls: Sequence[str]  # as written
    figures: Sequence[Figures] | None = None  # for each URL, if it is a performance export
    status: str | None = None  # of every URL, if it is an indexing export that says so


def read_export(path: Path) -> Export:
    sheets = read_sheets(path)
    tables = [table for table in map(url_table, sheets) if table]
    if not tables:
        raise _without_pages(path, sheets)
    # A filter or a sitemap is named after its label, where the pages' table begins with the URL.
    table = min(tables, key=lambda each: (each.url > 0, -len(each.rows)))
    others = [sheet for sheet in sheets if sheet.name != table.name]
    urls, day = table.column(table.url), _day(path.name, others)
    if columns := _figure_columns(path.name, table):
        return Export(str(path), day, urls, figures=read_figures(table, columns))
    is_other = table.url + 1 in table.columns_of(lambda text: not _is_day(text))
    if "Coverage" not in path.name and (is_other or _SOME_REPORT.search(path.name)):
        raise _other_report(path)
    return Export(str(path), day, urls, status=_status(path.name, others))


def _is_day(text: str) -> bool:
    """Of the last crawl, in any language."""
    return bool(is_date(text) or _SERIAL_DATE(text) or re.search(r"\d.*\d{4}|\d{4}\D+\d", text))


def _figure_columns(name: str, table: UrlTable) -> list[int]:
    """An indexing export has only dates after the URL. Elsewhere a date is a spoilt number."""
    numbers = table.columns_of(lambda text: _NUMBER(text) and not is_date(text))
    are_days = len(numbers) == 1 and numbers == table.columns_of(_SERIAL_DATE)
    if not numbers or (are_days and "Performance" not in name):
        return []
    with_digits = table.columns_of(re.compile(r"\d").search)
    spoilt = [column for column in with_digits if numbers[0] < column < numbers[0] + 4]
    return sorted({*numbers, *spoilt})


def _day(name: str, sheets: Sequence[Sheet]) -> str | None:
    """The day of the export is in its name. Without that, its chart's last day comes near."""
    days = _DAY_IN_NAME.findall(name)[-1:]
    for sheet in () if days else sheets:
        texts = [cells[0] for _, cells in sheet.rows[1:]]
        days += texts if all(map(is_date, texts)) else []
    order, found = order_of(days), list[str]()
    for text in days:
        with suppress(ValueError):
            found.append(read_date(text, order).isoformat()[:10])
    # One from the future would keep every later export out.
    return min(max(found), date.today().isoformat()) if found else None


def _status(name: str, sheets: Sequence[Sheet]) -> str | None:
    """The metadata names the sitemap that the report was for, and then any reason."""
    for sheet in sheets:
        pairs = [(cell(cells, 0), cell(cells, 1)) for _, cells in sheet.rows[1:]]
        if not pairs or any(_is_day(label) or not value for label, value in pairs):
            continue
        label, value = pairs[-1]
        if "sitemap" not in label.casefold() and (len(pairs) > 1 or "Drilldown" in name):
            return value[:_LONGEST_REASON]
        if "Coverage-Valid" in name:
            return INDEXED
        is_sure = len(pairs) == 1 and "sitemap" in label.casefold() and "Drilldown" not in name
        return INDEXED if is_sure else None
    return None


def _without_pages(path: Path, sheets: Sequence[Sheet]) -> UsageError:
    if not any(len(cells) > 1 for sheet in sheets for _, cells in sheet.rows):
        return unknown_kind(path)
    return UsageError(
        f"{path} is no access log, and has no table of pages' addresses. From Search Console,"
        " export Performance, or open one reason under Indexing > Pages and export that."
    )


def _other_report(path: Path) -> UsageError:
    return UsageError(
        f"{path} has addresses, but not the columns of Search Console's performance or indexing"
        " export. Import the file as it was downloaded."
    )
