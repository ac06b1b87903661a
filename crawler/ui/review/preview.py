"""What publishing a site's latest crawl would do."""

from dataclasses import replace

from msgspec import Struct

from crawler.api.review import review_mark, standing_of
from crawler.engine.features import Features
from crawler.engine.plan import Plan, make_plan
from crawler.engine.resume import changed_settings
from crawler.errors import SitecombError, UsageError
from crawler.model import CHANGES, ChangeKind, Rule, Verdict
from crawler.net.lists import STANDARD_INPUT
from crawler.publish import changes, history
from crawler.publish.comparison import Comparison
from crawler.publish.summary import Outcome
from crawler.sites.configs import SiteConfig
from crawler.store.crawls import OMITTED_BY
from crawler.store.database import Store
from crawler.store.notes import CrawlNote, PublishNote
from crawler.urls.patterns import is_one_page

NO_FOLDER = (
    "This site's config names no folder for its sitemap, so it depends on where a command is run."
    ' Add a line such as out = "public".'
)


class Preview(Struct, kw_only=True):
    stage: str  # as of `Standing`, or "busy"
    reason: str = ""
    mark: str = ""  # names what is shown, in the requests that follow
    crawled_at: int = 0
    listed: int = 0
    published: int = 0
    changes: dict[ChangeKind, int] = {}
    struck: dict[str, int] = {}  # pages, by each pattern that is more than an address
    objections: list[str] = []  # the guard's
    can_download: bool = False
    folder: str | None = None  # None: see NO_FOLDER
    has_hook: bool = False
    hook_is_due: bool = False


def plan_of(config: SiteConfig) -> Plan:
    """It reads the files that the config names, as a run does."""
    start = config.settings.start
    try:
        if config.problem:
            raise UsageError(config.problem)
        if STANDARD_INPUT in (*start.url, *start.seeds):
            raise UsageError("The app has no standard input to read URLs from. Name a file.")
        return make_plan(config.settings, Features())
    except SitecombError as error:
        raise UsageError(str(error)) from None


def obeys_config(plan: Plan, crawl: CrawlNote) -> bool:
    return crawl.phase == "closed" and not changed_settings(crawl.settings, plan.shape)


def preview_of(plan: Plan, store: Store, crawl: CrawlNote) -> Preview:
    settings, published = plan.settings, store.load(PublishNote) or PublishNote()
    stage, reason = standing_of(plan, store, crawl)
    preview = Preview(stage=stage, reason=reason)
    if stage == "unfinished":
        return preview
    preview.mark, preview.crawled_at = review_mark(store, crawl), crawl.asked_until
    preview.listed, outcome = store.sql.execute(
        "SELECT listed, outcome FROM runs WHERE crawl = ?", (crawl.number,)
    ).fetchone() or (0, None)
    preview.published, preview.struck = history.count_published(store), _count_struck(store)
    is_live = outcome in (Outcome.PUBLISHED, Outcome.UNCHANGED)  # its changes are in the past
    counts = {} if is_live else changes.count_changes(store)
    if stage == "ready" and outcome == Outcome.ROLLED_BACK:
        preview.reason = "The sitemap of this crawl was published, and then rolled back."
    preview.changes = {kind: counts.get(kind, 0) for kind in CHANGES}
    preview.can_download = obeys_config(plan, crawl) and preview.listed > 0
    preview.folder = str(settings.output.out) if settings.output.out.is_absolute() else None
    preview.has_hook = bool(settings.notify.on_publish)
    preview.hook_is_due = preview.has_hook and published.hook_is_due
    if stage == "ready" and preview.listed and not settings.guard.force:
        comparison = Comparison(
            store, crawl, published, is_list=settings.start.list, omitted=settings.scope.omit
        )
        comparison.recall_changes()
        guard = replace(settings.guard, dry_run=False)
        preview.objections = comparison.objections(preview.listed, guard)
    return preview


def _count_struck(store: Store) -> dict[str, int]:
    query = "SELECT evidence, count(*) FROM visits WHERE verdict = ? AND rule = ? GROUP BY 1"
    rows = store.sql.execute(query, (Verdict.EXCLUDED, Rule.OMITTED))
    counts = ((evidence.removeprefix(OMITTED_BY), count) for evidence, count in rows)
    return {pattern: count for pattern, count in counts if not is_one_page(pattern)}
