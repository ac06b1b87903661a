"""--baseline: telling a crawl's new findings from those that another crawl has too."""

import logging
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace
from xxhash import xxh3_64_intdigest

from crawler.audit.analysis import make_audit
from crawler.audit.catalogue import CHECKS
from crawler.audit.check import AUDIT, AuditedSite
from crawler.audit.choice import NEEDS_NEW_CRAWL
from crawler.audit.folding import AS_ON
from crawler.audit.options import failing_checks
from crawler.audit.tables.findings import AuditFinding, findings
from crawler.audit.tables.pages import pages, url_of
from crawler.compare.addresses import Addresses
from crawler.compare.crawls import site_of_crawl
from crawler.model import Verdict
from crawler.publish.summary import AuditResult, BaselineResult, NewFinding
from crawler.settings.all import Settings
from crawler.store.database import Store, continue_on_copy
from crawler.store.other_crawl import open_finished
from crawler.urls.identity import uniform_escapes
from crawler.urls.site import Site

log = logging.getLogger(__name__)

_NAMED = 20  # new findings of each check
_without_digits = re.compile(r"\d+").sub


class Baseline:
    """What --fail-on finds in another crawl, by today's settings. Its file stays as it is.

    It is read at once, so it may be the state file that the crawl is about to write to.
    """

    def __init__(self, path: Path, site: Site, settings: Settings) -> None:
        checks = failing_checks(settings.audit.fail_on, CHECKS)
        with open_finished(path, "--baseline") as (store, crawl):
            continue_on_copy(store)
            note = make_audit(AuditedSite(store, crawl, settings.audit, settings.scope.engine))
            self._too_new = {
                check
                for check in checks
                if CHECKS[check].needs == AUDIT and note.unchecked.get(check) == NEEDS_NEW_CRAWL
            }
            self._site = site_of_crawl(crawl)
            addresses = Addresses(site, self._site)
            self._known: set[int] = set()
            self._folded: set[int] = set()
            self._templates: set[tuple[str, str]] = set()
            for check in checks:
                for finding in findings(store, check):
                    self._known.update(keys := list(_keys(store, finding, addresses)))
                    if finding.is_folded:
                        self._folded.update(keys)
                        self._templates.add(_template(finding, addresses))
            listed = pages(store, [Verdict.LISTED]) if self._templates else ()
            self._pages = {_key("", page.url, addresses) for page in listed}
        if not crawl.is_audited and any(CHECKS[check].needs == AUDIT for check in checks):
            log.warning(
                "--baseline: %s was crawled without --audit, so all that only the audit finds"
                " counts as new.",
                path,
            )

    def narrow(self, audit: AuditResult, site: AuditedSite) -> AuditResult:
        """The same result, failing only on the checks that have found something new."""
        addresses = Addresses(site_of_crawl(site.crawl), self._site)
        known, new, named = 0, Counter[str](), []
        if unjudged := [check for check in audit.failed_on if check in self._too_new]:
            log.warning(
                "--baseline: an earlier release crawled it, so it cannot tell what is new for %s."
                " Their findings do not count until you crawl the baseline again.",
                ", ".join(unjudged),
            )
        for check in (check for check in audit.failed_on if check not in self._too_new):
            for finding in findings(site.store, check):
                if self._knows(site.store, finding, addresses):
                    known += 1
                    continue
                new[check] += 1
                if new[check] <= _NAMED:
                    named.append(NewFinding(check, finding.subject, finding.detail))
        return replace(
            audit, failed_on=list(new), baseline=BaselineResult(known, new.total(), named)
        )

    def _knows(self, store: Store, finding: AuditFinding, addresses: Addresses) -> bool:
        """A template's old fault is no news on a new page, but it is on one that was sound."""
        urls = (url_of(store, each) for each in finding.source_ids)
        if not finding.is_folded:
            # It may be what is left of a template's fault.
            return not self._known.isdisjoint(_keys(store, finding, addresses)) or (
                bool(finding.source_ids)
                and all(_key(finding.check_id, url, addresses) in self._folded for url in urls)
            )
        is_old = _template(finding, addresses) in self._templates
        return all(
            _key(finding.check_id, url, addresses) in self._known
            or (is_old and _key("", url, addresses) not in self._pages)
            for url in urls
        )


def _template(finding: AuditFinding, addresses: Addresses) -> tuple[str, str]:
    """Without its example, which may be another page each time."""
    gist = addresses.in_text(finding.detail.partition(AS_ON)[0])
    return finding.check_id, _without_digits("", gist)


def _keys(store: Store, finding: AuditFinding, addresses: Addresses) -> Iterator[int]:
    """A finding is the same while its subject is, whichever pages have it."""
    names, sources = [finding.subject], finding.source_ids
    if finding.url_id is None and not sources:
        # All faults of robots.txt have one subject. Their line numbers may shift.
        names = [f"{finding.subject} {_without_digits('', finding.detail)}"]
    elif finding.is_folded or (len(sources) > 1 and finding.url_id == sources[0]):
        # Any of a set of duplicates may come to stand for it.
        names = [url_of(store, each) for each in sources]
    return (_key(finding.check_id, name, addresses) for name in names)


def _key(check: str, name: str, addresses: Addresses) -> int:
    key = f"{check} {uniform_escapes(addresses.in_text(name))}"
    return xxh3_64_intdigest(key.encode(errors="replace"))
