"""Links that work, but serve visitors and search engines badly."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache

from crawler.audit.check import (
    AUDIT,
    NOTE,
    WARNING,
    AuditedSite,
    CheckGroup,
    Hit,
    Material,
    is_content,
)
from crawler.audit.facts.areas import Area
from crawler.audit.facts.link_text import FEWEST_TARGETS, is_stock_phrase
from crawler.audit.folding import fold_hosts
from crawler.audit.materials import LINKS, OWN_LINKS
from crawler.audit.tables.links import page_links, source_ids
from crawler.audit.tables.odd_links import Oddity, odd_link_groups
from crawler.audit.tables.pages import Page, page_by_id, page_by_url, url_of
from crawler.model import VERDICT_LABELS, Seed, Verdict
from crawler.page.content.text import IMAGE, unpack_text
from crawler.publish.account_pages import is_account_address
from crawler.settings.audit import Audit
from crawler.settings.crawl import ACTION_LINKS
from crawler.store.database import Store, unpack
from crawler.urls.identity import bare_host, split_origin
from crawler.urls.patterns import Patterns
from crawler.urls.staging import Stage, host_of, stage_of

group = CheckGroup("Links")

_NOFOLLOW = 'rel="nofollow"'
_MANY_LINKS = 1_000
_FEWEST_FOLDED = 5  # like links to fewer targets than this make a finding for each
_MOST_CITATIONS = 20  # a link on more pages is the template's, wherever it stands

_Linked = tuple[int, Sequence[int]]  # a URL's id, and the pages that link to it


class _Tally:
    """The links to several targets, which make one finding."""

    def __init__(self, links: Iterable[_Linked] = ()) -> None:
        self.count = 0
        self.first: list[_Linked] = []
        self.sources: set[int] = set()
        for each in links:
            self.add(*each)

    def add(self, target: int, sources: Sequence[int]) -> None:
        self.count += 1
        self.sources.update(sources)
        if len(self.first) < _FEWEST_FOLDED:
            self.first.append((target, sources))

    def describe(self, store: Store) -> str:
        url = url_of(store, self.first[0][0])
        return url if self.count == 1 else f"{self.count:,} pages, such as {url}"


def _to_content(
    store: Store, links: Iterable[_Linked], is_wanted: Callable[[Page], bool] = bool
) -> Iterator[_Linked]:
    """What a link says counts only if its target is in search."""
    for target, sources in links:
        if (page := page_by_id(store, target)) and is_content(page) and is_wanted(page):
            yield target, sources


def is_plain(url: str) -> bool:
    """Sites keep robots from filters, logins and carts on purpose."""
    return "?" not in url and not is_account_address(url)


@group.site(
    "anchor-empty",
    WARNING,
    "Link without text",
    why="Search engines and screen readers learn nothing of the page that it leads to.",
    fix="Give the link a text or an aria-label, or its image an alt text.",
    needs=AUDIT,
    tests=OWN_LINKS,
)
def anchor_empty(site: AuditedSite) -> Iterator[Hit]:
    single: defaultdict[int, set[int]] = defaultdict(set)
    looks = {}
    for look, links in odd_link_groups(site.store, Oddity.EMPTY):
        tally = _Tally(_to_content(site.store, links))
        if tally.count >= _FEWEST_FOLDED:
            yield Hit(look, f"Leads to {tally.describe(site.store)}", sorted(tally.sources))
        else:
            for target, sources in tally.first:
                single[target].update(sources)
                looks[target] = look
    for target, pages in single.items():
        yield Hit(target, f"Nothing to read in {looks[target]}", sorted(pages))


@group.site(
    "anchor-vague",
    NOTE,
    "Link text that says nothing",
    why="Search engines take a link's text as a description of the page that it leads to.",
    fix="Name the page in the link, or link its heading too.",
    needs=AUDIT,
    tests=OWN_LINKS,
)
def anchor_vague(site: AuditedSite) -> Iterator[Hit]:
    for text, links in odd_link_groups(site.store, Oddity.VAGUE):
        is_stock = is_stock_phrase(text)
        tally = _Tally(_to_content(site.store, links, bool if is_stock else _is_not_about(text)))
        if tally.count >= (1 if is_stock else FEWEST_TARGETS):
            yield Hit(f'"{text}"', f"Leads to {tally.describe(site.store)}", sorted(tally.sources))


def _is_not_about(text: str) -> Callable[[Page], bool]:
    """Several pages may be called Shoes. A word's ending may differ there, as in Czech."""
    stems = [word[: max(4, len(word) - 2)] for word in re.findall(r"\w+", text)]
    return lambda page: (
        not (stems and all(stem in f"{page.title} {page.h1}".lower() for stem in stems))
    )


