"""Indexable addresses that only filter, sort, search or repeat other pages."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache
from itertools import islice
from urllib.parse import unquote_plus

from crawler.audit import lists
from crawler.audit.check import AUDIT, WARNING, AuditedSite, CheckGroup, Hit
from crawler.audit.choice import obstacle
from crawler.audit.facts.elements import Elements
from crawler.audit.lists import View
from crawler.audit.materials import OWN_LINKS, in_store
from crawler.audit.tables import queries
from crawler.audit.tables.note import current_note
from crawler.audit.tables.pages import Page, page_by_id, page_by_url, url_of
from crawler.audit.tables.writer import highest_id
from crawler.model import Verdict
from crawler.page.parsed import ParsedPage
from crawler.store.database import Store
from crawler.urls import twins
from crawler.urls.families import family_of
from crawler.urls.identity import only_adds_parameters, split_origin

group = CheckGroup("Facets and parameters")

_QUERIES = in_store(
    "no address has parameters",
    "SELECT 1 FROM visits CROSS JOIN urls USING (id) WHERE verdict != ? AND instr(url, '?')",
    Verdict.EXTERNAL,
)
_MOST_FORMS, _MOST_FIELDS = 20, 5
_SAMPLED = 5  # pages of a group, which decide for all of it
_MOST_SECTIONS = 12  # in which one parameter is judged apart
_MOST_JUDGED = 400  # groups, the largest first
_USUAL_SEARCH = frozenset({"q", "s", "query", "search"})  # for boxes that scripts send
_INDEX = re.compile(r"\[\d*]")
_HAS_LETTER = re.compile(r"[^\W\d_]").search


class Search(Enum):
    RESULTS = auto()


Role = View | Search
_DOES = {
    View.SORTED: "It sorts a list",
    View.FILTERED: "It filters or sorts a list",
    View.SAME: "It changes next to nothing",
    Search.RESULTS: "It searches the site",
}


@group.fact("search_fields")
def search_fields(page: ParsedPage, elements: Elements) -> tuple[str, ...]:
    found = []
    for form in elements["form"][:_MOST_FORMS]:
        sent = form.attributes
        if (sent.get("method") or "get").lower() != "get":
            continue
        for field in (node.attributes for node in form.css("input[name]")):
            is_text = (field.get("type") or "text").lower() in ("text", "search")
            if is_text and (url := page.resolve(sent.get("action") or page.url)):
                found.append(f"{twins.twin_key(url)}?{field['name']}"[:200])
    return tuple(dict.fromkeys(found))[:_MOST_FIELDS]


def _pairs(url: str) -> list[tuple[str, str, str]]:
    """Each parameter's readable name and value, and the pair as written."""
    written = (pair for pair in url.partition("?")[2].split("&") if "=" in pair)
    return [
        (_INDEX.sub("[]", unquote_plus(name)), unquote_plus(value), pair)
        for pair in written
        for name, _, value in [pair.partition("=")]
    ]


class _Group:
    """The listed pages that carry one parameter in one section, and the plainest of them."""

    def __init__(self) -> None:
        self.ids = array("I")
        self.sample: list[int] = []
        self._fewest = 0

    def add(self, page_id: int, parameters: int) -> None:
        self.ids.append(page_id)
        if not self.sample or parameters < self._fewest:
            self.sample, self._fewest = [], parameters
        if parameters == self._fewest and len(self.sample) < _SAMPLED:
            self.sample.append(page_id)


def _groups(store: Store) -> list[tuple[str, _Group]]:
    """A parameter may name the page in one part of a site, and only sort in another."""
    by_name: defaultdict[str, defaultdict[str, _Group]] = defaultdict(lambda: defaultdict(_Group))
    for page_id, url in store.sql.execute(
        f"""SELECT id, url FROM urls WHERE instr(url, '?')
            AND EXISTS (SELECT 1 {queries.FROM_CONTENT} AND id = urls.id AND h1 NOT NULL)"""
    ):
        pairs, section = _pairs(url), family_of(url.partition("?")[0]).path
        for name in {name for name, _, _ in pairs}:
            if name in by_name or len(by_name) < 10 * _MOST_JUDGED:
                sections = by_name[name]
                has_room = section in sections or len(sections) < _MOST_SECTIONS
                sections[section if has_room else ""].add(page_id, len(pairs))
    groups = [(name, each) for name, sections in by_name.items() for each in sections.values()]
    return sorted(groups, key=lambda pair: (-len(pair[1].ids), pair[0]))[:_MOST_JUDGED]


