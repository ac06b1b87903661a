"""Auditing a site once, and asking for each check's findings with their wording."""

from collections import defaultdict

from crawler.audit.analysis import ensure_audit
from crawler.audit.tables.findings import findings
from crawler.audit.tables.pages import url_of
from crawler.store.database import open_store
from tests.support.command import Sitecomb
from tests.support.site import Site


class AuditResults:
    """By check and subject. URLs on `origin` are cut to their path."""

    def __init__(self, state, origin):
        self._found = defaultdict(dict)
        with open_store(state) as store:
            note = ensure_audit(store)
            for each in findings(store):
                sources = {url_of(store, i).removeprefix(origin) for i in each.source_ids}
                subject = each.subject.removeprefix(origin)
                self._found[each.check_id][subject] = each.detail.replace(origin, ""), sources
        self.passed, self.unchecked = note.passed, note.unchecked

    def details(self, check):
        return {subject: detail for subject, (detail, _) in self._found[check].items()}

    def sources(self, check):
        return {subject: sources for subject, (_, sources) in self._found[check].items()}


def audited(folder, routes, *flags):
    site, sitecomb = Site(routes), Sitecomb(folder)
    try:
        sitecomb.crawl(site, "--audit", *flags)
    finally:
        site.close()
        sitecomb.close()
    return AuditResults(sitecomb.state, site.origin)
