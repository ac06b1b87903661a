"""Suggestions as a table to review. Its first two columns are a redirect map."""

from collections.abc import Iterable
from operator import attrgetter

from crawler.export.table import Column, Table, rows_of
from crawler.redirects.suggest.model import Suggestion

_COLUMNS = [
    Column[Suggestion](heading, key, attrgetter(key), wide=key != "confidence")
    for heading, key in (
        ("Old URL", "old_url"),
        ("New URL", "new_url"),
        ("Confidence", "confidence"),
        ("Reason", "reason"),
        ("Old Title", "old_title"),
        ("New Title", "new_title"),
        ("Alternative", "alternative"),
    )
]


def review_table(suggestions: Iterable[Suggestion]) -> Table:
    return Table("redirects", _COLUMNS, rows_of(_COLUMNS, suggestions))
