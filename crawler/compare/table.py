"""A comparison as one table: the losses, then the changes of fields, then what is newly listed."""

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from crawler.compare.against import Comparison
from crawler.export.table import Column, Table, rows_of
from crawler.timeline.causes import EXAMPLES, causes_of
from crawler.timeline.fields import Field, Value


class _Line(NamedTuple):
    url: str
    change: str
    cause: str
    field: str | None
    old: Value
    new: Value
    reason: str | None
    old_url: str | None


def _column(heading: str, key: str, *, wide: bool = False) -> Column[_Line]:
    return Column(heading, key, attrgetter(key), wide)


COLUMNS = (
    _column("Address", "url", wide=True),
    _column("Change", "change"),
    _column("Cause", "cause", wide=True),
    _column("Field", "field"),
    _column("Old", "old", wide=True),
    _column("New", "new", wide=True),
    _column("Reason", "reason", wide=True),
    _column("Old Address", "old_url", wide=True),
)


def comparison_table(compared: Comparison) -> Table:
    return Table("comparison", COLUMNS, rows_of(COLUMNS, _lines(compared)))


def _lines(compared: Comparison) -> Iterator[_Line]:
    pages = compared.pages
    lost = {group.kind: group.headline for group in pages.loss_groups(0)}
    for loss in pages.losses():
        cause = lost[loss.kind]
        yield _Line(loss.url, "lost", cause, None, None, None, loss.reason, loss.old_url)
    headlines = {group.kind: group.headline for group in pages.change_groups(EXAMPLES)}
    for url, of_page in groupby(pages.changes(), attrgetter("url")):
        changes = {change.field: change for change in of_page}
        old_url, loss_of_page = pages.old_url(url), pages.loss_of(url)
        causes = {}
        if loss_of_page:
            causes = dict.fromkeys((Field.STATUS.value, Field.VERDICT), lost[loss_of_page.kind])
        for kind, change in causes_of({k: v for k, v in changes.items() if k not in causes}):
            causes[change.field] = headlines[kind]
            if kind.verdict:
                causes[Field.VERDICT] = headlines[kind]
        for _, name, old, new in changes.values():
            yield _Line(url, "changed", causes[name], name, old, new, None, old_url)
    for each in compared.listings.only_ours():
        cause = "Indexable only in this crawl"
        yield _Line(each.url, "added", cause, None, None, None, each.reason, None)
