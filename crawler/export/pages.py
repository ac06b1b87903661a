"""The pages table. Its headings, up to Verdict, are those of Screaming Frog's Internal tab."""

from collections.abc import Iterator, Sequence

from crawler.audit.tables.note import current_note
from crawler.audit.tables.pages import Page, pages
from crawler.export import terms
from crawler.export.selection import Selection
from crawler.export.table import Cell, Row, Table, timestamp
from crawler.model import Verdict
from crawler.store.database import Store

_COLUMNS = (
    ("Address", "url"),
    ("Content Type", "content_type"),
    ("Status Code", "status"),
    ("Status", "status_text"),
    ("Indexability", "indexability"),
    ("Indexability Status", "indexability_status"),
    ("Title 1", "title"),
    ("Title 1 Length", "title_length"),
    ("Meta Description 1", "description"),
    ("Meta Description 1 Length", "description_length"),
    ("H1-1", "h1"),
    ("H1-1 Length", "h1_length"),
    ("H1-2", "second_h1"),
    ("H1-2 Length", "second_h1_length"),
    ("H2-1", "h2"),
    ("H2-1 Length", "h2_length"),
    ("H2-2", "second_h2"),
    ("H2-2 Length", "second_h2_length"),
    ("Meta Robots 1", "meta_robots"),
    ("X-Robots-Tag 1", "x_robots_tag"),
    ("Canonical Link Element 1", "canonical"),
    ("Size (bytes)", "size"),
    ("Word Count", "words"),
    ("Crawl Depth", "depth"),
    ("Link Score", "link_score"),
    ("Inlinks", "inlinks"),
    ("Unique Inlinks", "unique_inlinks"),
    ("Outlinks", "outlinks"),
    ("Unique Outlinks", "unique_outlinks"),
    ("External Outlinks", "external_outlinks"),
    ("Unique External Outlinks", "unique_external_outlinks"),
    ("Response Time", "seconds"),
    ("Last Modified", "lastmod"),
    ("Redirect URL", "redirect_url"),
    ("Redirect Type", "redirect_type"),
    ("Language", "language"),
    ("Verdict", "verdict"),
    ("Evidence", "evidence"),
    ("Hreflang", "hreflang"),
)
_INTERNAL = [verdict for verdict in Verdict if verdict is not Verdict.EXTERNAL]


def pages_table(store: Store, wanted: Selection) -> Table:
    note = current_note(store)
    extracted = note.columns if note else ()
    return Table("pages", _COLUMNS, _rows(store, wanted, extracted), extracted)


def _rows(store: Store, wanted: Selection, extracted: Sequence[str]) -> Iterator[Row]:
    for page in pages(store, wanted.verdicts or _INTERNAL):
        if wanted.wants(page.url, terms.status_code(page), page.verdict):
            yield (*_cells(page), *map(page.details.extracted.get, extracted))


def _cells(page: Page) -> Row:
    details = page.details
    is_read = page.words is not None
    return (
        page.url,
        page.content_type or None,
        terms.status_code(page),
        terms.status_text(page),
        *terms.indexability(page),
        *_measured(details.titles, 0, is_read or "html" in page.content_type),
        *_measured(details.descriptions, 0, is_read),
        *_measured(details.h1s, 0, is_read),
        *_measured(details.h1s, 1, False),
        *_measured(details.h2s, 0, is_read),
        *_measured(details.h2s, 1, False),
        page.meta_robots or None,
        page.x_robots_tag or None,
        page.canonical or None,
        page.size,
        page.words,
        page.depth,
        page.link_score,
        page.inlinks,
        page.unique_inlinks,
        page.outlinks,
        page.unique_outlinks,
        page.external_outlinks,
        page.unique_external_outlinks,
        page.seconds and round(page.seconds, 3),
        timestamp(page.lastmod),
        *terms.redirect(page),
        details.language or None,
        page.verdict.value,
        page.evidence or None,
        " | ".join(map(" ".join, details.hreflang)) or None,
    )


def _measured(texts: Sequence[str], index: int, is_expected: bool) -> tuple[Cell, Cell]:
    """A text and its length. The length is 0 only if the text was looked for and is missing."""
    if index < len(texts):
        return texts[index], len(texts[index])
    return ("", 0) if is_expected else (None, None)