class _Judge:
    """Tells what a parameter does by comparing a few pages with and without it."""

    def __init__(self, store: Store, home: Page) -> None:
        self._store, self._home = store, home
        query = """SELECT DISTINCT value FROM audit_pages, json_each(details, '$.search_fields')
                   WHERE instr(details, '"search_fields":') LIMIT 10000"""
        self._search_fields = {field for (field,) in store.sql.execute(query)}

    def role(self, name: str, sample: Sequence[Page]) -> Role | None:
        pairs = [(page, self._without(name, page)) for page in sample]
        if any(plain and lists.is_later_page(self._store, page, plain) for page, plain in pairs):
            return None
        roles = [self._role(name, page, plain, sample) for page, plain in pairs]
        found = Counter(filter(None, roles))
        if 2 * found.total() <= len(roles):
            return None
        # A sort order may happen to be the usual one, and a filter to let everything through.
        return max(found, key=lambda role: (role is not View.SAME, found[role]))

    def _role(
        self, name: str, page: Page, plain: Page | None, sample: Sequence[Page]
    ) -> Role | None:
        store, home = self._store, self._home
        if self._is_search(name, page, [plain or home, *sample]):
            return Search.RESULTS
        if plain is None:  # such as with ?id=7, or where every link names a sort order
            path = page.url.partition("?")[0]
            other = next(
                (p for p in sample if p is not page and p.url.startswith(f"{path}?")), None
            )
            view = other and lists.view_of(store, page, other, home, ())
            return view if view is View.SORTED else None
        if _is_paging(store, page, plain):
            return None
        return lists.view_of(store, page, plain, home, sample)

    def _without(self, name: str, page: Page) -> Page | None:
        """The page without the parameter, or else without those that came along with it."""
        path = page.url.partition("?")[0]
        rest = "&".join(pair for each, _, pair in _pairs(page.url) if each != name)
        for url in (
            f"{path}?{rest}" if rest else path,
            url_of(self._store, page.parent or 0),
            path,
        ):
            is_plainer = url.startswith(path) and only_adds_parameters(url, page.url)
            if is_plainer and all(each != name for each, _, _ in _pairs(url)):
                found = page_by_url(self._store, url)
                if found and found.status == 200 and found.target_id != page.id:
                    return found
        return None

    def _is_search(self, name: str, page: Page, others: Sequence[Page]) -> bool:
        words = next(value for each, value, _ in _pairs(page.url) if each == name).casefold()
        is_asked_for = f"{twins.twin_key(page.url)}?{name}" in self._search_fields
        heading = f"{page.title} {page.h1}".casefold()
        is_echoed = name in _USUAL_SEARCH and all(word in heading for word in words.split())
        if not _HAS_LETTER(words) or not (is_asked_for or is_echoed):
            return False
        results = set(lists.entries(self._store, page))
        if not is_asked_for:
            results.difference_update(lists.entries(self._store, self._home))
        is_list = is_asked_for or results
        return bool(is_list) and not lists.has_own_text(self._store, page, others, len(results))


def _is_paging(store: Store, page: Page, plain: Page) -> bool:
    """By the usual names, which also tell a first page, or one with no new entries."""
    added = twins.parameters(page.url) - twins.parameters(plain.url)
    if any(twins.is_pager(pair) and pair.partition("=")[2].isdecimal() for pair in added):
        return not lists.shows_more(*(set(lists.entries(store, each)) for each in (page, plain)))
    return not added


def _home(site: AuditedSite) -> Page | None:
    first = site.store.value(f"SELECT id {queries.FROM_CONTENT} ORDER BY seq")
    return page_by_id(site.store, first)


def _pages(store: Store, ids: Sequence[int]) -> list[Page]:
    return [page for page_id in ids if (page := page_by_id(store, page_id))]


@lru_cache(1)  # the three checks share one pass
def _parameters(site: AuditedSite) -> list[tuple[Role, Hit]]:
    store, home = site.store, _home(site)
    if home is None or not (groups := _groups(store)):
        return []
    judge = _Judge(store, home)
    found: defaultdict[str, dict[Role, array[int]]] = defaultdict(dict)
    for name, each in groups:
        if role := judge.role(name, _pages(store, each.sample)):
            found[name].setdefault(role, array("I", each.sample)).extend(each.ids)
    searches = {i for roles in found.values() for i in roles.get(Search.RESULTS, ())}
    hits: dict[bytes, tuple[Role, Hit]] = {}
    for name, roles in found.items():
        role = max(roles, key=lambda role: (role is not View.SAME, len(roles[role])))
        ids = {i for each in roles.values() for i in each}
        # Closing the search closes its filters too.
        sources = array("I", sorted(ids if role is Search.RESULTS else ids - searches))
        if sources:
            # Such as sort and direction, which always come together.
            partner = hits.get(key := sources.tobytes())
            subject = f"{partner[1].subject}&{name}=" if partner else f"?{name}="
            hits[key] = role, _hit(store, subject, role, roles[role][0], sources)
    return list(hits.values())


