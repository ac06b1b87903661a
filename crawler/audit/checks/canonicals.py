"""The addresses that pages name as their canonical."""

from collections import defaultdict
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
from crawler.audit.folding import fold_hosts
from crawler.audit.lists import is_later_page
from crawler.audit.materials import has_all_links, in_details, in_store, with_all_links
from crawler.audit.tables import queries
from crawler.audit.tables.pages import Page, page_by_id, page_by_url, url_of
from crawler.audit.tabulate import Topic
from crawler.model import Seed, Verdict
from crawler.page.markup import Attributes, head_links, is_canonical, relations
from crawler.page.parsed import ParsedPage
from crawler.settings.audit import Audit
from crawler.urls.families import family_of
from crawler.urls.identity import identity, join
from crawler.urls.twins import twin_key

group = CheckGroup("Canonicals")

_CANONICALS = in_details("no page has a usable canonical", "canonicals")
_WRITTEN = in_store(
    "no page has a canonical", "SELECT 1 FROM audit_pages WHERE instr(details, ?)", 'canonicals":'
)
# What `flawed_canonicals` stores. Any other flaw makes engines ignore the canonical.
_RELATIVE, _FRAGMENT = "A relative address", "An address with a fragment"


@group.site(
    "canonical-missing",
    WARNING,
    "Missing canonicals",
    why="Any parameter or other spelling of the address then makes a copy that competes in search.",
    fix="Have the template give each page a canonical with its own full, clean address.",
)
def canonical_missing(site: AuditedSite) -> Iterator[Hit]:
    listed = f"{queries.FROM_CONTENT} AND instr(content_type, 'html')"
    # One that is misplaced or unusable has a finding of its own.
    rows = site.store.sql.execute(
        f"SELECT id {listed} AND NOT instr(details, ?)", ('canonicals":',)
    )
    if lacking := [page_id for (page_id,) in rows]:
        total = site.store.value(f"SELECT count(*) {listed}")
        share = f"{len(lacking):,} of {total:,} listed pages lack"
        detail = f"{share} one" if len(lacking) < total else "No listed page has a usable canonical"
        yield Hit('rel="canonical"', detail, lacking)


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
    tests=_CANONICALS,
)
def canonical_broken(site: AuditedSite) -> Iterator[Hit]:
    return _canonicals_that(site, lambda target: target.verdict in BROKEN)


@group.site(
    "canonical-redirected",
    WARNING,
    "Canonical to a redirect",
    why="The preferred address itself says that another is preferred, so engines may ignore both.",
    fix="Point the canonical at the final address.",
    tests=_CANONICALS,
)
def canonical_redirected(site: AuditedSite) -> Iterator[Hit]:
    return _canonicals_that(site, lambda target: target.verdict is Verdict.REDIRECTED)


@group.site(
    "canonical-noindex",
    ERROR,
    "Canonical to a noindexed or blocked page",
    why="Neither the pages nor their canonical can appear in search.",
    fix="Let the canonical be indexed, or name another.",
    tests=_CANONICALS,
)
def canonical_noindex(site: AuditedSite) -> Iterator[Hit]:
    return _canonicals_that(site, lambda to: to.verdict in (Verdict.NOINDEX, Verdict.BLOCKED))


@group.site(
    "canonical-chain",
    WARNING,
    "Chained canonicals",
    why="The canonical names yet another canonical, and engines may not follow that far.",
    fix="Point every page at the last one, and that one at itself.",
    tests=_CANONICALS,
)
def canonical_chain(site: AuditedSite) -> Iterator[Hit]:
    return _canonicals_that(site, lambda target: target.verdict is Verdict.CANONICALISED)


@group.site(
    "canonical-off-site",
    WARNING,
    "Canonical to another site",
    why="The pages hand their place in search to another host or scheme, often a staging one.",
    fix="Unless the content is syndicated from there, name the page's address on this site.",
    tests=_CANONICALS,
)
def canonical_off_site(site: AuditedSite) -> Iterator[Hit]:
    own, detail = identity(site.crawl.site), f"Not under {site.crawl.site}"
    named = queries.groups(site.store, Topic.CANONICAL)
    elsewhere = (Hit(url, detail, sources) for url, sources in named if not url.startswith(own))
    return fold_hosts(site, elsewhere)


