"""What an opened row shows, in shards that the page loads when it needs one.

Anchor text is written once, with the outlinks; the page looks an inlink's up at its source.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Sequence

from crawler.audit.tables.note import AuditNote
from crawler.audit.tables.pages import Page
from crawler.audit.tables.responses import StoredResponse, response
from crawler.store.database import Store
from crawler.web import panel
from crawler.web.limits import Limits
from crawler.web.queries import first_sources
from crawler.web.rows import RowNumbers, numbering

SHARD_ROWS = 250


class Shards:
    """Describes pages a shard at a time. Past the limit on links, a page's are left out whole."""

    def __init__(self, store: Store, audit: AuditNote, rows: RowNumbers, limits: Limits) -> None:
        self._store, self._audit, self._rows, self._limits = store, audit, rows, limits
        self._links = 0
        self.pages_without_links = 0  # because the limit was reached
        self._pointers: defaultdict[int, list[tuple[int, str]]] = defaultdict(list)
        self._pointer_counts: Counter[int] = Counter()
        for target, source, verdict in panel.pointers(store):
            if target in rows:
                self._pointer_counts[target] += 1
                if source in rows and len(self._pointers[target]) < limits.inlinks:
                    self._pointers[target].append((rows[source], sys.intern(str(verdict))))

    def content(self, pages: Sequence[Page]) -> dict[str, object]:
        ids = [page.id for page in pages]
        sources = first_sources(self._store, ids, self._limits.inlinks)
        timelines = panel.timelines(self._store, ids)
        texts: defaultdict[str, int] = numbering()
        described = [
            panel.facts(self._store, page, self._audit.settings)
            | timelines.get(page.id, {})
            | {"sources": self._rows.present(sources.get(page.id, ()))}
            | self._leads(page)
            | self._outlinks(page, texts)
            for page in pages
        ]
        return {"pages": described, "texts": list(map(panel.tidy, texts))}

    def _leads(self, page: Page) -> dict[str, object]:
        """Where it points, and what points to it."""
        leads: dict[str, object] = {}
        if page.target:
            leads["target"] = self._rows.name(page.target_id, page.target)
        if count := self._pointer_counts[page.id]:
            leads |= {"pointers": self._pointers[page.id], "pointer_count": count}
        return leads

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
