"""The audit's part in a run. It is imported only if a setting asks for the audit."""

import logging
import math
import time
from collections import Counter

from msgspec.structs import replace

from crawler import runtime
from crawler.audit.analysis import make_audit, remember_settings
from crawler.audit.catalogue import CHECKS
from crawler.audit.check import AuditedSite
from crawler.audit.facts.columns import SLOW_ADVICE, TOO_SLOW, has_expression
from crawler.audit.options import check_options, failing_checks
from crawler.audit.probing.prober import probe_all
from crawler.audit.tables.note import AuditNote
from crawler.audit.tables.pages import url_of
from crawler.engine.plan import Plan
from crawler.engine.workers.crashes import ADVICE
from crawler.errors import Exit
from crawler.model import Severity
from crawler.publish.summary import AuditResult, CheckResult, NotChecked, Summary
from crawler.store.database import Store
from crawler.store.notes import CrawlNote

log = logging.getLogger(__name__)


class Auditor:
    """Audits a crawl that has ended, whether or not its sitemap was published.

    Make it before the crawl: it refuses wrong settings then, and starts the clock of --max-time.
    """

    def __init__(self, plan: Plan) -> None:
        check_options(plan.settings.audit)
        if plan.settings.audit.report:
            from crawler.web.write import check_report_folder

            check_report_folder(plan.settings.audit.report)
        self._plan, self._baseline = plan, None
        if path := plan.settings.audit.baseline:
            from crawler.compare.baseline import Baseline

            self._baseline = Baseline(path, plan.site, plan.settings)
        self._deadline = time.monotonic() + (plan.settings.pace.max_time or math.inf)

    def run(self, store: Store, crawl: CrawlNote, summary: Summary) -> None:
        plan, settings = self._plan, self._plan.settings.audit
        if crawl.phase != "closed":
            return
        site = AuditedSite(store, crawl, settings, plan.settings.scope.engine)
        if settings.fact_options is None:
            remember_settings(site)
            return
        note = make_audit(site, lambda: runtime.run(probe_all(site, plan, self._deadline)))
        _warn_of_slow_expressions(store, settings.extract)
        audit = _result(note)
        summary.audit = audit = self._baseline.narrow(audit, site) if self._baseline else audit
        _warn_of_idle_gates(note)
        # A check that did not run has not passed.
        is_incomplete = _report_crashes(store) and failing_checks(settings.fail_on, CHECKS)
        if (audit.failed_on or is_incomplete) and summary.exit_code is Exit.DONE:
            summary.exit_code = Exit.FINDINGS
        if settings.report:
            from crawler.web.write import write_report

            summary.audit = replace(audit, report=str(write_report(store, crawl, settings.report)))


def _warn_of_slow_expressions(store: Store, columns: tuple[str, ...]) -> None:
    query = """SELECT count(DISTINCT p.id) FROM audit_pages p, json_each(details, '$.extracted')
               WHERE value = ?"""
    if has_expression(columns) and (pages := store.value(query, TOO_SLOW)):
        log.warning(
            "--extract: a regular expression was too slow, and was stopped. Pages whose regex()"
            " columns say %s: %s. %s",
            *(TOO_SLOW, f"{pages:,}", SLOW_ADVICE),
        )


def _warn_of_idle_gates(note: AuditNote) -> None:
    for name in filter(note.unchecked.__contains__, note.settings.fail_on):
        log.warning("--fail-on: %s was not checked: %s.", name, note.unchecked[name])


def _report_crashes(store: Store) -> bool:
    query = """SELECT count(*), min(id), json_extract(details, '$.crash') FROM audit_pages
               WHERE instr(details, '"crash":"') AND json_extract(details, '$.crash') NOT NULL"""
    count, first, crash = store.sql.execute(query).fetchone()
    if count:
        log.error(
            "sitecomb itself failed to audit %s %s (%s). The sitemap is not affected. %s",
            "1 page," if count == 1 else f"{count:,} pages, such as",
            *(url_of(store, first), crash, ADVICE),
        )
    return bool(count)


def _result(note: AuditNote) -> AuditResult:
    checks = [
        CheckResult(name, CHECKS[name].severity, CHECKS[name].title, t.findings, t.pages, t.clicks)
        for name, t in note.tallies.items()
        if t.findings
    ]
    totals: Counter[str] = Counter()
    for check in checks:
        totals[check.severity] += check.findings
    return AuditResult(
        errors=totals[Severity.ERROR],
        warnings=totals[Severity.WARNING],
        notes=totals[Severity.NOTE],
        checks=checks,
        failed_on=failing_checks(note.settings.fail_on, [check.id for check in checks]),
        passed=note.passed,
        not_checked=[NotChecked(*pair) for pair in note.unchecked.items()],
    )
