"""What the checks found. `crawler.audit.catalogue.CHECKS` has each one's title, why and fix."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from crawler.audit.tables.note import current_note
from crawler.model import Severity
from crawler.store.database import Store, unpack

FINDINGS_ORDER = "clicks DESC, source_count DESC, f.id"


class AuditFinding(NamedTuple):
    """One fault, told once however many pages have it."""

    check_id: str
    severity: Severity
    subject: str  # what it is about: mostly a URL, else such as a title that pages share
    url_id: int | None  # of that URL, if the crawl met it
    detail: str
    source_ids: Sequence[int]  # the pages to edit; none if the fix lies elsewhere
    is_folded: bool = False  # it stands for a finding on each source
    clicks: int | None = None  # at stake

    @property
    def source_count(self) -> int:
        return len(self.source_ids)


def findings(store: Store, check_id: str | None = None) -> Iterator[AuditFinding]:
    """Of one check or of all, by rank; within a check, the most clicks and sources first.

    `AuditNote.tallies` counts them.
    """
    note = current_note(store)
    for each in [check_id] if check_id else note.tallies if note else ():
        yield from findings_where(store, f"check_id = ? ORDER BY {FINDINGS_ORDER}", each)


def findings_where(store: Store, condition: str, *parameters: object) -> Iterator[AuditFinding]:
    """`condition` is SQL, in which `f` is the row of audit_findings."""
    rows = store.sql.execute(
        f"""SELECT check_id, severity, coalesce(subject, url), url_id, detail, sources, is_folded,
                   clicks
            FROM audit_findings f LEFT JOIN urls u ON u.id = url_id WHERE {condition}""",
        parameters,
    )
    for check_id, severity, subject, url_id, detail, sources, is_folded, clicks in rows:
        found = check_id, Severity(severity), subject, url_id, detail
        yield AuditFinding(*found, unpack(sources), bool(is_folded), clicks)
