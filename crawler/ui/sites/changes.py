"""A site's open alerts and what changed on it, as `sitecomb alerts` and `diff` tell them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import NamedTuple

from crawler.alerts.subjects import Topic, subjects
from crawler.api.tracking import open_alerts
from crawler.compare.report import NAMED, group_content
from crawler.export.table import Column, Table, rows_of
from crawler.model import CHANGES, VERDICT_LABELS, ChangeKind, Verdict
from crawler.publish.changes import Change, count_changes, of_kind
from crawler.publish.summary import Alert
from crawler.publish.upkeep import last_run
from crawler.store.database import Store
from crawler.timeline.causes import group_by_cause
from crawler.timeline.fields import Value
from crawler.timeline.queries import field_changes, sitemap_changes
from crawler.ui.sites.listing import PUBLISHING
from crawler.urls.sections import Spread

_MOST_PLACED = 50_000  # to say where more lie, as in a first crawl, would take seconds
_DEEDS = {
    ChangeKind.ADDED: "added",
    ChangeKind.REMOVED: "removed",
    ChangeKind.CHANGED: "with a new date",
}


def changes_content(store: Store, since: int | None) -> dict[str, object] | None:
    """None until a crawl has finished."""
    if (run := last_run(store)) is None:
        return None
    return {
        "finished_at": run[0],
        "outcome": run[1],
        "since": since,
        "is_published": bool(
            store.value("SELECT 1 FROM runs WHERE outcome IN (?, ?, ?)", *PUBLISHING)
        ),
        "alerts": [_alert(store, each) for each in open_alerts(store)],
        "sitemap": list(_sitemap_groups(store, since)),
        "fields": list(map(group_content, group_by_cause(field_changes(store, since), NAMED))),
    }


def _alert(store: Store, alert: Alert) -> dict[str, object]:
    pages = [{"url": url, "reason": cause} for url, cause in _subjects(store, alert, NAMED)]
    return {"headline": alert.message, "count": alert.count, "since": alert.since, "pages": pages}


def _subjects(store: Store, alert: Alert, limit: int = -1) -> Iterable[tuple[str, str]]:
    if alert.section is None:  # of robots.txt or the certificate
        return [(url, "") for url in alert.urls]
    return subjects(store, Topic(alert.kind, alert.section), limit)


def _sitemap_groups(store: Store, since: int | None) -> Iterator[dict[str, object]]:
    counts = count_changes(store) if since is None else {}
    for kind in CHANGES:
        if kind is not ChangeKind.REMOVED and (count := counts.get(kind, 0)) > _MOST_PLACED:
            pages = [{"url": change.url} for change in of_kind(store, kind, NAMED)]
            headline = f"{count:,} pages {_DEEDS[kind]}"
            yield {"kind": kind, "headline": headline, "count": count, "pages": pages}
        else:
            yield from _groups(kind, sitemap_changes(store, kind, since))


def _groups(kind: ChangeKind, changes: Iterable[Change]) -> Iterator[dict[str, object]]:
    """One for each verdict, which only what was removed has."""
    spreads = defaultdict[Verdict | None, Spread](Spread)
    pages = defaultdict[Verdict | None, list[object]](list)
    for change in changes:
        spreads[change.verdict].add(change.url)
        if len(named := pages[change.verdict]) < NAMED:
            named.append({"url": change.url, "reason": change.reason})
    for verdict, spread in sorted(spreads.items(), key=lambda each: -each[1].count):
        headline = f"{spread} {_DEEDS[kind]}" + (f": {VERDICT_LABELS[verdict]}" if verdict else "")
        yield {"kind": kind, "headline": headline, "count": spread.count, "pages": pages[verdict]}


class _Line(NamedTuple):
    url: str
    change: str
    field: str | None = None
    old: Value = None
    new: Value = None
    reason: str | None = None


_COLUMNS: tuple[Column[_Line], ...] = (
    Column("Address", "url", attrgetter("url"), wide=True),
    Column("Change", "change", attrgetter("change")),
    Column("Field", "field", attrgetter("field")),
    Column("Old", "old", attrgetter("old"), wide=True),
    Column("New", "new", attrgetter("new"), wide=True),
    Column("Reason", "reason", attrgetter("reason"), wide=True),
)


def changes_table(store: Store, since: int | None) -> Table:
    return Table("changes", _COLUMNS, rows_of(_COLUMNS, _lines(store, since)))


def _lines(store: Store, since: int | None) -> Iterator[_Line]:
    for alert in open_alerts(store):
        yield from (_Line(url, "alert", reason=alert.message) for url, _ in _subjects(store, alert))
    for kind in CHANGES:
        for change in sitemap_changes(store, kind, since):
            yield _Line(change.url, kind.value, reason=change.reason)
    for url, field, old, new in field_changes(store, since):
        yield _Line(url, "field", field, old, new)
