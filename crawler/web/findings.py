"""A data file for each check that found something."""

from itertools import islice

from crawler.audit.catalogue import CHECKS
from crawler.audit.tables.findings import AuditFinding, findings
from crawler.audit.tables.note import AuditNote
from crawler.audit.tables.pages import url_of
from crawler.store.database import Store
from crawler.web.folder import DataFiles
from crawler.web.limits import Limits
from crawler.web.rows import RowNumbers

_NAMED_PAST_THE_LIMIT = 3


def found_checks(audit: AuditNote) -> list[str]:
    return [name for name, tally in audit.tallies.items() if tally.findings and name in CHECKS]


def write_findings(
    store: Store, audit: AuditNote, rows: RowNumbers, limits: Limits, files: DataFiles
) -> None:
    for number, check_id in enumerate(found_checks(audit)):
        shown = islice(findings(store, check_id), limits.findings)
        files.write(f"findings-{number}", [_described(store, each, rows, limits) for each in shown])


def _described(
    store: Store, finding: AuditFinding, rows: RowNumbers, limits: Limits
) -> dict[str, object]:
    """A URL is named by its row, or else written out."""
    ids = finding.source_ids[: limits.sources]
    written_out = (url_of(store, each) for each in ids[:_NAMED_PAST_THE_LIMIT])
    return {
        "subject": rows.name(finding.url_id, finding.subject),
        "detail": finding.detail,
        "count": finding.source_count,
        "clicks": finding.clicks,
        "sources": rows.present(ids) or list(written_out),
    }
