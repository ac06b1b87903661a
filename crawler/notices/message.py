"""What a run has to tell, and its wording."""

import os
import re
import shlex
from collections.abc import Iterator, Sequence

from msgspec import Struct

from crawler.errors import Exit
from crawler.model import VERDICT_LABELS
from crawler.publish.summary import Outcome, Summary, alert_lines
from crawler.text import plain, timestamp

_LONGEST_LINE = 1_000
# Chat services ring everyone for these, even in plain text.
_MENTION = re.compile(r"(?i)@(?=(?:everyone|here|channel|all|room)\b)|(?<=<)@")


class Notice(Struct, kw_only=True):
    """One run's news. It is stored until every receiver has it: only add fields, with defaults."""

    at: int
    title: str
    lines: list[str]
    is_good: bool = False
    sent_to: list[str] = []  # the marks of receivers


class Message(Struct, frozen=True):
    title: str
    body: str
    is_good: bool


def notice_of(summary: Summary, name: str, now: int) -> Notice | None:
    """None if the run has nothing to tell. An alert is told when it begins and when it is over."""
    new = [alert for alert in summary.alerts if alert.state == "new"]
    over = [alert for alert in summary.alerts if alert.state == "over"]
    troubles = list(_troubles(summary))
    topics = [topic for topic, _ in troubles]
    for alerts, wording in ((new, "{} new alert{}"), (over, "{} alert{} over")):
        if alerts:
            topics.append(wording.format(len(alerts), "s" * (len(alerts) > 1)))
    if not topics:
        return None
    lines = [plain(line) for _, details in troubles for line in details]
    lines += [line for alert in (*new, *over) for line in alert_lines(alert)]
    return Notice(
        at=now,
        title=_inert(plain(f"{name}: {', '.join(topics)}")),
        lines=[_inert(line) for line in lines],
        is_good=not troubles and not new,
    )


def message_of(notices: Sequence[Notice], current: Notice | None) -> Message:
    """One message for all that a receiver lacks. `notices` are in order, and the latest leads."""
    parts = []
    for notice in reversed(notices):
        late = f"Could not be sent at {timestamp(notice.at)}: {notice.title}"
        parts.append("\n".join(notice.lines if notice is current else [late, *notice.lines]))
    latest = notices[-1]
    title = f"sitecomb: {latest.title}{'' if latest is current else ' (sent late)'}"
    return Message(title, "\n\n".join(parts), all(notice.is_good for notice in notices))


def _troubles(summary: Summary) -> Iterator[tuple[str, list[str]]]:
    if summary.exit_code is Exit.INTERRUPTED:
        return  # whoever pressed Ctrl-C knows
    if summary.outcome is Outcome.HELD_BACK:
        dropped = [f"  {n:,} {VERDICT_LABELS[v]}" for v, n in summary.removed_by_verdict.items()]
        lines = ["The published sitemap was kept.", *summary.reasons, *dropped]
        if summary.state:
            state = shlex.quote(os.path.realpath(summary.state))
            lines.append(f"See: sitecomb diff --state {state}")
        yield "held back", [*lines, "To publish all the same, run again with --force."]
    elif summary.outcome is Outcome.UNFINISHED:
        yield "unfinished", [*summary.reasons, "The published sitemap was kept."]
    elif summary.outcome is Outcome.FAILED or summary.reasons:
        yield "failed", [*summary.reasons, f"The run failed with exit code {summary.exit_code:d}."]
    if summary.error_after_publish:
        yield "published, then cut short", [summary.error_after_publish]
    if summary.audit and summary.audit.failed_on:
        yield "audit failed", [f"--fail-on: the audit found {', '.join(summary.audit.failed_on)}."]
    if summary.hook_failed:  # what it printed may be secret
        yield "--on-publish failed", ["The --on-publish command failed. The next run tries again."]
    elif summary.indexnow_pending:
        waiting = f"URLs that IndexNow has yet to accept: {summary.indexnow_pending:,}."
        yield "IndexNow failed", [f"{waiting} They go with the next run."]


def _inert(line: str) -> str:
    cut = line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}…"
    return _MENTION.sub("@\u2060", cut.encode(errors="replace").decode())
