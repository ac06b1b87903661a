"""What an opened row shows, in shards that the page loads when it needs one.

Anchor text is written once, with the outlinks; the page looks an inlink's up at its source.
"""

from collections import defaultdict
from collections.abc import Sequence

from crawler.audit.tables.pages import Page
from crawler.audit.tables.responses import StoredResponse, response
from crawler.store.database import Store
from crawler.web.limits import Limits
from crawler.web.queries import first_sources
from crawler.web.rows import RowNumbers, numbering

SHARD_ROWS = 250
_LONGEST_ANCHOR = 200


class Shards:
    """Describes pages a shard at a time. Past the limit on links, a page's are left out whole."""

    def __init__(self, store: Store, rows: RowNumbers, limits: Limits) -> None:
        self._store, self._rows, self._limits = store, rows, limits
        self._links = 0
        self.pages_without_links = 0  # because the limit was reached

    def content(self, pages: Sequence[Page]) -> dict[str, object]:
        sources = first_sources(self._store, [page.id for page in pages], self._limits.inlinks)
        texts: defaultdict[str, int] = numbering()
        described = [
            self._facts(page)
            | {"sources": self._rows.present(sources.get(page.id, ()))}
            | self._outlinks(page, texts)
            for page in pages
        ]
        anchors = [" ".join(text.split())[:_LONGEST_ANCHOR] for text in texts]
        return {"pages": described, "texts": anchors}

    def _facts(self, page: Page) -> dict[str, object]:
        facts = {
            "seed": page.seed and page.seed.name.lower(),
            "lastmod": page.lastmod,
            "meta_robots": page.meta_robots,
            "x_robots_tag": page.x_robots_tag,
            "canonical": page.canonical,
            "outlinks": page.outlinks + page.external_outlinks,
            "says": page.details,
            "bots": page.account.bots,
        }
        target = self._rows.name(page.target_id, page.target)
        return {name: fact for name, fact in facts.items() if fact} | {"target": target}

    def _outlinks(self, page: Page, texts: defaultdict[str, int]) -> dict[str, object]:
        count = page.outlinks + page.external_outlinks
        if self._links + count > self._limits.links:
            self.pages_without_links += 1
            return {}
        self._links += count
        stored = response(self._store, page.id) if count else None
        return _packed(stored, self._rows, texts) if stored else {}


def _packed(
    stored: StoredResponse, rows: RowNumbers, texts: defaultdict[str, int]
) -> dict[str, object]:
    """This runs for every link of the site, and `map` keeps the loops out of Python."""
    if stored.audit is None:
        nofollow = dict.fromkeys(range(stored.followed, len(stored.targets)), "nofollow")
        return {"targets": rows.of(stored.targets), "rels": nofollow}
    anchors = stored.audit.anchors
    return {
        "targets": rows.of(map(stored.targets.__getitem__, anchors.positions)),
        "texts": list(map(texts.__getitem__, anchors.texts.split("\0"))),
        "rels": anchors.rels,
    }
