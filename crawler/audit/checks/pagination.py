"""The later pages of lists, and the link elements that name the next and the previous one."""

import json
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from operator import itemgetter

from crawler.audit import lists
from crawler.audit.check import AUDIT, NOTE, WARNING, AuditedSite, CheckGroup, Hit
from crawler.audit.facts.elements import Elements
from crawler.audit.materials import OWN_LINKS, has_all_links, in_details, in_store, with_all_links
from crawler.audit.tables.pages import page_by_id, url_of
from crawler.audit.tables.redirects import follow
from crawler.audit.tables.writer import highest_id
from crawler.model import Seed, Verdict
from crawler.page.markup import relations
from crawler.page.parsed import ParsedPage
from crawler.store.database import Store
from crawler.store.results import NOT_IMPORTED
from crawler.urls import twins
from crawler.urls.identity import identity

group = CheckGroup("Pagination")

_DECLARED = in_details('no page has <link rel="next">', "next_pages")
_CANONICALISED = in_store(
    "no page names another as canonical",
    "SELECT 1 FROM visits WHERE verdict = ?",
    Verdict.CANONICALISED,
)
_NEXT, _PREVIOUS = 'rel="next"', 'rel="prev"'
_TRIED = 3  # addresses of one form under one list
_MOST_FAILURES = 200  # lists that one form is tried on
_MOST_NAMED = 5


def _named(page: ParsedPage, elements: Elements, start: str, *names: str) -> tuple[str, ...]:
    urls = [
        page.resolve(link["href"] or "")
        for node in elements["link"]
        if start in (node.attrs.get("rel") or "").lower()
        and (link := node.attributes).get("href")
        and any(name in names for name in relations(link))
    ]
    return tuple(filter(None, urls))[:_MOST_NAMED]


@group.fact("next_pages")
def next_pages(page: ParsedPage, elements: Elements) -> tuple[str, ...]:
    return _named(page, elements, "next", "next")


@group.fact("previous_pages")
def previous_pages(page: ParsedPage, elements: Elements) -> tuple[str, ...]:
    return _named(page, elements, "prev", "prev", "previous")


@group.site(
    "pagination-canonical",
    WARNING,
    "Later pages name the first as canonical",
    why="They are no copies of it, and engines that believe so miss what only they link to.",
    fix="Let each page of a list name its own address.",
    tests=_CANONICALISED,
)
def pagination_canonical(site: AuditedSite) -> Iterator[Hit]:
    rows = site.store.sql.execute(
        f"""SELECT v.id, u.url, target, t.url FROM visits v CROSS JOIN urls u ON u.id = v.id
           CROSS JOIN urls t ON t.id = target WHERE verdict = ? AND {NOT_IMPORTED}
           ORDER BY target, seq""",
        (Verdict.CANONICALISED,),
    )
    for subject, ids in _later_pages(site.store, rows).items():
        first = page_by_id(site.store, ids[0])
        yield Hit(subject, f"{first.url} names {first.target}" if first else "", sorted(ids))


@group.site(
    "pagination-noindex",
    NOTE,
    "Later pages are noindexed",
    why="Engines visit such pages ever less, and so the entries that only they link to.",
    fix="Let them be indexed, unless other pages link to all of their entries.",
    is_optional=True,
    tests=OWN_LINKS,
)
def pagination_noindex(site: AuditedSite) -> Iterator[Hit]:
    rows = site.store.sql.execute(
        """SELECT v.id, u.url, p.id, f.url FROM visits v CROSS JOIN visits p ON p.id = v.parent
           CROSS JOIN urls u ON u.id = v.id CROSS JOIN urls f ON f.id = p.id
           WHERE v.verdict = ? AND p.verdict = ? ORDER BY p.id, v.seq""",
        (Verdict.NOINDEX, Verdict.LISTED),
    )
    for subject, ids in _later_pages(site.store, rows).items():
        yield Hit(subject, f"Such as {url_of(site.store, ids[0])}", sorted(ids))


def _later_pages(store: Store, rows: Iterable[tuple[int, str, int, str]]) -> dict[str, list[int]]:
    """Those that continue a list, by the form of their address. `rows` come list by list."""
    found: defaultdict[str, list[int]] = defaultdict(list)
    failures: Counter[str] = Counter()
    for first_id, pairs in groupby(rows, itemgetter(2)):
        forms: defaultdict[str, list[int]] = defaultdict(list)
        for page_id, url, _, first_url in pairs:
            if (step := lists.turn(url, first_url)) and step.number > 1:
                forms[step.form].append(page_id)
        for form, ids in forms.items():
            # A product's variants look the same at first, and a shop may have a million.
            is_hopeless = failures[form] >= _MOST_FAILURES and form not in found
            if is_hopeless or not (first := page_by_id(store, first_id)):
                continue
            if any(lists.is_later_page(store, page_by_id(store, i), first) for i in ids[:_TRIED]):
                found[form] += ids
            else:
                failures[form] += 1
    return found


