"""One text that has replaced many pages at once, which is an error screen in the site's words."""

from collections.abc import Iterable, Iterator

from crawler.engine.evidence.missing import MANY, is_like, is_notice, texts_of_404s
from crawler.engine.evidence.pages import ListedPage, ListedPages
from crawler.model import Failure, Record, Rule, Seed
from crawler.page.content.text import unpack_text
from crawler.page.sameness import likeness_of
from crawler.page.soft404 import is_shell_text
from crawler.store import replaced
from crawler.store.database import Store
from crawler.store.frontier import Pending, decode_facts
from crawler.store.notes import CrawlNote

_FEWEST = 3  # on a small site, where they must be most of its pages
_SAMPLE = 50
_ERROR_TEXT = Failure(Rule.ERROR_PAGE, "answers 200 with a text that replaced many pages at once")


def unless_error_text(store: Store, note: CrawlNote, pending: Pending, record: Record) -> Record:
    """Also keeps the response that a very different page is about to replace, in case it is one."""
    facts = record.facts
    if not (record.text and facts and record.status == 200):
        return record
    had_page = pending.status == 200
    differs = had_page and not replaced.is_much_the_same(decode_facts(pending.facts), facts)
    if not (differs or note.error_texts):
        return record
    likeness = likeness_of(pending.url, unpack_text(record.text))
    if likeness in note.error_texts:
        return Record(record.ticket, 200, record.seconds, failure=_ERROR_TEXT)
    if differs:
        replaced.note(store, pending.id, note.number, facts, likeness)
    return record


def find_error_texts(pages: ListedPages, note: CrawlNote) -> list[int]:
    """Notes such texts, puts the pages' stored responses back, and returns whom to ask again."""
    store, again = pages.store, []
    published = store.value("SELECT count(*) FROM history WHERE dropped_at IS NULL")
    fewest = min(MANY, max(_FEWEST, published // 2 + 1))
    for likeness in replaced.shared_likenesses(store, note.number, fewest):
        condition = """id IN (SELECT id FROM replaced WHERE crawl = ? AND likeness = ?)
                       ORDER BY seed DESC, url LIMIT ?"""
        sample = list(pages.where(condition, note.number, likeness, _SAMPLE))
        if likeness in note.error_texts or not sample:
            continue
        if _is_one_text(pages, sample, fewest) and not _is_gone_or_shell(pages, note, sample[0]):
            note.error_texts.append(likeness)
            others = list(_others_that_show(pages, sample[0], likeness))
            again += replaced.restore(store, note.number, likeness, others)
    return again


def _is_one_text(pages: ListedPages, sample: list[ListedPage], fewest: int) -> bool:
    """Where figures or titles still differ, it must be a notice, and the pages' words are lost."""
    first = sample[0]
    if not _are_many((page.digest for page in sample), fewest):
        return True
    text = pages.text(first.id, first.digest)
    if text is None or not (first.seed == Seed.START or is_notice(pages, first, text)):
        return False
    earlier = ((p, pages.text(p.id, replaced.earlier_digest(pages.store, p.id))) for p in sample)
    # The first release kept no texts.
    return _are_many((likeness_of(p.url, text) if text else p.id for p, text in earlier), fewest)


def _are_many(values: Iterable[int], fewest: int) -> bool:
    return len(set(values)) >= fewest


def _others_that_show(pages: ListedPages, page: ListedPage, likeness: int) -> Iterator[int]:
    """Such as pages that are new tonight, and so replaced nothing."""
    condition = """id NOT IN (SELECT id FROM replaced)
                   AND abs(json_extract(facts, '$.size') - ?) < 500"""
    for other in pages.where(condition, page.facts.size):
        text = pages.text(other.id, other.digest)
        if text and likeness_of(other.url, text) == likeness:
            yield other.id


def _is_gone_or_shell(pages: ListedPages, note: CrawlNote, page: ListedPage) -> bool:
    """Pages that now say "not found" are gone, unless the start page says the same."""
    text = pages.text(page.id, page.digest)
    if text is None or (page.facts.is_app_shell and is_shell_text(text.body.replace("\0", " "))):
        return True
    if page.seed == Seed.START:
        return False
    # An unchanged start page is what some sites show for all that is missing.
    likeness = likeness_of(page.url, text)
    for start in pages.where("seed = ?", Seed.START):
        theirs = pages.text(start.id, start.digest)
        if theirs and likeness_of(start.url, theirs) == likeness:
            return True
    is_missing = page.facts.says_not_found or (
        note.not_found is not None and page.facts.signature == note.not_found
    )
    return is_missing or is_like(pages, page.url, text, list(texts_of_404s(pages, note)))
