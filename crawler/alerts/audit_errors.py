"""The audit's errors that the audit before it did not find."""

from collections.abc import Collection

from crawler.alerts.silence import Silence
from crawler.audit.catalogue import CHECKS
from crawler.audit.tables.note import current_note
from crawler.model import Severity
from crawler.settings.tracking import AlertKind
from crawler.store.database import Store


def note_audit_errors(store: Store, silence: Silence, ran_before: Collection[str]) -> list[str]:
    """Returns the checks that ran. What one finds the first time is not new."""
    note, sql, kind = current_note(store), store.sql, AlertKind.AUDIT
    if not (note and note.tallies):  # the audit failed, so the next compares with the one before
        return list(ran_before)
    ran = [name for name in note.tallies if CHECKS[name].severity is Severity.ERROR]
    sql.create_function("is_silenced", 1, lambda subject: silence.covers(kind, subject))
    found = """SELECT coalesce(subject, key) AS about, detail FROM audit_findings
               LEFT JOIN urls ON urls.id = url_id WHERE check_id = ?1"""
    for check in ran:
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
