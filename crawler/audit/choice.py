"""Which checks an audit runs, and why it leaves out the others."""

from collections.abc import Collection

from crawler.audit.check import AUDIT, CHECK_EXTERNAL, AuditedSite, Check
from crawler.settings.audit import ALL_CHECKS, Audit

NEEDS_NEW_CRAWL = "it needs a crawl by this release"
# What these look for may be on the pages that are still queued.
_NEED_WHOLE_CRAWL = frozenset(
    {"sitemap-orphan", "sitemap-stray", "nofollow-only", "linked-from-non-indexable"}
)


def is_asked_for(check: Check, settings: Audit) -> bool:
    if check.id in settings.skip_check:
        return False
    named = {*settings.add_check, *settings.fail_on}
    return not check.is_optional or check.id in named or ALL_CHECKS in named


def obstacle(check: Check, site: AuditedSite, gathered_for: Collection[str]) -> str | None:
    """Why the check cannot run, if so. The crawl read the facts of those in `gathered_for`."""
    if not is_asked_for(check, site.settings):
        is_skipped = check.id in site.settings.skip_check
        return "--skip-check names it" if is_skipped else "it needs --add-check"
    is_given = {AUDIT: site.crawl.is_audited, CHECK_EXTERNAL: site.settings.check_external}
    if not is_given.get(check.needs, True):
        return f"it needs {check.needs}"
    if check.needs and check.id not in gathered_for:
        return NEEDS_NEW_CRAWL
    if site.crawl.phase != "closed" and check.id in _NEED_WHOLE_CRAWL:
        return "it needs a finished crawl"
    return None
