"""What a run did. This is the document that `--json` prints: add keys, never change one."""

from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path

from msgspec import Struct

from crawler.errors import Exit
from crawler.model import Verdict
from sitemap_writer.writing.workspace import SitemapFile


class Outcome(StrEnum):
    PUBLISHED = "published"
    UNCHANGED = "unchanged"
    DRY_RUN = "dry_run"
    HELD_BACK = "held_back"
    UNFINISHED = "unfinished"
    FAILED = "failed"


class File(Struct):
    path: str
    urls: int  # of an index, its sitemaps
    bytes: int
    changed: bool
    is_index: bool


def files_in(folder: Path, files: Iterable[SitemapFile]) -> list[File]:
    return [File(str(folder / f.name), f.urls, f.bytes, f.changed, f.is_index) for f in files]


class Trap(Struct):
    kind: str
    pattern: str
    advice: str


class CheckResult(Struct):
    id: str
    severity: str
    title: str
    findings: int
    pages: int  # to edit


class AuditResult(Struct, kw_only=True):
    errors: int
    warnings: int
    notes: int
    checks: list[CheckResult]  # those with findings, the gravest first
    failed_on: list[str]  # the checks whose findings --fail-on names
    report: str | None = None


class Summary(Struct, kw_only=True):
    outcome: Outcome = Outcome.FAILED
    exit_code: Exit = Exit.FAILED
    reasons: list[str] = []  # why nothing was published
    site: str | None = None
    redirected_from: str | None = None
    listed: int = 0
    in_grace: int = 0
    left_out: dict[Verdict, int] = {}
    previously_listed: int = 0
    added: int = 0
    removed: int = 0
    changed: int = 0
    removed_by_verdict: dict[Verdict, int] = {}
    traps: list[Trap] = []
    files: list[File] = []
    sitemap_url: str | None = None
    robots_line: str | None = None  # the line that robots.txt lacks
    hook_failed: bool = False
    indexnow_sent: int = 0
    indexnow_pending: int = 0
    audit: AuditResult | None = None
    requests: int = 0
    not_modified: int = 0
    seconds: float = 0.0
    state: str | None = None
    warnings: list[str] = []
