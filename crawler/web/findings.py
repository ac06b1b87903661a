"""A data file for each check that found something."""

from collections.abc import Sequence
from itertools import islice

from crawler.audit.catalogue import CHECKS
from crawler.audit.link_texts import LinkTexts, is_about_a_target
from crawler.audit.tables.findings import AuditFinding, findings
from crawler.audit.tables.note import AuditNote
from crawler.audit.tables.pages import url_of
from crawler.store.database import Store
from crawler.web.folder import DataFiles
from crawler.web.limits import Limits
from crawler.web.panel import tidy
from crawler.web.rows import RowNumbers

_NAMED_PAST_THE_LIMIT = 3
_MARKED_FINDINGS = 20  # of each check


def found_checks(audit: AuditNote) -> list[str]:
    return [name for name, tally in audit.tallies.items() if tally.findings and name in CHECKS]


def write_findings(
    store: Store, audit: AuditNote, rows: RowNumbers, limits: Limits, files: DataFiles
) -> None:
    texts = LinkTexts(store)
    for number, check_id in enumerate(found_checks(audit)):
        content, to_mark = [], _MARKED_FINDINGS
        for finding in islice(findings(store, check_id), limits.findings):
            content.append(_described(store, finding, rows, limits, texts))
            if finding.source_count > limits.sources and to_mark:
                content[-1]["marks"] = _marks(finding.source_ids, rows)
                to_mark -= 1
        files.write(f"findings-{number}", content)


def _described(
    store: Store, finding: AuditFinding, rows: RowNumbers, limits: Limits, texts: LinkTexts
) -> dict[str, object]:
    """A URL is named by its row, or else written out."""
    ids = finding.source_ids[: limits.sources]
    named = [each for each in ids if each in rows] or ids[:_NAMED_PAST_THE_LIMIT]
    described: dict[str, object] = {
        "subject": rows.name(finding.url_id, finding.subject),
        "detail": finding.detail,
        "count": finding.source_count,
        "clicks": finding.clicks,
        "sources": [rows[each] if each in rows else url_of(store, each) for each in named],
    }
    if is_about_a_target(finding) and finding.url_id in rows:
        described["texts"] = "outlinks"  # where the page finds them, as they may be millions
    elif texts.is_about_links(finding):
        described["texts"] = list(map(tidy, map(texts.of(finding), named)))
    return described


def _marks(ids: Sequence[int], rows: RowNumbers) -> bytes:
    """A bit for each row, so that a page can tell a finding of its own that does not list it."""
    marks = bytearray(len(rows) // 8 + 1)
    for row in rows.present(ids):
        marks[row >> 3] |= 1 << (row & 7)
    return bytes(marks)