@group.site(
    "canonical-multiple",
    ERROR,
    "Canonicals that disagree",
    why="Engines ignore all of a page's canonicals if they name different URLs.",
    fix="Keep one. A theme, a plug-in and a Link header may each be adding their own.",
    tests=_CANONICALS,
    gist="Each page names several",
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
    tests=_WRITTEN,
    gist="Each page has one in the body",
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


@group.fact("flawed_canonicals")
def flawed_canonicals(page: ParsedPage, elements: Elements) -> dict[str, str]:
    links = (node.attributes for node in elements["link"])
    return {
        flaw: (link.get("href") or "")[:300]
        for link in links
        if "canonical" in (link.get("rel") or "").lower() and (flaw := _flaw(page, link))
    }


def _flaw(page: ParsedPage, link: Attributes) -> str:
    href = (link.get("href") or "").strip()
    if "canonical" not in relations(link):
        return ""
    if not is_canonical(link):
        return "An hreflang, lang, media or type attribute"
    if not href:
        return "An empty address"
    if not href.lower().startswith(("https://", "http://")):
        if page.resolve(href):
            return _RELATIVE
        if url := join(page.base, href):
            return f"A {url.partition(':')[0][:20]}: address"
    if not (href == page.url or page.resolve(href)):
        return "A malformed address"
    return _FRAGMENT if "#" in href else ""


def _flawed(site: AuditedSite, is_wanted: Callable[[str], bool]) -> Iterator[Hit]:
    """One finding for each flaw, as the template writes it."""
    rows = site.store.sql.execute(
        """SELECT key, group_concat(p.id), min(value)
           FROM audit_pages p, json_each(details, '$.flawed_canonicals')
           WHERE instr(details, '"flawed_canonicals":') GROUP BY key ORDER BY key"""
    )
    for flaw, ids, href in rows:
        if is_wanted(flaw):
            yield Hit(flaw, f'As in href="{href}"', sorted(map(int, ids.split(","))))


@group.site(
    "canonical-invalid",
    WARNING,
    "Canonical that engines ignore",
    why="It names no web address, or has an attribute that makes it an alternate version.",
    fix="Give the link only rel and href, with the page's full http or https address.",
    needs=AUDIT,
    tests=_WRITTEN,
)
def canonical_invalid(site: AuditedSite) -> Iterator[Hit]:
    return _flawed(site, lambda flaw: flaw not in (_RELATIVE, _FRAGMENT))


@group.site(
    "canonical-relative",
    NOTE,
    "Relative canonical",
    why="A copy of the page on another host or scheme then names itself, not the original.",
    fix="Write the full address, with its scheme and host.",
    needs=AUDIT,
    tests=_CANONICALS,
)
def canonical_relative(site: AuditedSite) -> Iterator[Hit]:
    return _flawed(site, _RELATIVE.__eq__)


@group.site(
    "canonical-fragment",
    NOTE,
    "Canonical with a fragment",
    why="Engines drop what follows the #, so it cannot tell one page from another.",
    fix="Leave the fragment out.",
    needs=AUDIT,
    tests=_CANONICALS,
)
def canonical_fragment(site: AuditedSite) -> Iterator[Hit]:
    return _flawed(site, _FRAGMENT.__eq__)


@group.page(
    "canonical-repeated",
    NOTE,
    "The same canonical more than once",
    why="Two parts of the site write it, and may one day disagree.",
    fix="Keep one.",
    tests=_CANONICALS,
    is_optional=True,
)
def canonical_repeated(page: Page, limits: Audit) -> str | None:
    named = page.details.canonicals
    is_repeated = len(named) > 1 and len(set(map(identity, named))) == 1
    return f"{len(named)} canonicals" if is_repeated else None


@group.site(
    "canonical-to-home",
    WARNING,
    "Other pages name the home page as canonical",
    why="They tell engines that they are copies of it, and so drop out of search.",
    fix="Have the template name each page's own address.",
    tests=_CANONICALS,
)
def canonical_to_home(site: AuditedSite) -> Iterator[Hit]:
    store, home = site.store, page_by_url(site.store, site.crawl.site)
    if home is None or home.verdict is not Verdict.LISTED:
        return
    rows = store.sql.execute(
        """SELECT id, url FROM visits CROSS JOIN audit_pages USING (id) CROSS JOIN urls USING (id)
           WHERE verdict = ? AND target = ? AND title != ?""",
        (Verdict.CANONICALISED, home.id, home.title),
    )
    others = [
        page_id
        for page_id, url in rows
        if twin_key(url) != twin_key(home.url)
        and not is_later_page(store, page_by_id(store, page_id), home)
    ]
    if others:
        yield Hit(
            home.id, f"Named by pages of their own, such as {url_of(store, others[0])}", others
        )


@group.site(
    "canonical-unlinked",
    NOTE,
    "Canonical that no link leads to",
    why="The site's links favour a copy, so engines may prefer that to the canonical.",
    fix="Link to the canonical address instead of the copy.",
    needs=AUDIT,
    tests=with_all_links(_CANONICALS),
)
def canonical_unlinked(site: AuditedSite) -> Iterator[Hit]:
    if not has_all_links(site):
        return
    rows = site.store.sql.execute(
        """SELECT t.id, url, min(v.id) FROM visits v CROSS JOIN visits t ON t.id = v.target
           CROSS JOIN urls u ON u.id = t.id
           WHERE v.verdict = ? AND v.id IN (SELECT id FROM audit_inlinks)
           AND t.verdict = ? AND t.seed < ? AND t.id NOT IN (SELECT id FROM audit_inlinks)
           GROUP BY t.id""",
        (Verdict.CANONICALISED, Verdict.LISTED, Seed.USER),
    )
    families: defaultdict[str, list[int]] = defaultdict(list)
    copies: dict[str, int] = {}
    for target, url, copy in rows:
        path = family_of(url).path
        family = path if path.rstrip("/").count("/") > 1 else "/*"
        families[family].append(target)
        copies.setdefault(family, copy)
    for family, ids in families.items():
        copy, target = url_of(site.store, copies[family]), url_of(site.store, ids[0])
        yield Hit(family, f"Links lead to {copy} instead of {target}", ids)
