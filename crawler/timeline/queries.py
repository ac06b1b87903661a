"""Reading the timeline."""

import re
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from crawler.advice import describe
from crawler.errors import UsageError
from crawler.model import DAY, ChangeKind, Ruling, Verdict
from crawler.publish.changes import Change, of_kind
from crawler.publish.summary import Outcome
from crawler.store.database import Store
from crawler.timeline.fields import FieldChange, Value
from crawler.urls.identity import identity


class Event(NamedTuple):
    """A change, and when a crawl saw it."""

    at: int
    url: str
    field: str
    old: Value
    new: Value


def events(store: Store, url: str | None = None) -> Iterator[Event]:
    """Of one URL or of all, the oldest first."""
    rows = store.sql.execute(
        f"""SELECT at, url, field, old, new FROM timeline JOIN urls USING (id)
            WHERE {"key = ?" if url else "? IS NULL"} ORDER BY crawl, key, field""",
        (url and identity(url),),
    )
    return map(Event._make, rows)


def parse_since(given: str, label: str) -> int:
    """A date, a time in UTC, or days back. An error calls it `label`."""
    if days := re.fullmatch(r"(\d{1,4})d", given):
        return int(time.time()) - int(days[1]) * DAY
    try:
        moment = datetime.fromisoformat(given)
    except ValueError:
        raise UsageError(
            f"{label}: {given!r} is no date. Write it as 2026-01-31, 2026-01-31T08:00 or 7d."
        ) from None
    return max(0, int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()))


def field_changes(store: Store, since: int | None = None) -> Iterator[FieldChange]:
    """By URL: each field's value then and now, where they differ.

    "Then" is by default the publish that the latest finished crawl was compared with.
    """
    after = store.value(
        """SELECT max(crawl) FROM runs
           WHERE outcome IN (?, ?) AND crawl < (SELECT max(crawl) FROM runs)""",
        *(Outcome.PUBLISHED, Outcome.UNCHANGED),
    )
    rows = store.sql.execute(
        """SELECT url, span.field, a.old, b.new
           FROM (SELECT id, field, min(crawl) AS first, max(crawl) AS last FROM timeline
                 WHERE crawl > ? AND at >= ? GROUP BY +id, field) span
           CROSS JOIN timeline a ON (a.crawl, a.id, a.field) = (first, span.id, span.field)
           CROSS JOIN timeline b ON (b.crawl, b.id, b.field) = (last, span.id, span.field)
           CROSS JOIN urls u ON u.id = span.id WHERE a.old IS NOT b.new ORDER BY key, span.field""",
        (after or 0, 0) if since is None else (0, since),
    )
    return map(FieldChange._make, rows)


def sitemap_changes(store: Store, kind: ChangeKind, since: int | None) -> Iterator[Change]:
    """By URL: those of the latest finished crawl, or what has been published since a time."""
    return of_kind(store, kind) if since is None else _published_since(store, kind, since)


def _published_since(store: Store, kind: ChangeKind, since: int) -> Iterator[Change]:
    """What the first run found was there before."""
    since = max(since, store.value("SELECT min(first_seen) + 1 FROM history") or 0)
    is_new = """(first_seen >= ?1 OR coalesce((SELECT old FROM timeline t WHERE t.id = h.id
                AND field = 'verdict' AND at >= ?1 ORDER BY crawl), 'listed') != 'listed')"""
    is_of_kind = {
        ChangeKind.ADDED: f"dropped_at IS NULL AND {is_new}",
        ChangeKind.REMOVED: f"dropped_at >= ?1 AND NOT {is_new}",
        ChangeKind.CHANGED: f"dropped_at IS NULL AND lastmod >= ?1 AND NOT {is_new}",
    }[kind]
    rows = store.sql.execute(
        f"""SELECT url, lastmod, coalesce(v.verdict, s.verdict), evidence
            FROM history h CROSS JOIN urls USING (id) LEFT JOIN visits v USING (id)
            LEFT JOIN last_seen s USING (id) WHERE {is_of_kind} ORDER BY key""",
        (since,),
    )
    for url, lastmod, stored, evidence in rows:
        if kind is ChangeKind.REMOVED:
            verdict = Verdict.EXCLUDED if stored in (None, Verdict.LISTED) else Verdict(stored)
            yield Change(kind, url, None, verdict, describe(Ruling(verdict, evidence or "")))
        else:
            yield Change(kind, url, lastmod, None, None)
