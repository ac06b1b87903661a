"""The site's present sitemap against the crawl."""

from collections.abc import Iterator

from crawler.audit.check import NOTE, WARNING, AuditedSite, CheckGroup, Hit, outcome
from crawler.audit.tables import sitemap

group = CheckGroup("The present sitemap")


def _which(site: AuditedSite) -> str:
    if sitemap.is_foreign(site.store):
        return "the sitemap that the site serves"
    return "the published sitemap, which this run did not replace"


@group.site(
    "sitemap-orphan",
    WARNING,
    "Orphan page",
    why="The sitemap has it, but no links lead to it from a start URL, so visitors cannot find it.",
    fix="Link to it, or retire it. If it is unlinked on purpose, pass it as a --seed.",
)
def sitemap_orphan(site: AuditedSite) -> Iterator[Hit]:
    for page in sitemap.orphans(site.store):
        way = (
            "Only nofollow links or other unreached pages lead" if page.inlinks else "No link leads"
        )
        yield Hit(page.id, f"{way} to it", [page.id])


@group.site(
    "sitemap-missing",
    NOTE,
    "Indexable page missing from the sitemap",
    why="Engines learn of the page, and of its changes, later than they could.",
    fix="Serve the sitemap that this crawl makes, which lists it.",
)
def sitemap_missing(site: AuditedSite) -> Iterator[Hit]:
    detail = f"Not in {_which(site)}"
    return (Hit(page.id, detail) for page in sitemap.missing(site.store))


@group.site(
    "sitemap-stray",
    WARNING,
    "Sitemap entry that does not belong",
    why="Entries that fail, redirect or may not be indexed make engines trust the sitemap less.",
    fix="Mend the page if it belongs in search. Else serve this crawl's sitemap, which omits it.",
)
def sitemap_stray(site: AuditedSite) -> Iterator[Hit]:
    which = _which(site)
    return (Hit(page.id, f"{outcome(page)}, yet in {which}") for page in sitemap.strays(site.store))
