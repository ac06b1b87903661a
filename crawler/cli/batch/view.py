"""Several sites' results as text, and as one exit code."""

import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from crawler.api.ending import outcome_of
from crawler.cli.batch.child import SiteResult
from crawler.cli.terminal import counted, plain, styled
from crawler.cli.text import outcome_label
from crawler.errors import Exit
from crawler.publish.summary import Outcome, Summary

# The gravest first: a site that was not crawled, then one not published, then one with faults.
_GRAVITY = (
    Exit.TERMINATED,
    Exit.INTERRUPTED,
    Exit.FAILED,
    Exit.USAGE,
    Exit.HELD_BACK,
    Exit.FINDINGS,
    Exit.LOCKED,
    Exit.DONE,
)


def gravest(codes: Iterable[Exit]) -> Exit:
    return min(codes, key=_GRAVITY.index, default=Exit.DONE)


def site_lines(result: SiteResult, *, quiet: bool) -> Iterator[str]:
    """A site's lines stand together. With `quiet` there are none unless it needs attention."""
    summary, printed = result.summary, result.printed.strip("\n")
    if quiet and not printed:
        return
    outcome = styled(outcome_label(outcome_of(summary)), "red" if summary.exit_code else "green")
    name = styled(plain(str(result.config)), "bold")
    yield f"{name}: {', '.join([outcome, *_figures(summary)])}"
    for warning in () if quiet else map(plain, summary.warnings):
        if warning not in printed:
            yield f"    {styled('warning:', 'yellow')} {warning}"
    if printed:
        yield textwrap.indent(printed, "    ")


def closing_line(results: Sequence[SiteResult], total: int) -> str:
    counts = Counter(outcome_label(outcome_of(result.summary)) for result in results)
    counts["not started"] = total - len(results)
    parts = ", ".join(f"{count:,} {outcome}" for outcome, count in counts.most_common() if count)
    return f"{counted(total, 'site')}: {parts}."


def _figures(summary: Summary) -> Iterator[str]:
    if summary.outcome in (Outcome.PUBLISHED, Outcome.UNCHANGED, Outcome.DRY_RUN):
        yield f"{summary.listed:,} listed"
        changes = {"added": summary.added, "removed": summary.removed, "changed": summary.changed}
        if summary.previously_listed:
            yield from (f"{count:,} {kind}" for kind, count in changes.items() if count)
    if still_open := sum(alert.state != "over" for alert in summary.alerts):
        yield counted(still_open, "open alert")
    if summary.seconds:
        yield f"{summary.seconds:,.1f} s"
