"""From the stored responses to the audit's tables, in one pass."""

from array import array
from collections.abc import Collection
from enum import StrEnum
from functools import lru_cache

import msgspec

from crawler.audit.facts.model import Details, PageFacts
from crawler.audit.pagerank import link_scores
from crawler.audit.tables import writer
from crawler.audit.tables.odd_links import odd_link_subjects
from crawler.audit.tables.responses import StoredResponse, responses
from crawler.audit.tables.writer import PageRow
from crawler.model import Directive
from crawler.page.directives import Restrictions, read_directives
from crawler.store.database import Store
from crawler.store.notes import CrawlNote
from crawler.urls.identity import identity
from sitemap_writer.engines import ENGINES

# With fewer words than this, pages count as exact duplicates only if all their bytes agree.
_FEWEST_WORDS_COMPARED = 20
_encode = msgspec.json.Encoder().encode


class Topic(StrEnum):
    """What pages are grouped by, beside each kind of asset."""

    NO_ALT = "no_alt"
    FRAGMENT = "fragment"  # the subject is a URL's id, "#" and a place
    DEAD_FRAGMENT = "dead_fragment"
    CANONICAL = "canonical"  # other than the page itself
    HREFLANG = "hreflang"  # likewise
    HREFLANG_CODE = "hreflang_code"
    HREFLANG_CLAIM = "hreflang_claim"  # another page's URL, a space, and the code given to it


def tabulate(store: Store, crawl: CrawlNote, engines: Collection[str]) -> None:
    agents = [ENGINES[name].meta_name for name in engines]

    @lru_cache(1_000)
    def restrictions_of(directives: tuple[Directive, ...]) -> Restrictions:
        return read_directives(directives, agents, crawl.started_at)

    writer.clear(store, crawl)
    rows, sketches = writer.RowWriter(store, "pages"), writer.RowWriter(store, "sketches")
    inlinks, groups = writer.Inlinks(store), writer.Groups(store)
    external = writer.external_ids(store)
    out_degrees = array("I", [0]) * (writer.highest_id(store) + 1)
    has_served_versions = store.value("SELECT 1 FROM served_versions")
    for stored in responses(store):
        if has_served_versions and stored.audit:
            stored.audit.details.sitemap_hreflang = _served_versions(store, stored.id)
        restricted = restrictions_of(stored.facts.directives)
        links, followed = _links(stored)
        targets = set(links)
        if restricted.nofollow and not stored.is_followed:
            followed = set()
        elif followed is None:
            followed = targets
        inlinks.add(
            stored.id, links, followed, set() if followed is targets else targets - followed
        )
        leaving = targets & external
        out_degrees[stored.id] = len(followed) - len(followed & leaving)
        outward = sum(map(leaving.__contains__, links)) if leaving else 0
        counts = len(links) - outward, len(targets) - len(leaving), outward, len(leaving)
        rows.add(page_row(stored, counts, is_noindex=restricted.noindex is not None))
        key = stored.key
        named = {key if each.url == key else identity(each.url) for each in stored.facts.canonicals}
        if len(named) == 1 and key not in named:
            groups.add(stored.id, [(Topic.CANONICAL, named.pop())])
        if stored.audit:
            groups.add(stored.id, _subjects(stored, stored.audit))
            if stored.audit.sketch and stored.is_listed:
                sketches.add((stored.id, stored.audit.sketch))
    for table in (rows, sketches, inlinks, groups):
        table.flush()
    scores = link_scores(
        lambda: writer.followed_sources(store), writer.forwardings(store), out_degrees
    )
    writer.save_scores(store, scores)


def _served_versions(store: Store, url_id: int) -> tuple[tuple[str, str], ...]:
    stored = store.value("SELECT alternates FROM served_versions WHERE id = ?", url_id)
    return msgspec.json.decode(stored or "[]", type=tuple[tuple[str, str], ...])


def _links(stored: StoredResponse) -> tuple[list[int], set[int] | None]:
    """The target of each link to another URL; and those to follow, unless that is all."""
    own_id, targets, followed = stored.id, list(stored.targets), None
    if stored.audit is None:
        links = targets
        if stored.followed < len(targets):
            followed = set(targets[: stored.followed])
    else:
        anchors = stored.audit.anchors
        links = [targets[position] for position in anchors.positions]
        if barred := {n for n, rel in anchors.rels.items() if "nofollow" in rel.split()}:
            followed = {target for n, target in enumerate(links) if n not in barred}
    if own_id in links:
        links = [target for target in links if target != own_id]
    return links, followed and followed - {own_id}


def page_row(
    stored: StoredResponse, counts: tuple[int, int, int, int], *, is_noindex: bool
) -> PageRow:
    facts, audit = stored.facts, stored.audit or PageFacts(Details())
    details = audit.details
    details.canonicals = tuple(each.url for each in facts.canonicals)
    details.titles = details.titles or ((facts.title,) if facts.title else ())
    details.rendering = facts.rendering.differences if facts.rendering else ()
    is_read = audit.words is not None
    tags = [
        d.value if d.name == "robots" else f"{d.name}: {d.value}"
        for d in facts.directives
        if d.name
    ]
    return PageRow(
        stored.id,
        facts.content_type,
        facts.size,
        _first(details.titles),
        _first(details.descriptions) if is_read else None,
        _first(details.h1s) if is_read else None,
        audit.words,
        "; ".join(tags),
        "; ".join([each.value for each in facts.directives if not each.name]),
        _first(details.canonicals),
        *counts,
        _encode(details).decode(),
        is_noindex,
        facts.is_app_shell and facts.rendering is None,
        audit.text_hash
        if (audit.words or 0) >= _FEWEST_WORDS_COMPARED
        else facts.body_hash or None,
    )


def _subjects(stored: StoredResponse, audit: PageFacts) -> Collection[tuple[str, str]]:
    subjects: set[tuple[str, str]] = {(embed.kind, embed.url) for embed in audit.embeds}
    subjects.update([(Topic.NO_ALT, embed.url) for embed in audit.embeds if embed.needs_alt])
    if stored.is_listed:
        subjects.update(odd_link_subjects(stored.id, audit.anchors, stored.targets))
    for position, place in audit.anchors.fragments:
        subjects.add((Topic.FRAGMENT, f"{stored.targets[position]}#{place}"))
    if not stored.facts.is_app_shell or stored.facts.rendering:
        for place in audit.dead_fragments:
            subjects.add((Topic.DEAD_FRAGMENT, f"#{place}"))
    versions = audit.details.hreflang + audit.details.sitemap_hreflang
    for code, url in versions if stored.is_listed else ():
        subjects.add((Topic.HREFLANG_CODE, code))
        if (key := identity(url)) != stored.key:
            subjects.add((Topic.HREFLANG, key))
            subjects.add((Topic.HREFLANG_CLAIM, f"{key} {code.lower()}"))
    return subjects


def _first(values: tuple[str, ...]) -> str:
    return values[0] if values else ""
