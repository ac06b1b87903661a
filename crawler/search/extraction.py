"""--extract after the crawl, from the kept HTML."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from crawler.audit.analysis import ensure_audit
from crawler.audit.facts.columns import extract_columns, parse_column
from crawler.audit.tables.pages import Page
from crawler.export.pages import pages_table
from crawler.export.selection import Selection
from crawler.export.table import Table
from crawler.page.headers import HTML_TYPES
from crawler.page.kept_html import unpack_html
from crawler.page.markup import close_empty_elements
from crawler.search.pages import require_html
from crawler.search.processes import map_in_processes
from crawler.store.database import Store
from crawler.store.kept_html import JOIN_KEPT_HTML

log = logging.getLogger(__name__)

NOT_KEPT = "(no HTML kept)"
_HTML = f"SELECT r.status, k.packed FROM responses r LEFT JOIN {JOIN_KEPT_HTML} WHERE r.id = ?"

_Task = tuple[str, bytes | None] | None  # its content type and packed HTML; None if it is no page


def extracted_pages_table(store: Store, wanted: Selection, columns: Sequence[str]) -> Table:
    """A column takes the place of the crawl's own of that name."""
    require_html(store, "--extract")
    ensure_audit(store)
    names = [parse_column(each).name for each in columns]
    return pages_table(store, wanted, names, partial(_with_extracted, store, columns))


def _with_extracted(store: Store, columns: Sequence[str], pages: Iterable[Page]) -> Iterator[Page]:
    """The same pages, whose `details.extracted` have gained these columns."""
    missing = 0

    def work() -> Iterator[tuple[Page, _Task, int]]:
        nonlocal missing
        for page in pages:
            row = (
                page.content_type in HTML_TYPES and store.sql.execute(_HTML, (page.id,)).fetchone()
            )
            if row and row[0] == 200:
                missing += row[1] is None
                yield page, (page.content_type, row[1]), len(row[1] or b"")
            else:
                yield page, None, 0

    for page, extracted in map_in_processes(partial(_extract, columns), work()):
        page.details.extracted |= extracted
        yield page
    if missing:
        log.warning(
            "Pages with no kept HTML: %s. Their cells say %s. Crawl with --keep-html to the end.",
            *(f"{missing:,}", NOT_KEPT),
        )


def _extract(columns: Sequence[str], task: _Task) -> dict[str, str | int]:
    if task is None:
        return {}
    content_type, packed = task
    if packed is None:
        return {parse_column(each).name: NOT_KEPT for each in columns}
    html = unpack_html(packed)
    html = html if content_type == "text/html" else close_empty_elements(html)
    tree = LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)
    return extract_columns(tree, html, columns)
