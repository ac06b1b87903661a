"""The sitemap that the site has after the run, against the crawl.

That is another tool's, if the crawl took seeds from one; else the files in the output folder,
which differ from the crawl by its changes unless the run has published those.
"""

from collections.abc import Iterator

from crawler.audit.check import NOTE, WARNING, AuditedSite, CheckGroup, Hit, Material, outcome
from crawler.audit.folding import as_one
from crawler.audit.tables.pages import Page, pages_where
from crawler.audit.unreached import unreached_groups
from crawler.model import ChangeKind, Rule, Seed, Verdict
from crawler.store.database import Store

group = CheckGroup("The present sitemap")

_FEWEST_IN_A_SECTION = 3
# What an entry redirects to is seeded alike, but after a hop.
_SEEDED = f"(seed = {Seed.SITEMAP:d} AND hops = 0)"
_FOREIGN = f"({_SEEDED} AND NOT coalesce(was_remembered, v.id IN remembered))"
_LISTED = f"v.verdict = '{Verdict.LISTED}'"
_CUT_SHORT = f"v.rule IN ('{Rule.MAX_URLS}', '{Rule.MAX_DEPTH}')"
_NOT_REPLACED = """NOT EXISTS (SELECT 1 FROM runs WHERE outcome IN ('published', 'unchanged')
                               AND crawl = (SELECT max(crawl) FROM runs))"""


def _has_old_sitemap(site: AuditedSite) -> bool:
    """The one that this run wrote agrees with the crawl, so there is nothing to learn from it."""
    published = f"SELECT 1 FROM history WHERE dropped_at IS NULL AND {_NOT_REPLACED}"
    return _is_foreign(site.store) or bool(site.store.value(published))


_OLD_SITEMAP = Material("the site has no sitemap but this crawl's", _has_old_sitemap)
_WHOLE_CRAWL = Material(
    "it needs an earlier sitemap, and a crawl that no limit cut short",
    lambda site: _has_old_sitemap(site) and not _is_cut_short(site.store),
)


def _is_cut_short(store: Store) -> bool:
    return bool(store.value(f"SELECT 1 FROM visits v WHERE {_CUT_SHORT}"))


def _is_foreign(store: Store) -> bool:
    return bool(store.value(f"SELECT 1 FROM visits v WHERE {_FOREIGN}"))


def _which(site: AuditedSite) -> str:
    if _is_foreign(site.store):
        return "the sitemap that the site serves"
    return "the published sitemap, which this run did not replace"


def _orphans(store: Store) -> Iterator[Page]:
    """Entries that answer well, and that no links lead to from a start URL."""
    if _is_cut_short(store):
        return iter(())  # the links may be on the pages that were not fetched
    dropped = f"seed = {Seed.FORMER:d} AND v.rule = '{Rule.UNLINKED}' AND v.status = 200"
    unreached = f"{_SEEDED} AND {_LISTED} AND depth IS NULL"
    return pages_where(store, f"{unreached} OR {dropped} AND {_NOT_REPLACED}")


@group.site(
    "sitemap-orphan",
    WARNING,
    "Orphan page",
    why="The sitemap has it, but no links lead to it from a start URL, so visitors cannot find it.",
    fix="Link to it, or retire it. If it is unlinked on purpose, pass it as a --seed.",
    tests=_WHOLE_CRAWL,
)
def sitemap_orphan(site: AuditedSite) -> Iterator[Hit]:
    orphans = {page.id: page.inlinks for page in _orphans(site.store)}
    for ids in unreached_groups(site.store, orphans):
        if len(ids) >= _FEWEST_IN_A_SECTION:
            yield as_one(site, f"No links lead to these {len(ids):,} pages from outside", ids)
            continue
        for each in ids:
            way = "Only nofollow links or other unreached pages lead"
            yield Hit(each, f"{way if orphans[each] else 'No link leads'} to it", [each])


def _missing(store: Store) -> Iterator[Page]:
    """Listed pages that are no entries. Of a start URL, only our own files can tell."""
    if _is_foreign(store):
        return pages_where(store, f"{_LISTED} AND NOT {_SEEDED} AND seed < ?", Seed.USER)
    had_entries = store.value(
        f"""SELECT 1 FROM visits v LEFT JOIN changes c USING (id)
            WHERE {_NOT_REPLACED} AND iif({_LISTED}, c.kind IS NOT ?, c.kind = ?)""",
        *(ChangeKind.ADDED, ChangeKind.REMOVED),
    )
    return pages_where(store, "c.kind = ?", ChangeKind.ADDED) if had_entries else iter(())


@group.site(
    "sitemap-missing",
    NOTE,
    "Indexable page missing from the sitemap",
    why="Engines learn of the page, and of its changes, later than they could.",
    fix="Serve the sitemap that this crawl makes, which lists it.",
    tests=_OLD_SITEMAP,
)
def sitemap_missing(site: AuditedSite) -> Iterator[Hit]:
    detail = f"Not in {_which(site)}"
    return (Hit(page.id, detail) for page in _missing(site.store))


def _strays(store: Store) -> Iterator[Page]:
    """Entries that are not to be listed, for a fault of their own."""
    is_ours = f"c.kind = '{ChangeKind.REMOVED}' AND {_NOT_REPLACED}"
    is_entry = _FOREIGN if _is_foreign(store) else is_ours
    condition = f"{is_entry} AND NOT {_LISTED} AND NOT {_CUT_SHORT} AND v.rule != ?"
    return pages_where(store, condition, Rule.UNLINKED)


@group.site(
    "sitemap-stray",
    WARNING,
    "Sitemap entry that does not belong",
    why="Entries that fail, redirect or may not be indexed make engines trust the sitemap less.",
    fix="Mend the page if it belongs in search. Else serve this crawl's sitemap, which omits it.",
    tests=_OLD_SITEMAP,
)
def sitemap_stray(site: AuditedSite) -> Iterator[Hit]:
    which = _which(site)
    return (Hit(page.id, f"{outcome(page)}, yet in {which}") for page in _strays(site.store))
