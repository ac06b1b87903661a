"""The pages table. Its headings, up to Verdict, are those of Screaming Frog's Internal tab."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from crawler.audit.pixels import description_width, title_width
from crawler.audit.tables.note import current_note
from crawler.audit.tables.pages import Page, pages, with_accounts
from crawler.export import terms
from crawler.export.selection import Selection
from crawler.export.table import Column, Table, rows_of
from crawler.model import Verdict
from crawler.store.database import Store
from crawler.text import timestamp
from crawler.traffic.account import Accounts
from crawler.urls.readable import readable_url

_INTERNAL = [verdict for verdict in Verdict if verdict is not Verdict.EXTERNAL]


def _with_length(
    heading: str, key: str, text: Callable[[Page], str | None], *, wide: bool = False
) -> tuple[Column[Page], Column[Page]]:
    def length(page: Page) -> int | None:
        return None if (found := text(page)) is None else len(found)

    return Column(heading, key, text, wide), Column(f"{heading} Length", f"{key}_length", length)


def _first(page: Page, texts: Sequence[str]) -> str | None:
    """Empty only if the text was looked for and is missing."""
    return texts[0] if texts else None if page.words is None else ""


def _second(texts: Sequence[str]) -> str | None:
    return texts[1] if len(texts) > 1 else None


def _title(page: Page) -> str | None:
    """Unlike the other texts, it is looked for without --audit too."""
    return page.title if "html" in page.content_type else _first(page, page.details.titles)


def _description(page: Page) -> str | None:
    return _first(page, page.details.descriptions)


def _width(measure: Callable[[str], int], text: str | None) -> int | None:
    return None if text is None else measure(text)


def _of_bot(engine: str, bot: str) -> tuple[Column[Page], Column[Page]]:
    def visits(page: Page) -> int | None:
        return seen.visits if (seen := page.account.bots.get(engine)) else None

    def last_visit(page: Page) -> str | None:
        return seen.last_visit if (seen := page.account.bots.get(engine)) else None

    return (
        Column(f"{bot} Visits", f"{engine}_visits", visits),
        Column(f"{bot} Last Visit", f"{engine}_last_visit", last_visit),
    )


def _types(page: Page) -> str | None:
    return " | ".join(page.details.schema_types) or None


def _hreflang(page: Page) -> str | None:
    return " | ".join(map(" ".join, page.details.hreflang)) or None


_COLUMNS: tuple[Column[Page], ...] = (
    Column("Address", "url", lambda p: p.url, wide=True),
    Column("Content Type", "content_type", lambda p: p.content_type or None),
    Column("Status Code", "status", terms.status_code),
    Column("Status", "status_text", terms.status_text),
    Column("Indexability", "indexability", terms.indexability),
    Column("Indexability Status", "indexability_status", terms.indexability_status),
    *_with_length("Title 1", "title", _title, wide=True),
    *_with_length("Meta Description 1", "description", _description, wide=True),
    *_with_length("H1-1", "h1", lambda p: _first(p, p.details.h1s), wide=True),
    *_with_length("H1-2", "second_h1", lambda p: _second(p.details.h1s)),
    *_with_length("H2-1", "h2", lambda p: _first(p, p.details.h2s)),
    *_with_length("H2-2", "second_h2", lambda p: _second(p.details.h2s)),
    Column("Meta Robots 1", "meta_robots", lambda p: p.meta_robots or None),
    Column("X-Robots-Tag 1", "x_robots_tag", lambda p: p.x_robots_tag or None),
    Column("Canonical Link Element 1", "canonical", lambda p: p.canonical or None, wide=True),
    Column("Size (bytes)", "size", lambda p: p.size),
    Column("Word Count", "words", lambda p: p.words),
    Column("Crawl Depth", "depth", lambda p: p.depth),
    Column("Link Score", "link_score", lambda p: p.link_score),
    Column("Inlinks", "inlinks", lambda p: p.inlinks),
    Column("Unique Inlinks", "unique_inlinks", lambda p: p.unique_inlinks),
    Column("Outlinks", "outlinks", lambda p: p.outlinks),
    Column("Unique Outlinks", "unique_outlinks", lambda p: p.unique_outlinks),
    Column("External Outlinks", "external_outlinks", lambda p: p.external_outlinks),
    Column(
        "Unique External Outlinks", "unique_external_outlinks", lambda p: p.unique_external_outlinks
    ),
    Column("Response Time", "seconds", lambda p: p.seconds and round(p.seconds, 3)),
    Column("Last Modified", "lastmod", lambda p: timestamp(p.lastmod)),
    Column("Redirect URL", "redirect_url", terms.redirect_url, wide=True),
    Column("Redirect Type", "redirect_type", terms.redirect_type),
    Column("Language", "language", lambda p: p.details.language or None),
    Column("Verdict", "verdict", lambda p: p.verdict.value),
    Column("Evidence", "evidence", lambda p: p.evidence or None, wide=True),
    Column("Hreflang", "hreflang", _hreflang),
)
# These stand after the user's --extract columns. A new column goes at the end here.
_LATER_COLUMNS: tuple[Column[Page], ...] = (
    Column("Readable Address", "readable_url", lambda p: readable_url(p.url), wide=True),
    Column("Title 1 Pixel Width", "title_pixels", lambda p: _width(title_width, _title(p))),
    Column(
        "Meta Description 1 Pixel Width",
        "description_pixels",
        lambda p: _width(description_width, _description(p)),
    ),
    Column("Clicks", "clicks", lambda p: p.account.clicks),
    Column("Impressions", "impressions", lambda p: p.account.impressions),
    Column("Position", "position", lambda p: p.account.position),
    Column("Index Status", "index_status", lambda p: p.account.index_status),
    *_of_bot("google", "Googlebot"),
    *_of_bot("bing", "Bingbot"),
    *_of_bot("yandex", "YandexBot"),
    *_of_bot("seznam", "SeznamBot"),
    Column("Structured Data Types", "structured_data_types", _types),
)


def pages_table(
    store: Store,
    wanted: Selection,
    more_names: Sequence[str] = (),
    extract_more: Callable[[Iterable[Page]], Iterable[Page]] = iter,
) -> Table:
    """`extract_more` adds the columns `more_names` to what the crawl extracted."""
    note = current_note(store)
    extracted = tuple(dict.fromkeys([*(note.columns if note else ()), *more_names]))
    own = [Column(name, name, partial(_extracted, name)) for name in extracted]
    chosen = (
        page
        for page in pages(store, wanted.verdicts or _INTERNAL, imported=True)
        if wanted.wants(page.url, terms.status_code(page), page.verdict)
    )
    rows = rows_of(
        [*_COLUMNS, *own, *_LATER_COLUMNS], extract_more(with_accounts(Accounts(store), chosen))
    )
    return Table("pages", _COLUMNS, rows, extracted, _LATER_COLUMNS)


def _extracted(name: str, page: Page) -> str | int | None:
    return page.details.extracted.get(name)
