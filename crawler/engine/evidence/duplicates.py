"""Listing once what several addresses, all much alike, show."""

from array import array
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice
from operator import itemgetter
from zlib import crc32

from crawler.engine.evidence.pages import LISTED, ListedPage, ListedPages
from crawler.model import Rule, Seed, Verdict
from crawler.page.sameness import Wording, differ_in_widgets, wording_of
from crawler.store.database import Store, unpack
from crawler.store.frontier import decode_facts
from crawler.urls.identity import identity
from crawler.urls.twins import is_default_document, is_pager, parameters, series_key, twin_key

# One path may hold a whole catalogue under one title. After so many different texts there,
# only exact copies are looked for, so that the work and the memory stay bounded.
_MOST_TEXTS = 300
_MOST_ORIGINALS = 12  # of one text
_COMPARED = 4  # of those, for widgets


def mark_duplicates(pages: ListedPages) -> None:
    sql = pages.store.sql
    sql.execute(
        """CREATE TEMP TABLE IF NOT EXISTS copies (
           id INTEGER PRIMARY KEY, original INTEGER NOT NULL, stays INTEGER NOT NULL)"""
    )
    sql.execute("DELETE FROM copies")
    for (*_, texts_differ), rows in groupby(_twins(pages.store), itemgetter(0, 1, 2)):
        twins = (ListedPage(*row[3:7], decode_facts(row[7])) for row in rows)
        found = _copies(pages, twins, most_texts=_MOST_TEXTS if texts_differ else 0)
        sql.executemany("REPLACE INTO copies VALUES (?, ?, ?)", found)
    if pages.store.value("SELECT 1 FROM copies WHERE NOT stays"):
        _choose(pages.store)


def _twins(store: Store) -> Iterator[tuple[str, str, bool, int, str, int, int, str]]:
    """The pages that share their path and title with another. Exact copies come in a row."""
    title = "coalesce(json_extract(facts, '$.title'), '')"
    return store.sql.execute(
        f"""SELECT path, title, min(digest) OVER alike != max(digest) OVER alike,
                id, url, seed, digest, facts FROM (
                SELECT id, twin_key(url) AS path, title, count(*) OVER (
                    PARTITION BY twin_key(url), title) AS twins
                FROM (SELECT id, url, {title} AS title FROM {LISTED} AND {title} IN (
                    SELECT {title} FROM {LISTED} GROUP BY 1 HAVING count(*) > 1)))
            CROSS JOIN visits USING (id) CROSS JOIN responses USING (id) CROSS JOIN urls USING (id)
            WHERE twins > 1 WINDOW alike AS (PARTITION BY path, title) ORDER BY path, title,
            min(length(url)) OVER (PARTITION BY path, title, digest), digest, length(url), url"""
    )


def _copies(
    pages: ListedPages, twins: Iterable[ListedPage], most_texts: int
) -> Iterator[tuple[int, int, bool]]:
    """Each page that has a copy, with the first that shows the same, and whether it must stay."""
    known: dict[Wording, list[ListedPage]] = {}  # pages with one text may differ in their links
    for _, group in groupby(twins, lambda page: page.digest):
        same_text, originals, like = iter(group), list[ListedPage](), None
        first = next(same_text)
        if len(known) < most_texts and (text := pages.text(first.id, first.digest)):
            wording = wording_of(first.url, text, pages.boilerplate)
            like = None if wording in known else _but_for_widgets(pages, first, wording, known)
            if not (like and _is_copy(pages, first, like, has_widgets=True)):
                originals, like = known.setdefault(wording, []), None
        for page in chain([first], same_text):
            original = next((each for each in originals if _is_copy(pages, page, each)), None)
            if original is None and len(originals) < _MOST_ORIGINALS:
                originals.append(page)
            if like and first in (page, original):
                original = like
            if original:
                yield from _pair(page, original)