def _hit(store: Store, subject: str, role: Role, example: int, sources: Sequence[int]) -> Hit:
    count = f"{len(sources):,} indexable URL{'s' * (len(sources) > 1)}"
    return Hit(subject, f"{_DOES[role]}: {count}, such as {url_of(store, example)}", sources)


@lru_cache(1)
def _path_facets(site: AuditedSite) -> list[Hit]:
    """Filters that are written as folders, under a list whose heading they keep."""
    store, home = site.store, _home(site)
    found: defaultdict[str, list[int]] = defaultdict(list)
    for plain, ids, further in islice(_under_namesakes(store), _MOST_JUDGED) if home else ():
        sample = _pages(store, ids[:: max(1, len(ids) // _SAMPLED)][:_SAMPLED])
        views = [
            home
            and not lists.is_later_page(store, page, plain)
            and lists.view_of(store, page, plain, home, sample) in (View.SORTED, View.FILTERED)
            for page in sample
        ]
        if 2 * views.count(True) > len(views):
            start = len(lists.stem(plain.url)) + 1
            folders = {"".join(url_of(store, i)[start:].partition("/")[:2]) for i in ids}
            shared = folders.pop() if len(folders) == 1 else ""  # such as filter/
            found[f"{lists.stem(family_of(plain.url).path)}/{shared}*"] += ids + further
    return [_hit(store, name, View.FILTERED, ids[0], sorted(ids)) for name, ids in found.items()]


def _under_namesakes(store: Store) -> Iterator[tuple[Page, list[int], list[int]]]:
    """Each page, with those below its path that have its H1 and are not named as later pages.

    Those with a query, such as a filter's second page, come apart.
    """
    for _, ids in queries.sharing(store, "h1"):
        first, first_id = min(_plain_urls(store, ids), default=("", 0))
        if not first or split_origin(first)[1] == "/":
            continue
        folder, series = f"{lists.stem(first)}/", twins.series_key(first)
        below, further = list[int](), list[int]()
        for page_id in ids:
            url = url_of(store, page_id)
            if url.startswith(folder) and twins.series_key(url) != series:
                (further if "?" in url else below).append(page_id)
        if len(below) > 1:
            yield from ((plain, below, further) for plain in _pages(store, [first_id]))


def _plain_urls(store: Store, ids: Sequence[int]) -> Iterator[tuple[str, int]]:
    return ((url, page_id) for page_id in ids if "?" not in (url := url_of(store, page_id)))


def _with_role(site: AuditedSite, *roles: Role) -> Iterator[Hit]:
    return (hit for role, hit in _parameters(site) if role in roles)


@group.site(
    "facet-indexable",
    WARNING,
    "Open facets and sort orders",
    why="Each filter and order makes another indexable copy of a list, and they multiply.",
    fix="Give them the plain list as canonical, or noindex, or a Disallow in robots.txt.",
    needs=AUDIT,
    tests=OWN_LINKS,
)
def facet_indexable(site: AuditedSite) -> Iterator[Hit]:
    yield from _with_role(site, View.SORTED, View.FILTERED)
    yield from _path_facets(site)


@group.site(
    "search-indexable",
    WARNING,
    "Indexable internal search",
    why="Anyone can make endless thin pages on the site, with words of their choice.",
    fix="Mark the results noindex, or disallow them in robots.txt.",
    needs=AUDIT,
    tests=_QUERIES,
)
def search_indexable(site: AuditedSite) -> Iterator[Hit]:
    return _with_role(site, Search.RESULTS)


@group.site(
    "parameter-indexable",
    WARNING,
    "Parameter that makes no new page",
    why="The same page can be indexed under each of the parameter's values.",
    fix="Name the address without the parameter as the canonical.",
    needs=AUDIT,
    tests=_QUERIES,
)
def parameter_indexable(site: AuditedSite) -> Iterator[Hit]:
    return _with_role(site, View.SAME)


@lru_cache(1)
def _reported(site: AuditedSite) -> bytearray:
    marks = bytearray(highest_id(site.store) + 1)
    known = note.known_checks if (note := current_note(site.store)) else ()
    for check in group.checks:
        if check.on_site and not obstacle(check, site, known):
            for hit in check.on_site(site):
                for page_id in hit.sources:
                    marks[page_id] = 1
    return marks


def told_of(site: AuditedSite, check_id: str) -> Callable[[int], int]:
    """Whether the checks above report a page, so that this one need not: their fix mends both.

    A check that --fail-on names keeps all its pages.
    """
    return (lambda _: 0) if check_id in site.settings.fail_on else _reported(site).__getitem__
