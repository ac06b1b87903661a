"""What --notify and --heartbeat do at the start of a run and at its end."""

import time
from pathlib import Path

from crawler.errors import Exit
from crawler.notices.delivery import deliver
from crawler.notices.heartbeat import ping
from crawler.notices.message import notice_of
from crawler.notices.receivers import check_urls, split_urls
from crawler.notices.unsent import Unsent
from crawler.publish.summary import Summary
from crawler.settings.all import Settings
from crawler.store.location import default_state_path, named_site

_LONGEST_SECONDS = 30
_SECONDS_WHEN_STOPPED = 5  # whoever sent the signal is waiting


def begin(settings: Settings) -> None:
    """Raises UsageError for a URL that cannot work. A dry run goes no further than that."""
    watch = settings.watch
    if watch.heartbeat and not settings.guard.dry_run:
        ping(watch.heartbeat, "start", settings.network)
    if watch.notify:
        check_urls(split_urls(watch.notify))


def end(settings: Settings, summary: Summary, config: Path | None = None) -> None:
    """`config` names the run if no site does."""
    if settings.guard.dry_run:
        return
    watch, site = settings.watch, named_site(settings)
    if watch.notify:
        unsent = Unsent(_unsent_folders(settings, site))
        name = summary.site or site or str(config or settings.output.out.absolute())
        if notice := notice_of(summary, name, int(time.time())):
            unsent.add(notice)  # first, so that a kill while sending loses nothing
        is_stopped = summary.exit_code is Exit.TERMINATED
        seconds = _SECONDS_WHEN_STOPPED if is_stopped else _LONGEST_SECONDS
        if summary.exit_code is not Exit.INTERRUPTED:
            seconds_each = min(seconds, settings.network.timeout)
            deliver(unsent, notice, split_urls(watch.notify), seconds_each)
    if watch.heartbeat:
        has_failed = summary.exit_code or summary.hook_failed or summary.error_after_publish
        ping(watch.heartbeat, "fail" if has_failed else "success", settings.network)


def _unsent_folders(settings: Settings, site: str | None) -> list[Path]:
    """The user's own state folder stands in when that of --state cannot be written."""
    default = default_state_path(site or "", settings.output.out, settings.output.name)
    states = filter(None, (settings.run.state, default))
    return [state.parent / f".{state.name}.unsent" for state in states]