def _pair(page: ListedPage, original: ListedPage) -> Iterator[tuple[int, int, bool]]:
    for each, other in ((page, original), (original, page)):
        url, facts = identity(each.url), each.facts
        is_seed = each.seed == Seed.USER or (each.seed > Seed.USER and not is_default_document(url))
        named = {identity(canonical.url) for canonical in facts.canonicals}
        is_version = url in facts.language_twins or url in other.facts.language_twins
        yield each.id, original.id, is_seed or named == {url} or is_version


def _but_for_widgets(
    pages: ListedPages, page: ListedPage, wording: Wording, known: dict[Wording, list[ListedPage]]
) -> ListedPage | None:
    key = twin_key(page.url)
    for theirs, (other, *_) in islice(known.items(), _COMPARED):
        differing = parameters(page.url) ^ parameters(other.url)
        # A box leads to other pages. What differs without a link is a variant's own details.
        if differing and (any(map(is_pager, differing)) or pages.lead_to_the_same(page, other)):
            continue
        if differ_in_widgets(theirs, wording, pages.boilerplate, key, is_respelling=not differing):
            return other
    return None


def _is_copy(
    pages: ListedPages, page: ListedPage, other: ListedPage, *, has_widgets: bool = False
) -> bool:
    """Given the same text, whether nothing else may set them apart."""
    same_bytes = page.facts.body_hash == other.facts.body_hash
    is_respelling = parameters(page.url) == parameters(other.url)
    if same_bytes and is_respelling and not page.facts.is_app_shell:
        return True
    if same_bytes and is_respelling and is_default_document(page.url):
        return True
    text = pages.text(page.id, page.digest)
    if text is None or page.facts.media_hash != other.facts.media_hash:
        return False
    if is_respelling:
        return page.facts.rendering is not None or not page.facts.is_app_shell
    has_other_links = not (has_widgets or pages.lead_to_the_same(page, other))
    return not (has_other_links or pages.is_shell(page, text))


def _choose(store: Store) -> None:
    """What has long been published comes before what links suggest, so that the choice lasts."""
    links = _count_links(store)
    store.sql.create_function("links_to", 1, links.__getitem__)
    marks = store.sql.execute(
        """SELECT id, kept FROM (
               SELECT id, stays, first_value(id) OVER (PARTITION BY original ORDER BY stays DESC,
                   (SELECT first_seen FROM history h WHERE h.id = copies.id AND dropped_at IS NULL)
                   NULLS LAST,
                   seed >= ? DESC, links_to(id) DESC, length(url), url = lower(url) DESC, url
               ) AS kept FROM copies CROSS JOIN visits USING (id) CROSS JOIN urls USING (id))
           WHERE id != kept AND NOT stays ORDER BY id""",
        (Seed.SITEMAP,),
    )
    store.sql.executemany(
        f"""UPDATE visits SET verdict = '{Verdict.DUPLICATE}', rule = '{Rule.NONE}',
            evidence = 'the same content', target = ?2 WHERE id = ?1""",
        marks,
    )


def _count_links(store: Store) -> "array[int]":
    """By id. A list's own pager, which leads back to `?page=1` from every page, has no vote."""
    size: int = store.value("SELECT max(id) FROM urls") + 1
    series, counts = array("I", [0]) * size, array("I", [0]) * size
    for url_id, url in store.sql.execute("SELECT id, url FROM copies CROSS JOIN urls USING (id)"):
        series[url_id] = _series(url)
    for url, links in store.sql.execute(
        """SELECT url, links FROM visits CROSS JOIN responses USING (id)
           CROSS JOIN urls USING (id) WHERE followed"""
    ):
        if linked := set(filter(series.__getitem__, unpack(links))):
            own = _series(url)
            for url_id in linked:
                counts[url_id] += series[url_id] != own
    return counts


def _series(url: str) -> int:
    return crc32(series_key(url).encode(errors="replace")) | 1