class _Sequences:
    """What the link elements of listed pages name, by ids. 0 stands for nothing."""

    def __init__(self, store: Store) -> None:
        size = highest_id(store) + 1
        self.next, self.previous = array("I", [0]) * size, array("I", [0]) * size
        self.mentions = array("I", [0]) * size  # by link elements on any other page
        self.ambiguous: dict[int, None] = {}
        for page_id, verdict, *named in store.sql.execute(
            """SELECT id, verdict, json_extract(details, '$.next_pages'),
                      json_extract(details, '$.previous_pages')
               FROM audit_pages CROSS JOIN visits USING (id) WHERE instr(details, '_pages":[')"""
        ):
            for links, urls in zip((self.next, self.previous), named, strict=True):
                query = "SELECT id FROM urls WHERE key = ?"
                ids = [store.value(query, identity(url)) or 0 for url in json.loads(urls or "[]")]
                for target in ids:
                    self.mentions[target] += target != page_id
                if verdict == Verdict.LISTED and len(set(ids)) > 1:
                    self.ambiguous[page_id] = None
                elif verdict == Verdict.LISTED and ids:
                    links[page_id] = ids[0]


@lru_cache(1)  # the checks share one pass
def _sequences(site: AuditedSite) -> _Sequences:
    return _Sequences(site.store)


def _one_finding(site: AuditedSite, ids: Sequence[int], subject: str, fault: str) -> Iterator[Hit]:
    if ids:
        yield Hit(subject, f"{url_of(site.store, ids[0])} {fault}", ids)


@group.site(
    "pagination-unlinked",
    WARNING,
    "Next page without a link",
    why='Google ignores <link rel="next">, and presses no buttons, so it may never see the page.',
    fix="Also link to it with <a href>.",
    needs=AUDIT,
    tests=with_all_links(_DECLARED),
)
def pagination_unlinked(site: AuditedSite) -> Iterator[Hit]:
    sequences = _sequences(site)
    query = """SELECT 1 FROM audit_inlinks CROSS JOIN visits USING (id)
               WHERE id = ? AND inlinks <= ? AND status = 200 AND seed < ?"""
    ids = [
        page_id
        for page_id, target in enumerate(sequences.next)
        if target not in (0, page_id)
        and site.store.value(query, target, sequences.mentions[target], Seed.USER)
    ]
    if ids and has_all_links(site):
        fault = f"names {url_of(site.store, sequences.next[ids[0]])}, and no <a> leads there"
        yield from _one_finding(site, ids, _NEXT, fault)


@group.site(
    "pagination-multiple",
    NOTE,
    "Several next or previous pages",
    why="Engines that read these links cannot tell which one holds.",
    fix="Keep one of each. A theme and a plug-in may each be adding their own.",
    needs=AUDIT,
    tests=_DECLARED,
)
def pagination_multiple(site: AuditedSite) -> Iterator[Hit]:
    ids = list(_sequences(site).ambiguous)
    if ids and (page := page_by_id(site.store, ids[0])):
        named = max(page.details.next_pages, page.details.previous_pages, key=lambda u: len({*u}))
        yield from _one_finding(site, ids, _NEXT, f"names {' and '.join(dict.fromkeys(named))}")


def _closing_loops(links: Sequence[int]) -> list[int]:
    """The pages whose link leads back to themselves, or to a page on the way to them."""
    reached_from, found = array("I", [0]) * len(links), []
    for start, target in enumerate(links):
        if target and not reached_from[start]:
            last = page = start
            while page and not reached_from[page]:
                reached_from[page] = start
                last, page = page, links[page]
            if page and reached_from[page] == start:
                found.append(last)
    return found


@group.site(
    "pagination-loop",
    NOTE,
    "Pagination that goes in a circle",
    why="The list has no first or last page for engines that read these links.",
    fix='Leave rel="next" off the last page, and rel="prev" off the first.',
    needs=AUDIT,
    tests=_DECLARED,
)
def pagination_loop(site: AuditedSite) -> Iterator[Hit]:
    sequences = _sequences(site)
    for subject, links in ((_NEXT, sequences.next), (_PREVIOUS, sequences.previous)):
        if ids := _closing_loops(links):
            fault = f"leads back to {url_of(site.store, links[ids[0]])}"
            yield from _one_finding(site, ids, subject, fault)


@group.site(
    "pagination-sequence",
    NOTE,
    "Next and previous pages that disagree",
    why="The next page names another as the one before it, so the order is unclear.",
    fix="Have each page name its two neighbours.",
    needs=AUDIT,
    tests=_DECLARED,
)
def pagination_sequence(site: AuditedSite) -> Iterator[Hit]:
    store, sequences = site.store, _sequences(site)
    looping = {*_closing_loops(sequences.next)}
    at_fault = {
        later: earlier
        for earlier, later in enumerate(sequences.next)
        if earlier not in looping
        and (named := sequences.previous[later]) not in (0, earlier, later)
        and _is_another_page(store, named, earlier)
    }
    if ids := list(at_fault):
        right, wrong = url_of(store, at_fault[ids[0]]), url_of(store, sequences.previous[ids[0]])
        yield from _one_finding(site, ids, _PREVIOUS, f"follows {right}, but names {wrong}")


def _is_another_page(store: Store, named: int, expected: int) -> bool:
    """A list's first page has several addresses, and a broken link is a fault of its own."""
    page = page_by_id(store, named)
    page = page and follow(store, page).final
    if page is None or page.status != 200 or page.target_id == expected:
        return False
    return _place(page.url) != _place(url_of(store, expected))


def _place(url: str) -> tuple[str, set[str]]:
    return twins.twin_key(url), set(filter(twins.is_pager, twins.parameters(url)))
