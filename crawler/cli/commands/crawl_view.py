"""A run's summary as text."""

from collections.abc import Iterator, Mapping, Sequence

from crawler.cli.terminal import counted, plain, styled
from crawler.cli.text import wrapped
from crawler.model import VERDICT_LABELS, ChangeKind, Rule, Severity, Verdict
from crawler.publish.changes import Change
from crawler.publish.guard import PATIENCE_RUNS
from crawler.publish.summary import (
    Alert,
    AuditResult,
    BudgetSummary,
    Outcome,
    Question,
    Summary,
    TemplateSummary,
    alert_lines,
)

_SHOWN_FILES = 6
_MAY_PASS = {Verdict.CLIENT_ERROR, Verdict.REDIRECTED, Verdict.EXTERNAL}
_STYLES: dict[str, str] = {Severity.ERROR: "red", Severity.WARNING: "yellow", Severity.NOTE: "dim"}
_CAUSES = {
    Rule.PATTERN: "by --exclude",
    Rule.NOT_INCLUDED: "not in --include",
    Rule.OMITTED: "by --omit",
    Rule.ACTION: "links that act, such as add to cart",
    Rule.NOFOLLOW: "behind nofollow",
    Rule.UNLINKED: "not linked",
    Rule.STRIPPED: "with a stripped parameter",
    Rule.MAX_DEPTH: "past --max-depth",
    Rule.MAX_URLS: "past --max-urls",
    Rule.BUDGET: "new, and waiting for the next run's --budget",
    Rule.URL_LENGTH: "too long",
    Rule.REDIRECT_LIMIT: "after too many redirects",
}
_MARKS = {
    ChangeKind.ADDED: ("+", "green"),
    ChangeKind.REMOVED: ("-", "red"),
    ChangeKind.CHANGED: ("~", "yellow"),
}


def change_line(change: Change) -> str:
    reason = styled(f"  {plain(change.reason)}", "dim") if change.reason else ""
    return f"{styled(*_MARKS[change.kind])} {plain(change.url)}{reason}"


def summary_lines(summary: Summary, changes: Sequence[Change]) -> Iterator[str]:
    unchanged = f", {summary.not_modified:,} not modified" if summary.not_modified else ""
    work = f"{counted(summary.requests, 'request')}{unchanged}, {summary.seconds:,.1f} s"
    yield f"{styled(summary.site or '', 'bold')}  {styled(work, 'dim')}"
    if summary.redirected_from:
        yield f"{summary.redirected_from} redirects there, so that is the site."
    if summary.outcome is not Outcome.UNFINISHED:
        yield ""
        yield from _counts(summary)
        yield from _budget(summary.budget)
        yield from _changes(summary, changes)
        yield from _template(summary.template)
    for trap in summary.traps:
        yield ""
        yield f"Trap ({trap.kind.replace('_', ' ')}): {plain(trap.pattern)}"
        yield f"  To skip it from the start: {plain(trap.advice)}"
    yield from _questions(summary.questions)
    if summary.files:
        yield ""
        yield from file_lines(summary)
    if summary.robots_line:
        yield ""
        yield "Add this line to robots.txt:"
        yield f"  {summary.robots_line}"
    if summary.audit:
        yield from audit_lines(summary.audit)
    if summary.alerts:
        yield ""
        yield from alerts_lines(summary.alerts)


def alerts_lines(alerts: Sequence[Alert]) -> Iterator[str]:
    for alert in alerts:
        headline, *details = alert_lines(alert)
        yield styled(headline, "green" if alert.state == "over" else "yellow")
        yield from details


def audit_lines(audit: AuditResult) -> Iterator[str]:
    yield ""
    totals = (audit.errors, "error"), (audit.warnings, "warning"), (audit.notes, "note")
    yield f"{styled('Audit:', 'bold')} {', '.join(counted(*total) for total in totals)}"
    width = max((len(f"{check.findings:,}") for check in audit.checks), default=0)
    for check in audit.checks:
        severity = styled(f"{check.severity:<7}", _STYLES[check.severity])
        where = f", on {counted(check.pages, 'page')}" if check.pages else ""
        clicks = f", {counted(check.clicks, 'click')}" if check.clicks else ""
        about = styled(f"({check.id}{where}{clicks})", "dim")
        yield f"  {severity} {check.findings:>{width},} {check.title} {about}"
    passed = f"{counted(len(audit.passed), 'check')} passed"
    yield styled(f"  {passed}, {len(audit.not_checked):,} not checked", "dim")
    if baseline := audit.baseline:
        counts = f"{counted(baseline.new, 'new finding')}, {baseline.known:,} known"
        yield f"{styled('Against the baseline:', 'bold')} {counts}"
        for each in baseline.findings:
            yield f"  {each.check}  {plain(each.subject)}  {styled(plain(each.detail), 'dim')}"
        if more := baseline.new - len(baseline.findings):
            yield styled(f"  and {more:,} more", "dim")
    if audit.report:
        yield f"Report: {plain(audit.report)}"
    elif audit.checks:
        yield "`sitecomb report DIR` and `sitecomb export findings` name the pages to edit."


