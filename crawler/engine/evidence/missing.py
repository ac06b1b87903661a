"""Soft 404s that only other answers give away."""

import re
from collections.abc import Iterator
from itertools import groupby

from crawler.engine.evidence.pages import LISTED, ListedPage, ListedPages
from crawler.model import Ruling, Seed, Verdict
from crawler.page.content.text import IMAGE, PageText, unpack_text
from crawler.page.sameness import blocks_of, wording_of
from crawler.page.soft404 import mentions_missing
from crawler.store.notes import CrawlNote
from crawler.urls.twins import is_pager, parameters, twin_key

_LIKENESS = "coalesce(json_extract(facts, '$.notice_hash'), digest)"
MANY = 5
_MOST_404_PAGES = 8
_LONGEST_404_PAGE = 20_000  # bytes, packed; the note is saved every second
_SHORT_TEXT = 300  # characters beside the template
_FEWEST_WORDS = 3
_LIKE_404 = Ruling(Verdict.SOFT_404, "answers 200 with the text of the site's own 404 page")


def keep_404_page(note: CrawlNote, url: str, text: bytes) -> None:
    """A shop's missing product may look otherwise than the address that the probe made up."""
    kept = note.missing_pages
    has_room = len(kept) < _MOST_404_PAGES and len(text) < _LONGEST_404_PAGE
    if has_room and all(text != other for _, other in kept):
        kept.append((url, text))


def soft_404s(pages: ListedPages, note: CrawlNote) -> Iterator[tuple[ListedPage, Ruling]]:
    yield from _like_the_404_page(pages, note)
    yield from _one_text_at_many_addresses(pages)


def _like_the_404_page(pages: ListedPages, note: CrawlNote) -> Iterator[tuple[ListedPage, Ruling]]:
    missing = list(texts_of_404s(pages, note))
    if not missing:
        return
    sizes = [len(text.body) for _, text in missing]
    titles = sorted({text.title[:500] for _, text in missing})
    condition = f"""coalesce(json_extract(facts, '$.title'), '') IN ({",".join("?" * len(titles))})
        AND (SELECT length(packed) FROM texts t WHERE t.id = v.id AND t.digest = r.digest) < ?"""
    for page in pages.where(condition, *titles, 2 * max(sizes) + 1_000):
        text = pages.text(page.id, page.digest)
        if text and is_like(pages, page.url, text, missing) and not pages.is_shell(page, text):
            yield page, _LIKE_404


def is_like(
    pages: ListedPages, url: str, text: PageText, missing: list[tuple[str, PageText]]
) -> bool:
    site = pages.boilerplate
    return any(
        abs(len(text.body) - len(theirs.body)) < 100 + 3 * (len(url) + len(address))
        and twin_key(address) != twin_key(url)
        and wording_of(url, text, site) == wording_of(address, theirs, site)
        for address, theirs in missing
    )


def texts_of_404s(pages: ListedPages, note: CrawlNote) -> Iterator[tuple[str, PageText]]:
    """A real page may answer 404 by mistake, so a lone one counts only if it says what it is."""
    query = """SELECT count(*) FROM visits v CROSS JOIN responses USING (id)
               WHERE v.status IN (404, 410) AND answered AND digest = ?"""
    for page in filter(None, (note.missing_page, *note.missing_pages)):
        url, text = page[0], unpack_text(page[1])
        is_believed = (
            page == note.missing_page
            or mentions_missing(f"{text.title} {text.body}")
            or pages.store.value(query, text.digest()) >= MANY
        )
        # Some sites send their home page with a 404.
        if is_believed and not any(
            pages.where("seed = ? AND digest = ?", Seed.START, text.digest())
        ):
            yield url, text


def _one_text_at_many_addresses(pages: ListedPages) -> Iterator[tuple[ListedPage, Ruling]]:
    condition = f"""{_LIKENESS} IN (SELECT {_LIKENESS} FROM {LISTED} GROUP BY 1
                    HAVING count(*) >= {MANY}) ORDER BY {_LIKENESS}, url"""
    for _, group in groupby(pages.where(condition), lambda p: p.facts.notice_hash or p.digest):
        alike = iter(group)
        first = next(alike)
        text = pages.text(first.id, first.digest)
        if text is None or not is_notice(pages, first, text):
            continue
        held, subjects = [first], {_subject(first.url)}
        for page in alike:
            if page.facts.media_hash != first.facts.media_hash:
                continue
            if len(subjects) < MANY and (subject := _subject(page.url)) not in subjects:
                if not pages.lead_to_the_same(first, page):
                    continue  # as in a gallery
                subjects.add(subject)
            if len(held) < 10_000:
                held.append(page)
            if len(subjects) == MANY:
                evidence = "answers 200 with the same short text as many unrelated addresses"
                yield from ((each, Ruling(Verdict.SOFT_404, evidence)) for each in held)
                held.clear()


def is_notice(pages: ListedPages, page: ListedPage, text: PageText) -> bool:
    own = pages.boilerplate.own(blocks_of(text))
    if pages.is_shell(page, text) or any(block[0] == IMAGE for block in own):
        return False
    has_sentence = any(len(block.split()) >= _FEWEST_WORDS for block in own)
    return has_sentence and sum(map(len, own)) <= _SHORT_TEXT


def _subject(url: str) -> tuple[str, ...]:
    """What an address seems to name. One page under several folders or filters has one subject."""
    ids = (p for p in parameters(url) if re.fullmatch(r"(?i)\w*id=\d+", p) and not is_pager(p))
    return re.sub(r"/page/\d+$", "", twin_key(url)).rpartition("/")[2], *sorted(ids)
