"""The audit's errors that the audit before it did not find."""

from collections.abc import Collection, Iterator

from crawler.alerts.silence import Silence
from crawler.audit.catalogue import CHECKS
from crawler.audit.tables.note import current_note
from crawler.model import Severity
from crawler.settings.tracking import AlertKind
from crawler.store.database import Store, unpack


def note_audit_errors(store: Store, silence: Silence, ran_before: Collection[str]) -> list[str]:
    """Returns the checks that ran. What one finds the first time is not new."""
    note, sql, kind = current_note(store), store.sql, AlertKind.AUDIT
    if not (note and note.tallies):  # the audit failed, so the next compares with the one before
        return list(ran_before)
    ran = [name for name in note.tallies if CHECKS[name].severity is Severity.ERROR]
    sql.create_function("is_silenced", 1, lambda subject: silence.covers(kind, subject))
    sql.execute("CREATE TEMP TABLE IF NOT EXISTS errors_found (about TEXT, detail TEXT)")
    found = "SELECT about, detail FROM errors_found"
    for check in ran:
        sql.execute("DELETE FROM errors_found")
        sql.executemany("INSERT INTO errors_found VALUES (?, ?)", _errors(store, check))
        sql.execute(
            f"""UPDATE alerted SET is_over = subject NOT IN (SELECT about FROM ({found}))
                WHERE kind = '{kind}' AND section = ?1""",
            (check,),
        )
        if check in ran_before:
            sql.execute(
                f"""INSERT OR IGNORE INTO alerted
                    SELECT '{kind}', about, ?1, detail, 0 FROM ({found})
                    WHERE about NOT IN (SELECT subject FROM known_errors WHERE check_id = ?1)
                    AND about NOT IN (SELECT subject FROM alerted WHERE kind != '{kind}')
                    AND NOT is_silenced(about)""",
                (check,),
            )
        sql.execute("DELETE FROM known_errors WHERE check_id = ?", (check,))
        sql.execute(f"INSERT OR IGNORE INTO known_errors SELECT ?1, about FROM ({found})", (check,))
    return ran


def _errors(store: Store, check: str) -> Iterator[tuple[str, str]]:
    """A folded finding counts page by page, so that folding it or not is no news."""
    key_of = "SELECT key FROM urls WHERE id = ?"
    for about, detail, folded in store.sql.execute(
        """SELECT coalesce(subject, key), detail, iif(is_folded, sources, NULL)
           FROM audit_findings LEFT JOIN urls ON urls.id = url_id WHERE check_id = ?""",
        (check,),
    ):
        if folded:
            yield from ((store.value(key_of, each), detail) for each in unpack(folded))
        else:
            yield about, detail
