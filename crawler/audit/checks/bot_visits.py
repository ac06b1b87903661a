"""What the engines' bots fetch, by the imported access logs."""

from array import array
from collections import defaultdict
from collections.abc import Iterator

from crawler.audit.check import NOTE, WARNING, AuditedSite, CheckGroup, Hit, Material
from crawler.audit.materials import in_store
from crawler.model import DAY, DateSource, Verdict
from crawler.traffic.logs.grouping import NOT_MET, family_name, label_of
from crawler.traffic.logs.note import logs_note
from crawler.traffic.logs.period import Period, date_of, logged_period
from crawler.traffic.logs.spending import FamilyVisits, all_visits, visits_by_family
from crawler.urls.identity import split_origin
from crawler.urls.sections import readable

group = CheckGroup("Access logs")

_PATIENCE_DAYS = 7  # that the logs must cover after a page appeared or changed
_RECENT = 30 * DAY
_LEAST_WASTED, _LEAST_WASTED_SHARE = 50, 0.05

_LOGS = in_store("no access log with a bot's visit is imported", "SELECT 1 FROM bot_visits")
_LISTED = f"""
    FROM (SELECT v.id, u.key, iif(c.id IS NULL, h.lastmod, c.lastmod) AS lastmod, first_seen,
                 iif(c.id IS NULL, h.source, c.source) AS source
          FROM visits v CROSS JOIN urls u ON u.id = v.id
          LEFT JOIN changes c ON c.id = v.id LEFT JOIN history h ON h.id = v.id
          WHERE v.verdict = '{Verdict.LISTED}') p"""
_ITS_VISITS = "FROM bot_visits b WHERE b.key = p.key"
_DATED_AND_VISITED = f"SELECT 1 {_LISTED} WHERE lastmod AND EXISTS (SELECT 1 {_ITS_VISITS})"
# Where a date is that of the run that saw the change, the change came after the run before.
_CHANGED_AFTER = f"""iif(source IN ('{DateSource.EDIT}', '{DateSource.NEW}', '{DateSource.CLOCK}'),
    (SELECT max(finished_at) FROM runs WHERE finished_at < lastmod), lastmod)"""


def _deadline(period: Period) -> int:
    """Bots have had their time for what happened before this."""
    return period.days[max(0, len(period.days) - _PATIENCE_DAYS)]


def _old_enough(site: AuditedSite, condition: str = "1") -> Iterator[tuple[int, str]]:
    """The id and key of each listed page that was there in time for the logs to show a visit.

    The first crawl cannot know how old its pages are. They go by their dates, and those with none
    pass for old unless the logs had ended long before it.
    """
    store = site.store
    if not (period := logged_period(store)):
        return iter(())
    first_crawl = store.value("SELECT min(first_seen) FROM history") or site.crawl.started_at
    is_recent = first_crawl - period.end < _RECENT
    return store.sql.execute(
        f"""SELECT id, key {_LISTED} WHERE {condition} AND (first_seen <= ?1
            OR coalesce(first_seen, ?2) <= ?3 AND coalesce(lastmod <= ?1, ?4))""",
        (_deadline(period), site.crawl.started_at, first_crawl, is_recent),
    )


def _section(url: str) -> str:
    folder, _, rest = split_origin(url)[1].partition("?")[0][1:].partition("/")
    return f"/{folder}/" if rest else "/"


@group.site(
    "bot-never-fetched",
    NOTE,
    "Listed page that no engine has fetched",
    why="Engines cannot index or refresh a page that they do not fetch.",
    fix="Link to it from pages that bots visit often, and submit the sitemap.",
    tests=Material(
        "no imported access log covers a time when the listed pages existed",
        lambda site: _LOGS.is_there(site) and next(_old_enough(site), None),
    ),
)
def bot_never_fetched(site: AuditedSite) -> Iterator[Hit]:
    if not (_LOGS.is_there(site) and (period := logged_period(site.store))):
        return
    by_section: defaultdict[str, array[int]] = defaultdict(lambda: array("I"))
    # Visits that came before any crawl knew these pages may have been kept only as a sum.
    groups, since = logs_note(site.store).groups, period.end - _RECENT
    unsure = {each.family for each in groups if each.verdict == NOT_MET and each.last_at > since}
    for page, key in _old_enough(site, f"NOT EXISTS (SELECT 1 {_ITS_VISITS})"):
        if not unsure or family_name(key) not in unsure:
            by_section[_section(key)].append(page)
    logs = f"in the logs of {period}"
    for section, pages in by_section.items():
        if len(pages) == 1:
            yield Hit(pages[0], f"No visit {logs}", pages)
        else:
            detail = f"{len(pages):,} pages here have no visit {logs}"
            yield Hit(readable(section), detail, pages, is_folded=True)


@group.site(
    "bot-change-unseen",
    NOTE,
    "Page that no engine has fetched since it changed",
    why="Search results still rest on the old version.",
    fix="Submit the sitemap, whose dates tell of changes, or announce them with --indexnow-key.",
    tests=Material(
        "no imported access log has a visit to a page with a date",
        lambda site: _LOGS.is_there(site) and site.store.value(_DATED_AND_VISITED),
    ),
)
def bot_change_unseen(site: AuditedSite) -> Iterator[Hit]:
    if not (period := logged_period(site.store)):
        return
    rows = site.store.sql.execute(
        f"""SELECT id, lastmod, (SELECT max(last_at) {_ITS_VISITS}) AS last_visit {_LISTED}
            WHERE lastmod <= ? AND last_visit < lastmod AND last_visit < {_CHANGED_AFTER}""",
        (_deadline(period),),
    )
    for page, lastmod, last_visit in rows:
        dates = f"Changed on {date_of(lastmod)}, and last fetched on {date_of(last_visit)}"
        yield Hit(page, f"{dates}, by the logs of {period}", [page])


def _wasted(family: FamilyVisits) -> dict[str, int]:
    """Where the crawl did not look, only what has the shape of a facet or a trap is waste."""
    verdicts = family.by_verdict
    is_endless = (
        "?" in family.family and Verdict.LISTED not in verdicts
    ) or Verdict.TRAP in verdicts
    useful = [
        Verdict.LISTED,
        Verdict.NOT_A_PAGE,
        *([] if is_endless else [NOT_MET, Verdict.EXCLUDED]),
    ]
    return {verdict: visits for verdict, visits in verdicts.items() if verdict not in useful}


@group.site(
    "crawl-budget-wasted",
    WARNING,
    "Bots spend their visits on URLs that cannot be indexed",
    why="Those visits are missing for new and changed pages.",
    fix="Stop linking to these URLs. Disallow facets, searches and traps in robots.txt.",
    tests=_LOGS,
)
def crawl_budget_wasted(site: AuditedSite) -> Iterator[Hit]:
    if not (period := logged_period(site.store)):
        return
    total = all_visits(site.store)
    for family in visits_by_family(site.store, since=period.end - _RECENT):
        wasted = _wasted(family)
        if (visits := sum(wasted.values())) >= max(_LEAST_WASTED, total * _LEAST_WASTED_SHARE):
            kinds = ", ".join(f"{count:,} {label_of(name)}" for name, count in wasted.items())
            share = f"{visits / total:.0%} of the bots' {total:,} visits in the logs of {period}"
            yield Hit(readable(family.family), f"{share}: {kinds}")
