"""Getting a run's notice, and those left from earlier runs, to each receiver once."""

import logging
from collections.abc import Sequence

from crawler.notices.message import Notice, message_of
from crawler.notices.receivers import MISUSES, attempt, label
from crawler.notices.unsent import Unsent, mark_of

log = logging.getLogger(__name__)


def deliver(unsent: Unsent, current: Notice | None, urls: Sequence[str], seconds: float) -> None:
    """A notice knows who has it, not who lacks it, so that a corrected URL gets what it missed."""
    if not unsent.notices:
        return
    marks = {url: mark_of(url) for url in urls}
    due = {url: [n for n in unsent.notices if marks[url] not in n.sent_to] for url in urls}
    jobs = [(url, message_of(notices, current)) for url, notices in due.items() if notices]
    for url, problem in attempt(jobs, seconds) if jobs else ():
        for notice in () if problem else due[url]:
            notice.sent_to.append(marks[url])
        saved = [unsent.save(notice) for notice in due[url]]
        if problem and problem not in MISUSES:
            fate = "It goes with the next run" if all(saved) else "Nor could it be saved for later"
            log.error("%s: the message was not sent: %s. %s.", label(urls, url), problem, fate)
    for notice in unsent.notices:
        if set(marks.values()) <= set(notice.sent_to):
            unsent.remove(notice)