@group.site(
    "nofollow-internal",
    NOTE,
    "nofollow on a link within the site",
    why="The page belongs in search, but these links pass it no weight.",
    fix="Remove nofollow from the link. To keep a page out of search, give it noindex.",
    needs=AUDIT,
    tests=OWN_LINKS,
)
def nofollow_internal(site: AuditedSite) -> Iterator[Hit]:
    tally = _Tally(nofollowed_pages(site.store))
    if tally.count >= _FEWEST_FOLDED:
        yield Hit(_NOFOLLOW, f"Leads to {tally.describe(site.store)}", sorted(tally.sources))
    else:
        yield from (Hit(target, _NOFOLLOW, sources) for target, sources in tally.first)


def nofollowed_pages(store: Store) -> Iterator[_Linked]:
    def is_wanted(page: Page) -> bool:
        """A page with no other links is for nofollow-only."""
        query = "SELECT 1 FROM audit_inlinks WHERE id = ? AND sources != x''"
        return is_plain(page.url) and bool(page.seed >= Seed.USER or store.value(query, page.id))

    for _, links in odd_link_groups(store, Oddity.NOFOLLOW):
        yield from _to_content(store, links, is_wanted)


@group.page(
    "dead-end",
    NOTE,
    "Dead end",
    why="The page links to no other on the site, so visitors and search engines stop there.",
    fix="Add the site's menu, or links to related pages.",
    tests=OWN_LINKS,
)
def dead_end(page: Page, _: Audit) -> str | None:
    return "No link to another page" if page.inlinks and not page.outlinks else None


@group.page(
    "many-links",
    NOTE,
    "Very many links",
    why=f"The page links to over {_MANY_LINKS:,} addresses, so each gets little of its weight.",
    fix="Shorten the menu, or split the list into several pages.",
    tests=LINKS,
    is_optional=True,
)
def many_links(page: Page, _: Audit) -> str | None:
    count = page.unique_outlinks + page.unique_external_outlinks
    return f"{count:,} addresses" if count > _MANY_LINKS else None


@group.site(
    "link-to-staging",
    WARNING,
    "Link to localhost or a staging copy",
    why="Visitors reach nothing, or a copy that is not meant for them or for search engines.",
    fix="Link to the page on the live site, best by its path alone.",
    needs=AUDIT,
    tests=LINKS,
)
def link_to_staging(site: AuditedSite) -> Iterator[Hit]:
    return fold_hosts(site, _staging_links(site))


def _staging_links(site: AuditedSite) -> Iterator[Hit]:
    store, own_host = site.store, host_of(site.crawl.site)
    known = {bare_host(each) for each in (site.crawl.site, site.crawl.copy) if each}
    stage_at = lru_cache(10_000)(lambda origin: stage_of(host_of(origin), own_host))
    query = "SELECT id, url FROM visits CROSS JOIN urls USING (id) WHERE verdict = ?"
    for url_id, url in store.sql.execute(query, (Verdict.EXTERNAL,)):
        origin, path = split_origin(url)
        if (stage := stage_at(origin)) is None or bare_host(url) in known:
            continue
        if stage is Stage.PERHAPS_STAGING and not _has_page(site, path):
            continue
        host = host_of(origin)
        sources = [i for i in source_ids(store, url_id) if not _shows(store, i, host, url_id)]
        if sources:
            yield Hit(url_id, f"{host} is {stage.value}", sources)


def _has_page(site: AuditedSite, path: str) -> bool:
    """Other than the home page, which every host has."""
    page = page_by_url(site.store, split_origin(site.crawl.site)[0] + path)
    return path != "/" and page is not None and page.verdict is Verdict.LISTED


def _shows(store: Store, page_id: int, host: str, target: int) -> bool:
    """Whether the page speaks of the host, as a manual does of http://localhost:8000."""
    links = page_links(store, page_id)
    query = "SELECT packed FROM responses CROSS JOIN texts USING (id, digest) WHERE id = ?"
    body = unpack_text(packed).body if (packed := store.value(query, page_id)) else ""
    shown = body.split(IMAGE)[::2] + links.texts(links.numbers_to({target}))
    return any(host in text.lower() for text in shown)


