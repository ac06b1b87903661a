"""What keeps pages out of search, or sends engines mixed signals."""

from collections.abc import Iterator

from crawler.audit.check import NOTE, WARNING, AuditedSite, CheckGroup, Hit
from crawler.audit.checks.links import is_plain
from crawler.audit.materials import LINKS, OWN_LINKS, REQUESTS, in_store
from crawler.audit.tables import queries
from crawler.audit.tables.links import source_ids
from crawler.audit.tables.pages import Page, pages, pages_where
from crawler.model import Rule, Seed, Verdict
from crawler.settings.audit import Audit
from crawler.urls.identity import identity

group = CheckGroup("Indexing")

_NOINDEX = in_store("no page says noindex", "SELECT 1 FROM audit_pages WHERE is_noindex")
_HTML = in_store(
    "no HTML page was read", "SELECT 1 FROM audit_pages WHERE instr(content_type, 'html') AND size"
)
_RENDERED = in_store(
    "no page was rendered",
    """SELECT 1 FROM responses CROSS JOIN visits USING (id)
       WHERE answered AND instr(facts, '"rendering":')""",
)


@group.site(
    "noindex-with-canonical",
    WARNING,
    "noindex together with a canonical",
    why="One says to drop the page and the other that it equals another, which may be dropped too.",
    fix="Keep the canonical for a duplicate, or noindex for a page to hide, but not both.",
    tests=_NOINDEX,
    gist="Each page has both",
)
def noindex_with_canonical(site: AuditedSite) -> Iterator[Hit]:
    for page in pages(site.store, [Verdict.NOINDEX]):
        if page.canonical and identity(page.canonical) != identity(page.url):
            yield Hit(page.id, f"{page.evidence}, and canonical {page.canonical}", [page.id])


@group.site(
    "noindex-blocked",
    WARNING,
    "noindex behind a robots.txt block",
    why="An engine that may not fetch the page never sees its noindex, and can still list the URL."
    " This shows only where robots.txt lets sitecomb in.",
    fix="Allow the page in robots.txt, so that the noindex is read.",
    tests=_NOINDEX,
    gist="Each page is blocked",
)
def noindex_blocked(site: AuditedSite) -> Iterator[Hit]:
    for page in pages(site.store, [Verdict.BLOCKED]):
        if page.is_noindex:
            yield Hit(page.id, page.evidence, [page.id])


@group.site(
    "nofollow-only",
    NOTE,
    "Reached only by nofollow links",
    why="Engines may never find the page, and no link passes it any weight.",
    fix="If it belongs in search, remove nofollow from a link to it or from the linking page.",
    tests=LINKS,
)
def nofollow_only(site: AuditedSite) -> Iterator[Hit]:
    condition = """
        v.id IN (SELECT id FROM audit_inlinks WHERE sources = x'') AND seed < ?
        AND (v.verdict = ? OR v.rule = ?)
        AND v.id NOT IN (SELECT target FROM visits WHERE target NOT NULL)"""
    for page in pages_where(site.store, condition, Seed.USER, Verdict.LISTED, Rule.NOFOLLOW):
        if page.verdict is Verdict.LISTED or is_plain(page.url):
            yield Hit(page.id, "Every link to it is nofollow", source_ids(site.store, page.id))


@group.site(
    "crawler-trap",
    WARNING,
    "Crawler trap",
    why="Links lead to addresses without end, where engines spend the visits meant for real pages.",
    fix="Stop linking to the empty or repeated pages, or disallow their pattern in robots.txt.",
    tests=REQUESTS,
)
def crawler_trap(site: AuditedSite) -> Iterator[Hit]:
    for kind, pattern, advice in site.crawl.traps:
        detail = f"{kind.replace('_', ' ').capitalize()}. To skip it from the start: {advice}"
        entrances = site.store.sql.execute(  # the pages outside it on which its URLs were found
            """SELECT DISTINCT p.id FROM visits v CROSS JOIN visits p ON p.id = v.parent
               WHERE v.verdict = ?1 AND p.verdict != ?1 AND substr(v.evidence, -length(?2)) = ?2""",
            (Verdict.TRAP, f": {pattern}"),
        )
        yield Hit(pattern, detail, [page_id for (page_id,) in entrances])


@group.page(
    "deep-page",
    NOTE,
    "Deep page",
    why="It is more than --deep-page-clicks from a start URL, so it is found late and seldom.",
    fix="Link to it from a page nearer the home page.",
    tests=OWN_LINKS,
)
def deep_page(page: Page, limits: Audit) -> str | None:
    return f"{page.depth} clicks" if (page.depth or 0) > limits.deep_page_clicks else None


@group.site(
    "needs-javascript",
    WARNING,
    "Empty without JavaScript",
    why="Crawlers that run no scripts see neither its text nor its links, and nor did this audit.",
    fix="Render the page on the server. To audit it as a browser sees it, crawl with --render.",
    tests=_HTML,
    gist="Scripts fill each page",
)
def needs_javascript(site: AuditedSite) -> Iterator[Hit]:
    condition = "v.id IN (SELECT id FROM audit_pages WHERE is_app_shell) AND v.verdict = ?"
    for page in pages_where(site.store, condition, Verdict.LISTED):
        yield Hit(page.id, "The HTML is an empty shell", [page.id])


@group.site(
    "rendering-differs",
    NOTE,
    "Scripts change what the page says",
    why="Engines act on the raw HTML first, and many never run scripts. Shown for rendered pages.",
    fix="Send the final title, description, H1, canonical, directives and links in the HTML.",
    tests=_RENDERED,
)
def rendering_differs(site: AuditedSite) -> Iterator[Hit]:
    for page in queries.with_detail(site.store, "rendering"):
        changes = (
            f"{aspect}: {raw or '(none)'} → {rendered or '(none)'}"
            for aspect, raw, rendered in page.details.rendering
        )
        yield Hit(page.id, "; ".join(changes), [page.id])
