"""Setting a closed crawl against the last that was seen of each page, and keeping what differs."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from msgspec import Struct, field

from crawler.engine.resume import changed_settings
from crawler.model import DAY, Directive, Pointer, Rule, Seed, Verdict
from crawler.publish.guard import REACH_SETTINGS, Cause
from crawler.settings.all import Settings
from crawler.store.database import Store
from crawler.store.notes import CrawlNote, Note
from crawler.store.results import NOT_IMPORTED
from crawler.store.urls import UrlIds
from crawler.timeline.fields import EXTRACTED, Field, Value, audit_fields, differences, head_fields
from crawler.urls.identity import split_origin

_BATCH = 5_000
_decode_head = msgspec.json.Decoder(
    tuple[str | None, list[Directive] | None, list[Pointer] | None]
).decode
_decode_audited = msgspec.json.Decoder(dict[str, Value]).decode

# Whether the verdict of visit `v` tells of the site, and not of the user's limits and exclusions.
OF_THE_SITE = f"""(
    (v.verdict != '{Verdict.EXCLUDED}' OR v.rule IN ('{Rule.NOFOLLOW}', '{Rule.REDIRECT_LIMIT}')
     OR v.rule = '{Rule.UNLINKED}' AND (v.status NOT NULL OR v.seed != {Seed.FORMER}))
    AND v.{NOT_IMPORTED}
    AND (v.verdict = '{Verdict.LISTED}'
         OR (SELECT cause FROM changes WHERE id = v.id) IS NOT '{Cause.SETTINGS}'))"""
# And whether it is this crawl's own, or one that --budget took from the store.
IS_FRESH = f"(v.stored_at IS NULL AND v.rule != '{Rule.BUDGET}')"
IS_SEEN = f"({IS_FRESH} AND {OF_THE_SITE})"
# An error page's title is not the page's, and a page in its grace period has said nothing new.
_WAS_READ = f"v.status = 200 AND v.answered AND v.rule != '{Rule.GRACE}'"
_HEAD = f"""iif({_WAS_READ}, (SELECT json_extract(facts, '$.title', '$.directives', '$.canonicals')
                              FROM responses WHERE id = v.id), NULL)"""
_AUDIT = f"iif({_WAS_READ}, (SELECT audit FROM responses WHERE id = v.id), NULL)"


class TimelineNote(Note, kw_only=True):
    """The last crawl that was no trial."""

    stored_as = "TimelineNote"

    crawl: int = 0
    at: int = 0
    settings: dict[str, str] = field(default_factory=dict)
    robots_txt: str | None = None


def has_other_reach(store: Store, crawl: CrawlNote) -> bool:
    """Whether its seeds, limits or exclusions differ from those of the last crawl recorded."""
    before = (store.load(TimelineNote) or TimelineNote()).settings
    return not REACH_SETTINGS.isdisjoint(changed_settings(before, crawl.settings))


def robots_text(crawl: CrawlNote) -> str:
    return "\n".join(crawl.robots_txt.decode("utf-8-sig", "replace").replace("\0", "").splitlines())


def record(store: Store, crawl: CrawlNote, settings: Settings, *, is_trial: bool) -> None:
    """A trial's changes last only until the next run, which compares with what came before it."""
    sql, note = store.sql, store.load(TimelineNote) or TimelineNote()
    sql.execute("DELETE FROM timeline WHERE crawl > ?", (note.crawl,))
    audit = AuditReader(settings.audit.extract) if crawl.is_audited else None
    for rows in _candidates(store, is_audited=crawl.is_audited):
        changes, updates = [], []
        for url_id, *row in rows:
            old, new = _Seen(*row[:4]), _Seen(*row[4:7])
            if audit and row[7]:
                new.audited = audit.read(row[7])
            if (new := new.upon(old)) != old:
                found = differences("", old.fields(), new.fields())
                changes += [(url_id, _name(each.field), each.old, each.new) for each in found]
                updates.append((*msgspec.structs.astuple(new), url_id))
        _save(store, crawl, changes)
        if not is_trial:
            sql.executemany(
                "UPDATE last_seen SET status = ?, verdict = ?, head = ?, audited = ? WHERE id = ?",
                updates,
            )
    if settings.start.robots is None:  # or it is not the site's own
        note.robots_txt = _compare_robots(store, crawl, note.robots_txt)
    if not is_trial:
        _add_new_pages(store, audit)
        sql.execute(
            f"""DELETE FROM unread WHERE NOT EXISTS (SELECT 1 FROM responses WHERE id = unread.id)
                OR EXISTS (SELECT 1 FROM visits v
                           WHERE id = unread.id AND {_WAS_READ} AND {IS_SEEN})"""
        )
        # Counted from the run before, so that one night with a wrong clock wipes out nothing.
        _forget(store, min(note.at, crawl.progressed_at) - settings.tracking.timeline_days * DAY)
        note.crawl, note.at, note.settings = crawl.number, crawl.progressed_at, crawl.settings
        store.save(note)


