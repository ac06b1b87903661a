"""What a run did. This is the document that `--json` prints: add keys, never change one."""

from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct, field, to_builtins

from crawler.errors import Exit, SitecombError
from crawler.model import Rule, Verdict
from crawler.store.notes import Note
from crawler.text import plain
from sitemap_writer.writing.workspace import SitemapFile

INTERRUPTED_AFTER_PUBLISH = "Interrupted. The sitemap had been published by then."


class Outcome(StrEnum):
    PUBLISHED = "published"
    UNCHANGED = "unchanged"
    DRY_RUN = "dry_run"
    HELD_BACK = "held_back"
    UNFINISHED = "unfinished"
    FAILED = "failed"
    ROLLED_BACK = "rolled_back"  # only afterwards, in the log of runs


class Frozen(Struct, frozen=True):
    """A value that the library hands out."""

    def as_dict(self) -> dict[str, Any]:
        """As the command's JSON has it."""
        fields: dict[str, Any] = to_builtins(self)
        return fields


class File(Frozen, frozen=True):
    path: str
    urls: int  # of an index, its sitemaps
    bytes: int
    changed: bool
    is_index: bool


def files_in(folder: Path, files: Iterable[SitemapFile]) -> list[File]:
    return [File(str(folder / f.name), f.urls, f.bytes, f.changed, f.is_index) for f in files]


class TrapSummary(Frozen, frozen=True):
    kind: str
    pattern: str
    advice: str


class TemplateSummary(Frozen, frozen=True):
    """The changes that were taken for the template's, and so moved no date."""

    blocks: int = 0
    pages: int = 0
    examples: list[str] = []


class BudgetSummary(Frozen, frozen=True, kw_only=True):
    limit: int
    is_applied: bool  # not to a first crawl
    requests: int  # of every kind, and with those of the crawl that this run resumed
    fetched: int
    stored: int
    waiting: int  # new URLs
    oldest_fact: str | None  # a timestamp in UTC
    oldest_fact_days: float


class Question(Frozen, frozen=True):
    """Something that only the user can decide."""

    kind: str
    urls: int
    text: str
    flag: str | None  # settles it; quoted for the shell


class CheckResult(Frozen, frozen=True):
    id: str
    severity: str
    title: str
    findings: int
    pages: int  # to edit
    clicks: int | None = None  # at stake, if Search Console shows any


class NotChecked(Frozen, frozen=True):
    id: str
    reason: str


class NewFinding(Frozen, frozen=True):
    check: str
    subject: str
    detail: str


class BaselineResult(Frozen, frozen=True):
    """How the findings that --fail-on names compare with those of --baseline."""

    known: int
    new: int
    findings: list[NewFinding]  # the first new ones of each check


class AuditResult(Frozen, frozen=True, kw_only=True):
    errors: int
    warnings: int
    notes: int
    checks: list[CheckResult]  # those with findings, in the order in which to fix them
    failed_on: list[str]  # the checks whose findings --fail-on names
    report: str | None = None
    baseline: BaselineResult | None = None
    passed: list[str] = []
    not_checked: list[NotChecked] = []


class Alert(Frozen, frozen=True, kw_only=True):
    """Something that is wrong with the site and once was not."""

    kind: str  # with the section, it is the same alert from run to run
    state: Literal["new", "open", "over"]
    section: str | None = None
    count: int = 0
    message: str  # one line, with the cause
    urls: list[str] = []  # a few
    command: str | None = None  # shows the rest
    since: str | None = None  # a timestamp in UTC


class AlertsNote(Note, kw_only=True):
    """The alerts that are open."""

    stored_as = "AlertsNote"

    alerts: list[Alert] = field(default_factory=list)


def alert_lines(alert: Alert) -> list[str]:
    """The alert as plain text: a headline, then its details, indented."""
    label = {"new": "New alert", "open": "Still open", "over": "Over"}[alert.state]
    details = [*alert.urls, *([f"See: {alert.command}"] if alert.command else [])]
    shown = [] if alert.state == "over" else details
    return [f"{label}: {plain(alert.message)}", *(f"  {plain(line)}" for line in shown)]


class _Fields(Struct, kw_only=True):
    outcome: Outcome = Outcome.FAILED
    exit_code: Exit = Exit.FAILED
    reasons: list[str] = []  # why nothing was published
    site: str | None = None
    redirected_from: str | None = None
    listed: int = 0
    in_grace: int = 0
    left_out: dict[Verdict, int] = {}
    excluded_by_rule: dict[Rule, int] = {}
    previously_listed: int = 0
    added: int = 0
    removed: int = 0
    changed: int = 0
    removed_by_verdict: dict[Verdict, int] = {}
    template: TemplateSummary = field(default_factory=TemplateSummary)
    traps: list[TrapSummary] = []
    questions: list[Question] = []
    files: list[File] = []
    sitemap_url: str | None = None
    robots_line: str | None = None  # the line that robots.txt lacks
    error_after_publish: str | None = None  # what cut the run short once the files were live
    hook_failed: bool = False
    indexnow_sent: int = 0
    indexnow_pending: int = 0
    audit: AuditResult | None = None
    alerts: list[Alert] = []  # those that are open, and those that ended in this run
    requests: int = 0
    not_modified: int = 0
    budget: BudgetSummary | None = None
    seconds: float = 0.0
    state: str | None = None
    warnings: list[str] = []


class Summary(_Fields):
    """Filled in as the run goes."""

    def fail(self, error: SitecombError) -> None:
        self.outcome, self.exit_code, self.reasons = Outcome.FAILED, error.exit_code, [str(error)]


class CrawlResult(_Fields, Frozen, frozen=True):  # type: ignore[misc]  # msgspec allows it
    """What a run did: the fields of `sitecomb crawl --json`. None can be set."""
