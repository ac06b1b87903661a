"""A check's rows, for a spreadsheet and for JSON. A new column goes at the end."""

from collections.abc import Callable, Iterable

from crawler.export.table import Cell, Column, Table, rows_of
from crawler.redirects.check.model import Checked, Step


def _at_end(value: Callable[[Step], Cell]) -> Callable[[Checked], Cell]:
    return lambda each: None if each.row.trail.is_loop else value(each.row.trail.end)


def _chain(value: Callable[[Step], str]) -> Callable[[Checked], Cell]:
    return lambda each: " > ".join(map(value, each.row.trail.steps))


def _percent(share: float | None) -> int | None:
    return None if share is None else round(100 * share)


# The first two let the file be read as a map again.
COLUMNS: tuple[Column[Checked], ...] = (
    Column("Old URL", "old_url", lambda each: each.row.old, wide=True),
    Column("New URL", "new_url", lambda each: each.row.new or None, wide=True),
    Column("Result", "result", lambda each: each.result.value),
    Column("Passed", "passed", lambda each: each.has_passed),
    Column("Detail", "detail", lambda each: each.detail or None, wide=True),
    Column("Status Code", "status", lambda each: each.row.trail.steps[0].status),
    Column("Number of Redirects", "hops", lambda each: each.row.trail.hops),
    Column("Final Address", "final_url", _at_end(lambda step: step.url), wide=True),
    Column("Final Status Code", "final_status", _at_end(lambda step: step.status)),
    Column("Chain", "chain", _chain(lambda step: step.url), wide=True),
    Column("Chain Status Codes", "chain_statuses", _chain(lambda step: step.status_text)),
    Column("Text Kept %", "text_kept", lambda each: _percent(each.row.text_kept)),
    Column("Text Unlike", "text_unlike", lambda each: each.is_unlike),
    Column("Line", "line", lambda each: each.row.line or None),
)


def results_table(results: Iterable[Checked]) -> Table:
    return Table("redirects", COLUMNS, rows_of(COLUMNS, results))
