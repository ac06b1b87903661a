"""What the findings say of each URL."""

from functools import cache

from crawler.audit.catalogue import CHECKS
from crawler.audit.check import BROKEN
from crawler.audit.tables.note import AuditNote
from crawler.model import Severity, Verdict
from crawler.store.database import Store, unpack
from crawler.web.findings import found_checks

# A finding on more pages than this, and on most of the site, lies in the template.
_FEW_PAGES = 20


class Marks:
    """By the URL's id, in nine bytes each."""

    def __init__(self, store: Store, audit: AuditNote) -> None:
        self.check_ids = found_checks(audit)
        size = 1 + (store.value("SELECT max(id) FROM urls") or 0)
        self.to_edit = [0] * size  # a bit for each of `check_ids` that names it as a page to edit
        self._needs_work = bytearray(size)  # an error or a warning that is not the whole site's
        listed = store.value("SELECT count(*) FROM visits WHERE verdict = ?", Verdict.LISTED)
        for number, check_id in enumerate(self.check_ids):
            self._mark(store, check_id, 1 << number, site_wide=max(_FEW_PAGES, listed // 2))

    def health(self, url_id: int, verdict: Verdict) -> str:
        if verdict in BROKEN:
            return "broken"
        if verdict is Verdict.QUEUED:
            return "queued"
        if verdict is not Verdict.LISTED:
            return "left-out"
        return "needs-work" if self._needs_work[url_id] else "healthy"

    def _mark(self, store: Store, check_id: str, bit: int, site_wide: int) -> None:
        with_bit = cache(bit.__or__)  # so that equal masks are one object
        is_fault = CHECKS[check_id].severity is not Severity.NOTE
        query = "SELECT sources FROM audit_findings WHERE check_id = ?"
        for (sources,) in store.sql.execute(query, (check_id,)):
            ids = unpack(sources)
            is_own_fault = is_fault and len(ids) <= site_wide
            for url_id in ids:
                self.to_edit[url_id] = with_bit(self.to_edit[url_id])
                if is_own_fault:
                    self._needs_work[url_id] = 1


def bits(mask: int) -> list[int]:
    return [number for number in range(mask.bit_length()) if mask >> number & 1]