class _Seen(Struct, gc=False):
    """A row of `last_seen`. What a crawl did not look at is None."""

    status: int | None
    verdict: str
    head: str | None
    audited: str | None = None

    def upon(self, old: "_Seen") -> "_Seen":
        status = old.status if self.status is None else self.status
        return _Seen(status, self.verdict, self.head or old.head, self.audited or old.audited)

    def fields(self) -> dict[str, Value]:
        fields: dict[str, Value] = {Field.VERDICT: self.verdict}
        if self.status is not None:
            fields[Field.STATUS] = self.status
        if self.head:
            title, directives, canonicals = _decode_head(self.head)
            fields |= head_fields(title or "", directives or (), canonicals or ())
        return fields | (_decode_audited(self.audited) if self.audited else {})


class AuditReader:
    """Takes the fields out of what --audit packed."""

    def __init__(self, extract: Sequence[str]) -> None:
        from crawler.audit.facts.columns import parse_column
        from crawler.audit.facts.model import Details

        first_of_facts = msgspec.defstruct("Facts", [("details", Details)], array_like=True)
        self._decode: Any = msgspec.msgpack.Decoder(first_of_facts).decode
        # A column with another selector is another column.
        self._keys = {EXTRACTED + parse_column(each).name: EXTRACTED + each for each in extract}

    def read(self, packed: bytes) -> str:
        fields = audit_fields(self._decode(packed).details)
        keyed = {self._keys.get(name, name): value for name, value in fields.items()}
        return msgspec.json.encode(keyed).decode()


def _name(key: str) -> str:
    return key.partition("=")[0].strip()


def _candidates(store: Store, *, is_audited: bool) -> Iterator[list[Any]]:
    """In batches. A page that is as it was never leaves SQLite."""
    reads_otherwise = "1" if is_audited else f"{_HEAD} != coalesce(head, '')"
    differs = f"""s.verdict != v.verdict OR v.status != coalesce(s.status, -1)
                  OR s.id IN unread AND {reads_otherwise}"""
    query = f"""
        SELECT id, s.status, s.verdict, head, audited, v.status, v.verdict, {_HEAD},
               {_AUDIT if is_audited else "NULL"}
        FROM last_seen s CROSS JOIN visits v USING (id)
        WHERE s.id > ? AND ({differs}) AND {IS_SEEN}
        ORDER BY s.id LIMIT {_BATCH}"""
    last = 0
    while rows := store.sql.execute(query, (last,)).fetchall():
        yield rows
        last = rows[-1][0] if len(rows) == _BATCH else 2**62


def _add_new_pages(store: Store, audit: AuditReader | None) -> None:
    """The first look at a page is no change."""
    audited = "NULL"
    if audit:
        store.sql.create_function("audited", 1, lambda packed: packed and audit.read(packed))
        audited = f"audited({_AUDIT})"
    store.sql.execute(
        f"""INSERT INTO last_seen SELECT id, status, verdict, {_HEAD}, {audited} FROM visits v
            WHERE (status NOT NULL OR verdict = '{Verdict.BLOCKED}')
            AND id NOT IN (SELECT id FROM last_seen) AND {IS_SEEN}"""
    )


def _compare_robots(store: Store, crawl: CrawlNote, old: str | None) -> str:
    new = robots_text(crawl)
    if old is not None and old != new:
        url_id = UrlIds(store).id(f"{split_origin(crawl.site)[0]}/robots.txt")
        _save(store, crawl, [(url_id, Field.ROBOTS_TXT, old or None, new or None)])
    return new


def _save(store: Store, crawl: CrawlNote, changes: list[tuple[int, str, Value, Value]]) -> None:
    store.sql.executemany(
        f"INSERT INTO timeline VALUES ({crawl.number}, ?, ?, {crawl.progressed_at}, ?, ?)", changes
    )


def _forget(store: Store, before: float) -> None:
    first_kept = store.value("SELECT crawl FROM timeline WHERE at >= ? ORDER BY crawl", before)
    store.sql.execute("DELETE FROM timeline WHERE crawl < coalesce(?, 1e18)", (first_kept,))
