"""What keeps pages out of search, or sends engines mixed signals."""

from collections.abc import Callable, Iterator

from crawler.audit.check import (
    AUDIT,
    BROKEN,
    ERROR,
    NOTE,
    WARNING,
    AuditedSite,
    CheckGroup,
    Hit,
    is_content,
    outcome,
)
from crawler.audit.checks.head import HEAD_ENDS_EARLY
from crawler.audit.facts.elements import Elements
from crawler.audit.tables import queries
from crawler.audit.tables.links import source_ids
from crawler.audit.tables.pages import Page, page_by_url, pages, pages_where
from crawler.audit.tabulate import Topic
from crawler.model import Rule, Seed, Verdict
from crawler.page.markup import head_links, is_canonical, relations
from crawler.page.parsed import ParsedPage
from crawler.settings.audit import Audit
from crawler.urls.identity import identity

group = CheckGroup("Indexing")


def _canonicals_that(site: AuditedSite, is_bad: Callable[[Page], bool]) -> Iterator[Hit]:
    """One finding for each bad target, with the pages that name it."""
    for url, sources in queries.groups(site.store, Topic.CANONICAL):
        if (target := page_by_url(site.store, url)) and is_bad(target):
            yield Hit(target.id, outcome(target), sources)


@group.site(
    "canonical-broken",
    ERROR,
    "Canonical to a broken URL",
    why="The pages hand their place in search to an address that has no page.",
    fix="Point the canonical at a page that answers 200, or at the page itself.",
)
def canonical_broken(site: AuditedSite) -> Iterator[Hit]:
    return _canonicals_that(site, lambda target: target.verdict in BROKEN)


@group.site(
    "canonical-redirected",
    WARNING,
    "Canonical to a redirect",
    why="The preferred address itself says that another is preferred, so engines may ignore both.",
    fix="Point the canonical at the final address.",
)
def canonical_redirected(site: AuditedSite) -> Iterator[Hit]:
    return _canonicals_that(site, lambda target: target.verdict is Verdict.REDIRECTED)


@group.site(
    "canonical-noindex",
    ERROR,
    "Canonical to a noindexed or blocked page",
    why="Neither the pages nor their canonical can appear in search.",
    fix="Let the canonical be indexed, or name another.",
)
def canonical_noindex(site: AuditedSite) -> Iterator[Hit]:
    return _canonicals_that(site, lambda to: to.verdict in (Verdict.NOINDEX, Verdict.BLOCKED))


@group.site(
    "canonical-chain",
    WARNING,
    "Chained canonicals",
    why="The canonical names yet another canonical, and engines may not follow that far.",
    fix="Point every page at the last one, and that one at itself.",
)
def canonical_chain(site: AuditedSite) -> Iterator[Hit]:
    return _canonicals_that(site, lambda target: target.verdict is Verdict.CANONICALISED)


@group.site(
    "canonical-off-site",
    WARNING,
    "Canonical to another site",
    why="The pages hand their place in search to another host or scheme, often a staging one.",
    fix="Unless the content is syndicated from there, name the page's address on this site.",
)
def canonical_off_site(site: AuditedSite) -> Iterator[Hit]:
    for url, sources in queries.groups(site.store, Topic.CANONICAL):
        if not url.startswith(identity(site.crawl.site)):
            yield Hit(url, f"Not under {site.crawl.site}", sources)


@group.site(
    "canonical-multiple",
    ERROR,
    "Canonicals that disagree",
    why="Engines ignore all of a page's canonicals if they name different URLs.",
    fix="Keep one. A theme, a plug-in and a Link header may each be adding their own.",
)
def canonical_multiple(site: AuditedSite) -> Iterator[Hit]:
    for page in queries.with_detail(site.store, "canonicals", 2):
        if len(named := dict.fromkeys(map(identity, page.details.canonicals))) > 1:
            yield Hit(page.id, ", ".join(named), [page.id])


@group.fact("stray_canonicals")
def stray_canonicals(page: ParsedPage, elements: Elements) -> tuple[str, ...]:
    nodes = [
        node
        for node in elements["link"]
        if is_canonical(link := node.attributes)
        and link.get("href")
        and "stylesheet" not in relations(link)
    ]
    in_head = head_links(elements.tree, page.html, nodes)
    stray = (node.attributes for node in nodes if node.attributes not in in_head)
    return tuple(page.resolve(link["href"] or "") for link in stray)


@group.site(
    "canonical-outside-head",
    WARNING,
    "Canonical outside the head",
    why="Engines ignore a canonical in the body.",
    fix="Move it into the head, above any element such as div or img, which ends the head early.",
    needs=AUDIT,
)
def canonical_outside_head(site: AuditedSite) -> Iterator[Hit]:
    limits = site.settings
    leaves_causes = not (
        HEAD_ENDS_EARLY in limits.skip_check or "canonical-outside-head" in limits.fail_on
    )
    for page in queries.with_detail(site.store, "stray_canonicals"):
        cause = page.details.faults.get(HEAD_ENDS_EARLY, "") if is_content(page) else ""
        if leaves_causes and "canonical" in cause.rpartition(":")[2]:
            continue  # that check reports it, once for all pages
        yield Hit(page.id, ", ".join(page.details.stray_canonicals), [page.id])


@group.site(
    "noindex-with-canonical",
    WARNING,
    "noindex together with a canonical",
    why="One says to drop the page and the other that it equals another, which may be dropped too.",
    fix="Keep the canonical for a duplicate, or noindex for a page to hide, but not both.",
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
)
def nofollow_only(site: AuditedSite) -> Iterator[Hit]:
    condition = """
        v.id IN (SELECT id FROM audit_inlinks WHERE sources = x'') AND seed < ?
        AND (v.verdict = ? OR v.rule = ?)
        AND v.id NOT IN (SELECT target FROM visits WHERE target NOT NULL)"""
    for page in pages_where(site.store, condition, Seed.USER, Verdict.LISTED, Rule.NOFOLLOW):
        yield Hit(page.id, "Every link to it is nofollow", source_ids(site.store, page.id))


@group.site(
    "crawler-trap",
    WARNING,
    "Crawler trap",
    why="Links lead to addresses without end, where engines spend the visits meant for real pages.",
    fix="Stop linking to the empty or repeated pages, or disallow their pattern in robots.txt.",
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
)
def deep_page(page: Page, limits: Audit) -> str | None:
    return f"{page.depth} clicks" if (page.depth or 0) > limits.deep_page_clicks else None


@group.site(
    "needs-javascript",
    WARNING,
    "Empty without JavaScript",
    why="Crawlers that run no scripts see neither its text nor its links, and nor did this audit.",
    fix="Render the page on the server. To audit it as a browser sees it, crawl with --render.",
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
)
def rendering_differs(site: AuditedSite) -> Iterator[Hit]:
    for page in queries.with_detail(site.store, "rendering"):
        changes = (
            f"{aspect}: {raw or '(none)'} → {rendered or '(none)'}"
            for aspect, raw, rendered in page.details.rendering
        )
        yield Hit(page.id, "; ".join(changes), [page.id])
