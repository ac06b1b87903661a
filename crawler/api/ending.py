"""Making a run's end known, however it comes: to `status`, --notify and --heartbeat."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from crawler.engine.workers.crashes import describe_crash
from crawler.errors import Exit, SitecombError, Terminated
from crawler.publish.summary import INTERRUPTED_AFTER_PUBLISH, Outcome, Summary
from crawler.runtime import Stop
from crawler.settings.all import Settings
from crawler.store.last_run import INTERRUPTED, Ending, note_end
from crawler.store.location import expected_state_path

log = logging.getLogger(__name__)


def announce_start(settings: Settings) -> None:
    if settings.watch.is_on:
        from crawler.notices.watch import begin

        begin(settings)


@contextmanager
def announcing_end(settings: Settings, summary: Summary) -> Iterator[None]:
    """The block puts the failures that it expects into `summary`. Signals and faults pass on."""
    try:
        yield
    except (KeyboardInterrupt, Exception) as error:
        note_abrupt_end(summary, error)
        with Stop().applied():  # the run's own would cancel the pings
            announce_end(settings, summary)
        raise
    announce_end(settings, summary)


def note_abrupt_end(summary: Summary, error: BaseException) -> None:
    if isinstance(error, KeyboardInterrupt):
        code = Exit.TERMINATED if isinstance(error, Terminated) else Exit.INTERRUPTED
        reason = "The run was stopped by a signal. The same command resumes."
    else:
        code, reason = Exit.FAILED, _in_words(error)
    if summary.outcome is Outcome.PUBLISHED:  # `reasons` and exit code 1 would say otherwise
        is_fault = code is Exit.FAILED
        summary.exit_code = summary.exit_code if is_fault else code
        summary.error_after_publish = reason if is_fault else INTERRUPTED_AFTER_PUBLISH
        return
    summary.exit_code, summary.reasons = code, [reason]
    if summary.outcome is not Outcome.UNCHANGED:
        summary.outcome = Outcome.FAILED


def note_late_failure(settings: Settings, summary: Summary, error: Exception) -> None:
    """For a run that has replaced the files."""
    summary.error_after_publish = _in_words(error)
    log.error("The sitemap was published, but a later step failed. %s", _in_words(error))
    if settings.audit.fail_on and summary.audit is None:  # a check that did not run has not passed
        summary.exit_code = Exit.FINDINGS


def _in_words(error: BaseException) -> str:
    is_expected = isinstance(error, SitecombError)
    return str(error) if is_expected else f"sitecomb itself failed: {describe_crash(error)}."


def outcome_of(summary: Summary) -> str:
    is_stopped = summary.exit_code in (Exit.INTERRUPTED, Exit.TERMINATED)
    return INTERRUPTED if is_stopped else summary.outcome.value


def announce_end(settings: Settings, summary: Summary, config: Path | None = None) -> None:
    # A trial is not the nightly run, and behind a lock the record is the other run's.
    is_own = not settings.guard.dry_run and summary.exit_code is not Exit.LOCKED
    if is_own and (state := summary.state or expected_state_path(settings)):
        reasons = [*summary.reasons, *filter(None, [summary.error_after_publish])]
        ending = Ending(int(time.time()), outcome_of(summary), summary.exit_code, reasons)
        note_end(Path(state), ending)
    if settings.watch.is_on:
        from crawler.notices.watch import end

        end(settings, summary, config)
