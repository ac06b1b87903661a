"""The audit's part in `sitecomb crawl`."""

import math
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from crawler import runtime
from crawler.api.run import locked_store
from crawler.audit.analysis import make_audit, remember_settings
from crawler.audit.catalogue import CHECKS
from crawler.audit.check import AuditedSite
from crawler.audit.options import check_options, failing_checks
from crawler.audit.probing.prober import probe_all
from crawler.audit.tables.note import AuditNote
from crawler.cli.terminal import counted, plain, styled
from crawler.engine.plan import Plan
from crawler.errors import Exit, SitecombError
from crawler.model import Severity
from crawler.publish.summary import AuditResult, CheckResult, Outcome, Summary
from crawler.store.database import Store
from crawler.store.notes import CrawlNote

_STYLES: dict[str, str] = {Severity.ERROR: "red", Severity.WARNING: "yellow", Severity.NOTE: "dim"}


@contextmanager
def audited_store(plan: Plan, summary: Summary) -> Iterator[Store]:
    """The locked store. A crawl that finishes inside the block is audited, published or not."""
    check_options(plan.settings.audit)
    if plan.settings.audit.report:
        from crawler.web.write import check_report_folder

        check_report_folder(plan.settings.audit.report)
    deadline = time.monotonic() + (plan.settings.pace.max_time or math.inf)
    with locked_store(plan) as store:
        earlier = store.load(CrawlNote)
        try:
            yield store
        except SitecombError:
            if store.load(CrawlNote) != earlier:
                _audit(plan, store, summary, deadline)
            raise
        _audit(plan, store, summary, deadline)


def _audit(plan: Plan, store: Store, summary: Summary, deadline: float) -> None:
    crawl, settings = store.load(CrawlNote), plan.settings.audit
    if crawl is None or crawl.phase != "closed" or summary.outcome is Outcome.UNFINISHED:
        return
    site = AuditedSite(store, crawl, settings, plan.settings.scope.engine)
    if settings.fact_options is None:
        remember_settings(site)
        return
    summary.audit = _result(make_audit(site, lambda: runtime.run(probe_all(site, plan, deadline))))
    if settings.report:
        from crawler.web.write import write_report

        summary.audit.report = str(write_report(store, crawl, settings.report))
    if summary.audit.failed_on and summary.exit_code is Exit.DONE:
        summary.exit_code = Exit.FINDINGS


def _result(note: AuditNote) -> AuditResult:
    checks = [
        CheckResult(name, CHECKS[name].severity, CHECKS[name].title, tally.findings, tally.pages)
        for name, tally in note.tallies.items()
        if tally.findings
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
    )


def audit_lines(audit: AuditResult) -> Iterator[str]:
    yield ""
    totals = (audit.errors, "error"), (audit.warnings, "warning"), (audit.notes, "note")
    yield f"{styled('Audit:', 'bold')} {', '.join(counted(*total) for total in totals)}"
    width = max((len(f"{check.findings:,}") for check in audit.checks), default=0)
    for check in audit.checks:
        severity = styled(f"{check.severity:<7}", _STYLES[check.severity])
        where = f", on {counted(check.pages, 'page')}" if check.pages else ""
        about = styled(f"({check.id}{where})", "dim")
        yield f"  {severity} {check.findings:>{width},} {check.title} {about}"
    if audit.report:
        yield f"Report: {plain(audit.report)}"
    elif audit.checks:
        yield "`sitecomb report DIR` and `sitecomb export findings` name the pages to edit."
