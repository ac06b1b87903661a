"""What the state knew before the latest publish that changed a file."""

from msgspec.structs import asdict

from crawler.model import ChangeKind, Verdict
from crawler.publish.guard import Cause
from crawler.publish.summary import Outcome
from crawler.store.database import Store
from crawler.store.notes import EarlierPublishNote, PublishNote, SampleNote

_COLUMNS = "id, digest, recipe, lastmod, header_date, first_seen, dropped_at, source, edit"
_GUARD_TABLES = ("lost", "unlinked")


def remember(store: Store, published: PublishNote, crawl: int) -> None:
    """Call it just before the crawl's changes are applied."""
    forget(store)
    if not published.files_stamp and published.settings is None:
        return  # the first publish
    sample = store.load(SampleNote)
    store.save(EarlierPublishNote(**asdict(published), replaced_by=crawl, sample=sample))
    # Not what was only learnt: a noisy template would have every page's text kept twice.
    store.sql.execute(
        """INSERT INTO history_before SELECT id, h.digest, h.recipe, h.lastmod, h.header_date,
               first_seen, dropped_at, h.source, h.edit, id IN (SELECT id FROM remembered)
           FROM changes c LEFT JOIN history h USING (id)
           WHERE kind != ? OR c.lastmod IS NOT h.lastmod""",
        (ChangeKind.LEARNED,),
    )
    for table in _GUARD_TABLES:
        store.sql.execute(f"INSERT INTO {table}_before SELECT id FROM {table}")


def forget(store: Store) -> None:
    for table in ("history", *_GUARD_TABLES):
        store.sql.execute(f"DELETE FROM {table}_before")
    store.sql.execute("DELETE FROM notes WHERE name = ?", (EarlierPublishNote.stored_as,))


def undo(store: Store, earlier: EarlierPublishNote) -> None:
    sql, crawl = store.sql, earlier.replaced_by
    # Or --budget would drop them again, on the stored answers from the bad night.
    sql.execute(
        """UPDATE checks SET is_suspect = 1 WHERE id IN (
           SELECT id FROM history_before b CROSS JOIN history h USING (id)
           WHERE b.first_seen NOT NULL AND b.dropped_at IS NULL AND h.dropped_at NOT NULL)"""
    )
    store.save(earlier.sample or SampleNote())
    sql.execute("DELETE FROM history WHERE id IN (SELECT id FROM history_before)")
    sql.execute(
        f"""INSERT INTO history ({_COLUMNS})
            SELECT {_COLUMNS} FROM history_before WHERE first_seen NOT NULL"""
    )
    sql.execute("INSERT OR IGNORE INTO remembered SELECT id FROM history_before WHERE remembered")
    for table in _GUARD_TABLES:
        sql.execute(f"DELETE FROM {table}")
        sql.execute(f"INSERT INTO {table} SELECT id FROM {table}_before")
    sql.execute("UPDATE inherited SET outdated_by = NULL WHERE outdated_by >= ?", (crawl,))
    note_unpublished(store, crawl)
    store.save(PublishNote(**{key: getattr(earlier, key) for key in PublishNote.__struct_fields__}))
    forget(store)


def drop_unmet(store: Store) -> None:
    """Adds to the changes the restored pages that a later crawl no longer looked for."""
    store.sql.execute(
        """INSERT INTO changes (id, kind, verdict, reason, cause) SELECT id, ?, ?, ?, ?
           FROM history WHERE dropped_at IS NULL AND id NOT IN (SELECT id FROM visits)""",
        (ChangeKind.REMOVED, Verdict.EXCLUDED, "The latest crawl met no link to it", Cause.OTHER),
    )


def note_unpublished(store: Store, since_crawl: int) -> None:
    store.sql.execute(
        "UPDATE runs SET outcome = ? WHERE crawl >= ? AND outcome IN (?, ?)",
        (Outcome.ROLLED_BACK, since_crawl, Outcome.PUBLISHED, Outcome.UNCHANGED),
    )
