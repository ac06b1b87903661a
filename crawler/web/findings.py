"""A data file for each check that found something, and what the findings say of each row."""

from collections.abc import Iterable
from dataclasses import dataclass

from crawler.audit.catalogue import CHECKS
from crawler.audit.tables.findings import AuditFinding, findings
from crawler.audit.tables.note import AuditNote
from crawler.audit.tables.pages import url_of
from crawler.model import Severity
from crawler.store.database import Store
from crawler.web.folder import DataFiles
from crawler.web.limits import Limits
from crawler.web.rows import RowNumbers

# A finding on more pages than this, and on most of the site, lies in the template.
_FEW_PAGES = 20
_NAMED_PAST_THE_LIMIT = 3


@dataclass
class Marks:
    """For each row."""

    to_edit: list[int]  # a bit for each of `found_checks` that names it as a page to edit
    needs_work: bytearray  # 1 for an error or a warning that is not the whole site's


def found_checks(audit: AuditNote) -> list[str]:
    return [name for name, tally in audit.tallies.items() if tally.findings and name in CHECKS]


def write_findings(
    store: Store, audit: AuditNote, rows: RowNumbers, listed: int, limits: Limits, files: DataFiles
) -> Marks:
    marks = Marks([0] * len(rows), bytearray(len(rows)))
    site_wide = max(_FEW_PAGES, listed // 2)
    for number, check_id in enumerate(found_checks(audit)):
        shown: list[object] = []
        own: set[int] = set()
        shared: set[int] = set()
        for finding in findings(store, check_id):
            (shared if finding.source_count > site_wide else own).update(finding.source_ids)
            if len(shown) < limits.findings:
                shown.append(_described(store, finding, rows, limits))
        files.write(f"findings-{number}", shown)
        _mark(marks.to_edit, rows.present(own | shared), 1 << number)
        if CHECKS[check_id].severity is not Severity.NOTE:
            _mark(marks.needs_work, rows.present(own), 1)
    return marks


def _mark(marks: list[int] | bytearray, rows: Iterable[int], bit: int) -> None:
    for row in rows:
        marks[row] |= bit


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
