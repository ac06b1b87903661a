"""Whether a crawl that has ended may be published later, as someone has reviewed it."""

import time
from typing import Literal, NamedTuple

from crawler.engine.plan import Plan
from crawler.engine.resume import changed_settings, spoiling_answers, why_not_resume
from crawler.errors import UsageError
from crawler.publish import upkeep
from crawler.publish.baseline import files_stamp
from crawler.publish.layout import make_layout
from crawler.publish.summary import Outcome
from crawler.store.database import Store
from crawler.store.notes import CrawlNote, PublishNote

REPLACED = (
    "Another run has changed the crawl or the sitemap since you reviewed it. Look at it again."
)


class Standing(NamedTuple):
    # An "outdated" crawl can be revised from its own answers. A "stale" one cannot.
    stage: Literal["unfinished", "stale", "outdated", "published", "ready"]
    reason: str = ""


def review_mark(store: Store, crawl: CrawlNote) -> str:
    """It differs once either side of the comparison does."""
    return f"{crawl.number}-{(store.load(PublishNote) or PublishNote()).files_stamp}"


def standing_of(plan: Plan, store: Store, crawl: CrawlNote) -> Standing:
    if crawl.phase != "closed":
        return Standing("unfinished", "The crawl has not finished.")
    changed = changed_settings(crawl.settings, plan.shape)
    is_live = (upkeep.last_run(store) or (0, ""))[1] in (Outcome.PUBLISHED, Outcome.UNCHANGED)
    stamp, known = _stamp(plan, crawl.site), (store.load(PublishNote) or PublishNote()).files_stamp
    if stamp != known and crawl.site != plan.site.base:  # a run adopts files by the address given
        stamp = _stamp(plan, plan.site.base)
    is_touched = stamp != known and (is_live or bool(stamp))
    if is_live and not (changed or is_touched):
        return Standing("published")
    spoiling = spoiling_answers(changed, crawl.stripped, plan.settings.reading.strip_param)
    age = time.time() - crawl.asked_until
    if why_not_resume(spoiling, age, site_moved=False, robots_changed=False):
        fault = f"had other settings ({', '.join(spoiling)})" if spoiling else "is too old"
        return Standing("stale", f"This crawl {fault}. Crawl the site again before you publish.")
    if changed:
        return Standing("outdated", "Your latest changes are not yet applied to this crawl.")
    if is_touched:
        return Standing("outdated", "The sitemap's files have been changed since this crawl.")
    return Standing("ready")


def reviewed_crawl(store: Store, plan: Plan, mark: str) -> CrawlNote:
    """Raises UsageError unless publishing it would do just what the review showed."""
    crawl = store.load(CrawlNote)
    if crawl is None or review_mark(store, crawl) != mark:
        raise UsageError(REPLACED)
    standing = standing_of(plan, store, crawl)
    if standing.stage != "ready":
        raise UsageError(standing.reason or "This crawl has been published already.")
    return crawl


def _stamp(plan: Plan, site: str) -> str:
    output = plan.settings.output
    return files_stamp(output.out, make_layout(output, plan.settings.scope.engine, site))
