"""The pages that a search reads, and an account of those that it cannot."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from crawler.errors import UsageError
from crawler.export.selection import Selection
from crawler.model import Rule, Seed, Verdict
from crawler.page.headers import HTML_TYPES
from crawler.store.database import Store
from crawler.store.kept_html import JOIN_KEPT_HTML
from crawler.store.results import NOT_IMPORTED

_VERDICTS = {each.value: each for each in Verdict}
_JOIN_TEXT = "texts k ON k.id = r.id AND k.digest = r.digest"
_PAGES = f"""
    SELECT u.url, coalesce(v.verdict, '{Verdict.QUEUED}'),
           iif(v.status IS NULL AND v.verdict = '{Verdict.BLOCKED}', 0, v.status),
           r.status, json_extract(facts, '$.content_type'), json_extract(facts, '$.title'),
           json_extract(facts, '$.is_app_shell') AND json_extract(facts, '$.rendering') IS NULL,
           stored_at NOT NULL OR v.status IS NOT 200
               OR (rule = '{Rule.GRACE}' AND seed != {Seed.FORMER}),
           k.packed
    FROM visits v CROSS JOIN urls u ON u.id = v.id
    LEFT JOIN responses r ON r.id = v.id AND v.answered LEFT JOIN {{stored}}
    WHERE v.verdict IS NOT '{Verdict.EXTERNAL}' AND {NOT_IMPORTED} ORDER BY seq"""


class StoredPage(NamedTuple):
    url: str
    status: int | None
    verdict: Verdict
    title: str


@dataclass
class Coverage:
    """What became of the URLs that passed the filters."""

    searched: int = 0
    shells: int = 0  # of those, empty until their scripts run
    earlier: int = 0  # of those, as an earlier crawl stored them
    not_stored: int = 0  # HTML pages all the same
    not_html: int = 0
    not_ok: int = 0  # answered other than 200, or not at all
    not_fetched: int = 0


def stored_pages(
    store: Store, wanted: Selection, coverage: Coverage, *, in_source: bool
) -> Iterator[tuple[StoredPage, bytes]]:
    """Each with its packed text or HTML, in the order of the exports. Fills in `coverage`."""
    rows = store.sql.execute(_PAGES.format(stored=JOIN_KEPT_HTML if in_source else _JOIN_TEXT))
    for url, name, status, stored_status, media_type, title, is_shell, is_earlier, packed in rows:
        if not wanted.wants(url, status, verdict := _VERDICTS[name]):
            continue
        if stored_status != 200:
            is_unasked = status is None or (status == 0 and verdict is Verdict.BLOCKED)
            coverage.not_fetched += is_unasked
            coverage.not_ok += not is_unasked
        elif media_type not in HTML_TYPES:
            coverage.not_html += 1
        elif packed is None:
            coverage.not_stored += 1
        else:
            coverage.searched += 1
            coverage.shells += bool(is_shell)
            coverage.earlier += bool(is_earlier)
            yield StoredPage(url, status, verdict, title or ""), packed


def require_text(store: Store) -> None:
    if not store.value("SELECT 1 FROM texts"):
        raise UsageError(
            "This crawl stored no text: it found no page, or an earlier release made it. Crawl the"
            " site again."
        )


def require_html(store: Store, purpose: str) -> None:
    if not store.value("SELECT 1 FROM kept_html"):
        raise UsageError(
            f"This crawl kept no HTML, which {purpose} needs. Run `sitecomb crawl` with"
            " --keep-html first."
        )
