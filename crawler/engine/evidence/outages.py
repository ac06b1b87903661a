"""One text that has replaced many pages at once, which is an error screen in the site's words."""

from crawler.engine.evidence.missing import LIKENESS, MANY, is_like, texts_of_404s
from crawler.engine.evidence.pages import LISTED, ListedPages
from crawler.model import Seed, Verdict
from crawler.page.soft404 import is_shell_text
from crawler.store import replaced
from crawler.store.notes import CrawlNote

_FEWEST = 3  # on a small site, where they must be most of its pages


def find_error_texts(pages: ListedPages, note: CrawlNote) -> list[int]:
    """Notes such texts, puts the pages' stored responses back, and returns whom to ask again."""
    store, again = pages.store, []
    published = store.value("SELECT count(*) FROM history WHERE dropped_at IS NULL")
    fewest = min(MANY, max(_FEWEST, published // 2 + 1))
    for likeness in replaced.shared_likenesses(store, note.number, fewest):
        if likeness in note.error_texts or _is_deletion_or_shell(pages, note, likeness):
            continue
        note.error_texts.append(likeness)
        rows = store.sql.execute(
            f"""SELECT id FROM visits CROSS JOIN responses USING (id)
                WHERE verdict IN (?, ?) AND answered AND {LIKENESS} = ?""",
            (Verdict.LISTED, Verdict.SOFT_404, likeness),
        )
        again += [url_id for (url_id,) in rows]
        replaced.restore(store, note.number, likeness)
    return again


def _is_deletion_or_shell(pages: ListedPages, note: CrawlNote, likeness: int) -> bool:
    """Pages that now say "not found" are gone, unless the start page says the same."""
    store = pages.store
    if not store.value(f"SELECT 1 FROM {LISTED} AND {LIKENESS} = ?", likeness):
        return True
    page = next(pages.where(f"{LIKENESS} = ? ORDER BY seed DESC LIMIT 1", likeness))
    text = pages.text(page.id, page.digest)
    if text is None or (page.facts.is_app_shell and is_shell_text(text.body.replace("\0", " "))):
        return True
    if page.seed == Seed.START:
        # An unchanged start page is what some sites show for all that is missing.
        return not replaced.is_replaced(store, page.id)
    is_missing = page.facts.says_not_found or (
        note.not_found is not None and page.facts.signature == note.not_found
    )
    return is_missing or is_like(pages, page.url, text, list(texts_of_404s(pages, note)))