@group.site(
    "link-to-blocked",
    NOTE,
    "Links to pages that robots.txt blocks",
    why="Search engines cannot read these pages, and may list their bare addresses.",
    fix="If the pages belong in search, narrow the rule. If not, add nofollow to the links.",
    needs=AUDIT,
    tests=Material("the site has no robots.txt", lambda site: site.crawl.robots_txt.strip()),
)
def link_to_blocked(site: AuditedSite) -> Iterator[Hit]:
    """One finding for a rule. Nearly every menu has a blocked page or two, such as search."""
    rules: defaultdict[str, _Tally] = defaultdict(_Tally)
    for url_id, rule, sources in blocked_pages(site.store):
        rules[rule].add(url_id, sources)
    for rule, tally in rules.items():
        if tally.count >= FEWEST_TARGETS or any(_is_cited(site.store, *to) for to in tally.first):
            yield Hit(rule, f"Links lead to {tally.describe(site.store)}", sorted(tally.sources))


def _is_cited(store: Store, target: int, sources: Sequence[int]) -> bool:
    """Whether only content links to it, and no menu."""
    if len(sources) > _MOST_CITATIONS:
        return False
    pages = (page_links(store, source) for source in sources)
    areas = {page.anchors.areas[n : n + 1] for page in pages for n in page.numbers_to({target})}
    return areas == {bytes([Area.CONTENT])}


def blocked_pages(store: Store) -> Iterator[tuple[int, str, Sequence[int]]]:
    """Each that looks meant for search: its id, the rule, and the pages with a followed link."""
    actions = Patterns(ACTION_LINKS)
    rows = store.sql.execute(
        """SELECT id, url, evidence, sources FROM visits CROSS JOIN urls USING (id)
           CROSS JOIN audit_inlinks USING (id)
           WHERE verdict = ? AND sources != x'' AND NOT instr(url, '?')""",
        (Verdict.BLOCKED,),
    )
    for url_id, url, evidence, sources in rows:
        folders = (url[: slash.end()] for slash in re.finditer("(?<!/)/(?!/)", url))
        if not actions.match(url) and all(map(is_plain, (url, *folders))):
            # Without its line, so that it is the same finding after an edit further up.
            yield url_id, re.sub(r" line \d+", "", evidence, count=1), unpack(sources)


@group.site(
    "linked-from-non-indexable",
    NOTE,
    "Linked only from pages that are out of search",
    why="Engines seldom visit a noindexed or canonicalised page, and in time ignore its links.",
    fix="Link to the page from an indexable one, or let the linking page be indexed.",
    tests=OWN_LINKS,
)
def linked_from_non_indexable(site: AuditedSite) -> Iterator[Hit]:
    """The further pages of one list make one finding."""
    store = site.store
    query = "SELECT id, verdict FROM visits WHERE verdict IN (?, ?, ?) AND status = 200"
    kinds = Verdict.NOINDEX, Verdict.CANONICALISED, Verdict.BLOCKED
    shut = {url_id: VERDICT_LABELS[kind] for url_id, kind in store.sql.execute(query, kinds)}
    rows = store.sql.execute(
        """SELECT id, sources FROM visits CROSS JOIN audit_inlinks USING (id)
           WHERE ? AND verdict = ? AND seed < ? AND sources != x''""",
        (bool(shut), Verdict.LISTED, Seed.START),
    )
    lists: defaultdict[tuple[str, str], _Tally] = defaultdict(_Tally)
    reached = _reached_by_another_address(store, shut.__contains__) if shut else set()
    for url_id, packed in rows:
        if url_id not in reached and all(map(shut.__contains__, sources := unpack(packed))):
            origin, path = split_origin(url_of(store, sources[0]))
            series = origin + re.sub(r"(%\w\w)|\d+", lambda found: found[1] or "*", path)
            lists[series, shut[sources[0]]].add(url_id, sources)
    for (series, why), tally in lists.items():
        if tally.count >= _FEWEST_FOLDED:
            detail = f"{why}, but the only way to {tally.describe(store)}"
            yield Hit(series, detail, sorted(tally.sources))
        else:
            for url_id, pages in tally.first:
                yield Hit(url_id, f"Linked from {url_of(store, pages[0])} ({why})", pages)


def _reached_by_another_address(store: Store, is_shut: Callable[[int], bool]) -> set[int]:
    """The URLs that an open page links to by way of a redirect, a canonical or a twin."""
    rows = store.sql.execute(
        """WITH RECURSIVE way(first, last) AS (
               SELECT id, target FROM visits WHERE target NOT NULL UNION
               SELECT first, target FROM way JOIN visits ON id = last WHERE target NOT NULL)
           SELECT last, sources FROM way CROSS JOIN audit_inlinks ON id = first"""
    )
    return {
        last
        for last, sources in rows
        if any(each != last and not is_shut(each) for each in unpack(sources))
    }
