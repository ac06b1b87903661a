"""The findings of a check or of a page, and a finding's pages, a screen at a time."""

from collections import defaultdict
from dataclasses import dataclass

from crawler.audit.catalogue import CHECKS
from crawler.audit.link_texts import LinkTexts
from crawler.audit.tables.findings import FINDINGS_ORDER, AuditFinding, findings_where
from crawler.audit.tables.note import AuditNote
from crawler.audit.tables.pages import url_of
from crawler.errors import UsageError
from crawler.export.selection import Selection
from crawler.export.table import Table
from crawler.export.tables import open_table
from crawler.store.database import Store, pack
from crawler.ui.details.pages import named
from crawler.web.findings import found_checks
from crawler.web.panel import tidy

_FIRST_OF_A_CHECK = 3


def of_check(
    store: Store, audit: AuditNote, check_id: str, page_id: int | None, shown: slice
) -> dict[str, object]:
    """With `page_id`, only those that name it as a page to edit."""
    if page_id is not None:
        numbers = _naming(store, page_id, check_id)[check_id]
        return {"total": len(numbers), "items": _described(store, numbers[shown], page_id)}
    if (tally := audit.tallies.get(check_id)) is None:
        return {"total": 0, "items": []}
    # With no clicks to sort by, the index has the order.
    order = FINDINGS_ORDER if tally.clicks is not None else "source_count DESC, id"
    rows = store.sql.execute(
        f"SELECT id FROM audit_findings f WHERE check_id = ? ORDER BY {order} LIMIT ? OFFSET ?",
        (check_id, shown.stop - shown.start, shown.start),
    )
    return {"total": tally.findings, "items": _described(store, [row[0] for row in rows])}


def of_page(store: Store, audit: AuditNote, page_id: int) -> list[dict[str, object]]:
    """For each check that names it as a page to edit, by rank."""
    numbers = _naming(store, page_id)
    return [
        {
            "check": {"id": check.id, "title": check.title, "severity": check.severity},
            "total": len(numbers[check.id]),
            "items": _described(store, numbers[check.id][:_FIRST_OF_A_CHECK], page_id),
        }
        for check in map(CHECKS.__getitem__, found_checks(audit))
        if check.id in numbers
    ]


def sources(store: Store, number: int, shown: slice) -> dict[str, object]:
    finding, texts = _finding(store, number), LinkTexts(store)
    text_on = texts.of(finding) if texts.is_about_links(finding) else None
    items = [
        named(store, each) | {"text": text_on and tidy(text_on(each))}
        for each in finding.source_ids[shown]
    ]
    return {"subject": finding.subject, "total": finding.source_count, "items": items}


@dataclass(frozen=True)
class _OnOnePage(Selection):
    page: str = ""

    def wants_source(self, url: str) -> bool:
        return url == self.page


def table(store: Store, check_id: str, page_id: int | None) -> Table:
    """That of `export findings`."""
    if page_id is None:
        return open_table(store, "findings", Selection(checks=[check_id]))
    return open_table(store, "findings", _OnOnePage(checks=[check_id], page=url_of(store, page_id)))


def _naming(store: Store, page_id: int, check_id: str = "") -> defaultdict[str, list[int]]:
    """The numbers of a page's findings, by check and in order."""
    packed, numbers = pack([page_id]), defaultdict[str, list[int]](list)
    wanted = "check_id = ?2" if check_id else "?2 = ''"
    rows = store.sql.execute(
        f"""SELECT id, sources FROM audit_findings
            WHERE {wanted} AND instr(sources, ?1)""",
        (packed, check_id),
    )
    found = [number for number, ids in rows if _holds(ids, packed)]
    for number, name in store.sql.execute(
        f"""SELECT id, check_id FROM audit_findings f
            WHERE id IN (SELECT value FROM json_each(?)) ORDER BY {FINDINGS_ORDER}""",
        (str(found),),
    ):
        numbers[name].append(number)
    return numbers


def _holds(ids: bytes, packed: bytes) -> bool:
    """The same bytes may also lie across two ids."""
    at = ids.find(packed)
    while at > 0 and at % len(packed):
        at = ids.find(packed, at + 1)
    return at >= 0


def _finding(store: Store, number: int) -> AuditFinding:
    if finding := next(findings_where(store, "f.id = ?", number), None):
        return finding
    raise UsageError("The latest crawl has no such finding. Reload the page.")


def _described(store: Store, numbers: list[int], page_id: int = 0) -> list[dict[str, object]]:
    texts = LinkTexts(store)

    def described(number: int) -> dict[str, object]:
        finding = _finding(store, number)
        return {
            "number": number,
            "subject": finding.subject,
            "is_crawled": finding.url_id is not None,
            "detail": finding.detail,
            "count": finding.source_count,
            "clicks": finding.clicks,
            "only": url_of(store, finding.source_ids[0]) if finding.source_count == 1 else None,
            "text": tidy(texts.of(finding)(page_id)) if page_id else None,
        }

    return list(map(described, numbers))
