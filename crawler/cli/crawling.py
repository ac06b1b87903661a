"""Running a crawl for the command line, and reporting it however it ends."""

import logging
import sys
import time
from contextlib import AbstractContextManager, nullcontext

from crawler.api.features import features_for
from crawler.api.run import crawl_and_publish, locked_store
from crawler.cli.journal import Journal
from crawler.cli.progress import ProgressDisplay
from crawler.cli.summary import SHOWN_CHANGES, held_back_message, summary_lines
from crawler.cli.terminal import note, print_json, show_messages
from crawler.engine.loop import Progress
from crawler.engine.plan import Plan, make_plan
from crawler.errors import Exit, LockedError, SitecombError
from crawler.model import ChangeKind
from crawler.publish import changes as stored_changes
from crawler.publish.changes import Change
from crawler.publish.files import replace_file
from crawler.publish.notify.metrics import render_metrics
from crawler.publish.summary import Outcome, Summary
from crawler.settings.all import Settings
from crawler.settings.audit import Audit
from crawler.settings.nightly import Run
from crawler.store.database import Store

log = logging.getLogger(__name__)


def run_crawl(settings: Settings) -> int:
    run, summary, started = settings.run, Summary(), time.monotonic()
    show_messages(only_errors=run.quiet)
    journal = Journal(run.log_file, summary.warnings)
    try:
        changes = _crawl(settings, summary)
    except SitecombError as error:
        summary.outcome, summary.exit_code = Outcome.FAILED, error.exit_code
        summary.reasons, summary.seconds = [str(error)], round(time.monotonic() - started, 3)
        journal.write("ERROR", str(error))
        if not isinstance(error, LockedError):  # the figures are the other run's to write
            _write_metrics(run, summary)
        if run.json:
            print_json(summary)
        elif summary.audit:
            print("\n".join(_audit_lines(summary)), flush=True)
        raise
    except KeyboardInterrupt:
        journal.write("ERROR", "Interrupted.")
        raise
    summary.seconds = round(time.monotonic() - started, 3)
    _write_metrics(run, summary)
    lines = [*summary_lines(summary, changes), *_audit_lines(summary)]
    for line in lines:
        journal.write("INFO", line)
    if run.json:
        print_json(summary)
    elif summary.exit_code or not run.quiet:
        print("\n".join(lines))
    if summary.reasons:
        sys.stdout.flush()
        journal.write("ERROR", held_back_message(summary))
        note(held_back_message(summary), "held back", "yellow")
    elif summary.audit and summary.exit_code is Exit.FINDINGS:
        sys.stdout.flush()
        log.error("--fail-on: the audit found %s.", ", ".join(summary.audit.failed_on))
    return summary.exit_code


def _crawl(settings: Settings, summary: Summary) -> list[Change]:
    """Returns a few of the changes."""
    plan, progress = make_plan(settings, features_for(settings)), Progress()
    summary.site = plan.site.base
    display = nullcontext() if settings.run.quiet else ProgressDisplay(progress)
    opened = locked_store(plan) if settings.audit == Audit() else _audited_store(plan, summary)
    with opened as store:
        crawl_and_publish(plan, store, summary, progress, display)
        kinds = (ChangeKind.ADDED, ChangeKind.REMOVED, ChangeKind.CHANGED)
        return [
            change
            for kind in kinds
            for change in stored_changes.of_kind(store, kind, SHOWN_CHANGES)
        ]


def _audited_store(plan: Plan, summary: Summary) -> AbstractContextManager[Store]:
    from crawler.cli.auditing import audited_store

    return audited_store(plan, summary)


def _audit_lines(summary: Summary) -> list[str]:
    if summary.audit is None:
        return []
    from crawler.cli.auditing import audit_lines

    return list(audit_lines(summary.audit))


def _write_metrics(run: Run, summary: Summary) -> None:
    try:
        if run.metrics_file:
            replace_file(run.metrics_file, render_metrics(summary, time.time()))
    except OSError as error:
        log.error("Cannot write the metrics file %s: %s.", run.metrics_file, error.strerror)