def held_back_message(summary: Summary) -> str:
    reasons = " ".join(summary.reasons)
    if summary.outcome is Outcome.UNFINISHED:
        return f"{reasons} Nothing was published."
    if summary.removed_by_verdict:
        reasons += f" Dropped: {_by_verdict(summary.removed_by_verdict)}."
    if summary.added or summary.removed:
        reasons += " `sitecomb diff` lists the URLs."
    reasons += " To publish all the same, run again with --force."
    if summary.removed_by_verdict.keys() & _MAY_PASS:
        reasons += (
            " Pages that stay gone or redirected pass by themselves after"
            f" {PATIENCE_RUNS} runs over two days."
        )
    return f"The published sitemap was kept. {reasons}"


def _counts(summary: Summary) -> Iterator[str]:
    own = dict(summary.left_out)
    external, left_out = own.pop(Verdict.EXTERNAL, 0), sum(own.values())
    width = len(f"{max(summary.listed, left_out, external):,}") + 2
    grace = f" ({summary.in_grace:,} unreachable or unlinked, within their grace period)"
    yield styled(f"{summary.listed:>{width},} listed", "green") + (
        grace if summary.in_grace else ""
    )
    if left_out:
        yield f"{left_out:>{width},} left out  {styled('(`sitecomb why URL` explains any)', 'dim')}"
    for verdict, count in sorted(own.items(), key=lambda pair: -pair[1]):
        yield f"{count:>{width + 4},} {VERDICT_LABELS[verdict]}"
        for rule, some in summary.excluded_by_rule.items() if verdict is Verdict.EXCLUDED else ():
            yield f"{some:>{width + 8},} {_CAUSES.get(rule, rule.replace('_', ' '))}"
    if external:
        yield f"{external:>{width},} external {'URL' if external == 1 else 'URLs'} linked to"


def _budget(budget: BudgetSummary | None) -> Iterator[str]:
    if budget and budget.is_applied:
        yield ""
        yield (
            f"Budget: {budget.requests:,} of {budget.limit:,} requests in all;"
            f" {counted(budget.fetched, 'URL')} fetched, {budget.stored:,} from stored facts."
        )
        if budget.stored:
            days = budget.oldest_fact_days
            age = counted(round(days), "day") if days >= 1 else counted(round(24 * days), "hour")
            age = age if 24 * days >= 1 else "under an hour"
            yield f"The oldest fact is {age} old ({budget.oldest_fact})."


def _questions(questions: Sequence[Question]) -> Iterator[str]:
    if questions:
        yield ""
        yield styled("Needs a look:", "yellow")
    for question in questions:
        yield from wrapped(question.text, indent=2).splitlines()
        if question.flag:
            yield f"    {styled(plain(question.flag), 'bold')}"


def _changes(summary: Summary, changes: Sequence[Change]) -> Iterator[str]:
    if not summary.previously_listed:
        return
    yield ""
    total = summary.added + summary.removed + summary.changed
    if not total:
        yield "No URL was added, removed or changed."
        return
    yield f"{summary.added:,} added, {summary.removed:,} removed, {summary.changed:,} changed:"
    yield from (f"  {change_line(change)}" for change in changes)
    if total > len(changes):
        yield f"  and {total - len(changes):,} more: `sitecomb diff` lists them all"


def _template(template: TemplateSummary) -> Iterator[str]:
    if template.pages:
        changed = (
            f"{counted(template.blocks, 'block')} changed on {counted(template.pages, 'page')}"
        )
        yield f"Taken for the template, which moves no date: {changed}, such as"
        yield from (styled(f"  {plain(text)}", "dim") for text in template.examples)


def file_lines(summary: Summary) -> Iterator[str]:
    wrote = "Would write" if summary.outcome is Outcome.DRY_RUN else "Wrote"
    files = sorted(summary.files, key=lambda file: not file.changed)
    for file in files[:_SHOWN_FILES]:
        size = f"{file.bytes / 1e6:.1f} MB" if file.bytes >= 1e6 else f"{file.bytes / 1e3:.1f} kB"
        entries = counted(file.urls, "sitemap" if file.is_index else "URL")
        facts = styled(f"({entries}, {size})", "dim")
        yield f"{wrote if file.changed else 'Unchanged:'} {plain(file.path)} {facts}"
    if len(files) > _SHOWN_FILES:
        yield f"and {counted(len(files) - _SHOWN_FILES, 'more file')}"
    if summary.indexnow_sent:
        yield f"Sent {counted(summary.indexnow_sent, 'URL')} to IndexNow."


def _by_verdict(counts: Mapping[Verdict, int]) -> str:
    return ", ".join(f"{count:,} {VERDICT_LABELS[verdict]}" for verdict, count in counts.items())
