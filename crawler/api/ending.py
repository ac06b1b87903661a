"""Making a run's end known, however it comes: to `status`, --notify and --heartbeat."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from crawler.engine.workers.crashes import describe_crash
from crawler.errors import Exit, Terminated
from crawler.publish.summary import Outcome, Summary
from crawler.runtime import Stop
from crawler.settings.all import Settings
from crawler.store.last_run import INTERRUPTED, Ending, note_end
from crawler.store.location import expected_state_path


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
        code, reason = Exit.FAILED, f"sitecomb itself failed: {describe_crash(error)}."
    summary.exit_code, summary.reasons = code, [reason]
    if summary.outcome not in (Outcome.PUBLISHED, Outcome.UNCHANGED):
        summary.outcome = Outcome.FAILED


def outcome_of(summary: Summary) -> str:
    is_stopped = summary.exit_code in (Exit.INTERRUPTED, Exit.TERMINATED)
    return INTERRUPTED if is_stopped else summary.outcome.value


def announce_end(settings: Settings, summary: Summary, config: Path | None = None) -> None:
    # A trial is not the nightly run, and behind a lock the record is the other run's.
    is_own = not settings.guard.dry_run and summary.exit_code is not Exit.LOCKED
    if is_own and (state := summary.state or expected_state_path(settings)):
        ending = Ending(int(time.time()), outcome_of(summary), summary.exit_code, summary.reasons)
        note_end(Path(state), ending)
    if settings.watch.is_on:
        from crawler.notices.watch import end

        end(settings, summary, config)
