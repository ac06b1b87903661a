"""The texts of the links that a finding is about, by which a person finds them on a page."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache, partial

from crawler.audit.checks.links import blocked_pages, nofollowed_pages
from crawler.audit.tables.findings import AuditFinding
from crawler.audit.tables.links import PageLinks, page_links
from crawler.audit.tables.odd_links import Oddity, odd_links
from crawler.audit.tables.pages import page_by_url
from crawler.store.database import Store

_CACHED_PAGES = 2_000
# The subject of these is the link's target.
_ABOUT_A_TARGET = frozenset(
    {
        *("broken-link", "server-error", "no-response", "access-denied", "soft-404"),
        *("link-to-redirect", "redirect-chain", "redirect-loop", "temporary-redirect"),
        *("http-link", "broken-external-link", "link-to-staging"),
        *("nofollow-only", "linked-from-non-indexable"),
    }
)

_Finder = Callable[[PageLinks], Iterable[str]]


def is_about_a_target(finding: AuditFinding) -> bool:
    """Whether its links are just those to its subject."""
    return finding.check_id in _ABOUT_A_TARGET and finding.url_id is not None


class LinkTexts:
    """Reads one source page at a time, so a finding may have any number."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._links = lru_cache(_CACHED_PAGES)(partial(page_links, store))

    def of(self, finding: AuditFinding) -> Callable[[int], str]:
        """Given a source's id, the distinct texts there. Empty if it is about no link."""
        if (find := self._finder(finding)) is None:
            return lambda _: ""

        def texts(source_id: int) -> str:
            tidy = (" ".join(text.split()) for text in find(self._links(source_id)))
            return " | ".join(dict.fromkeys(filter(None, tidy)))

        return texts

    def is_about_links(self, finding: AuditFinding) -> bool:
        return self._finder(finding) is not None

    def _finder(self, finding: AuditFinding) -> _Finder | None:
        if finding.url_id and is_about_a_target(finding):
            return partial(_to_targets, {finding.url_id})
        if finding.check_id == "link-to-blocked":
            return partial(_to_targets, self._blocked[finding.subject])
        if finding.check_id == "nofollow-internal":
            own = {finding.url_id} if finding.url_id else None
            return partial(
                _nofollow, own or {url_id for url_id, _ in nofollowed_pages(self._store)}
            )
        if finding.check_id == "anchor-vague":
            return partial(_with_phrase, finding.subject[1:-1])
        if finding.check_id == "missing-fragment":
            url, _, place = finding.subject.partition("#")
            page = page_by_url(self._store, url) if url else None
            return partial(_to_place, page.id if page else None, place)
        return None

    @cached_property
    def _blocked(self) -> dict[str, set[int]]:
        by_rule = defaultdict(set)
        for url_id, rule, _ in blocked_pages(self._store):
            by_rule[rule].add(url_id)
        return by_rule


def _to_targets(url_ids: set[int], links: PageLinks) -> list[str]:
    return links.texts(links.numbers_to(url_ids))


def _nofollow(url_ids: set[int], links: PageLinks) -> list[str]:
    odd = odd_links(links.anchors, links.targets)
    barred = {number for kind, _, number in odd if kind is Oddity.NOFOLLOW}
    return links.texts([number for number in links.numbers_to(url_ids) if number in barred])


def _with_phrase(phrase: str, links: PageLinks) -> list[str]:
    odd = odd_links(links.anchors, links.targets)
    return links.texts([n for kind, shared, n in odd if (kind, shared) == (Oddity.VAGUE, phrase)])


def _to_place(url_id: int | None, place: str, links: PageLinks) -> list[str]:
    anchors = links.anchors
    if url_id is None:
        return [anchors.dead_fragment_texts.get(place, "")]
    pairs = zip(anchors.fragments, anchors.fragment_links, strict=False)  # old crawls lack these
    return links.texts([n for (at, to), n in pairs if (links.targets[at], to) == (url_id, place)])
