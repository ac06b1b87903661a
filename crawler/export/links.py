"""The links table: a row for each link, of which a site may have many millions."""

from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct

from crawler.audit.tables.links import Edge, edges
from crawler.audit.tables.pages import Page, page_by_id, url_of
from crawler.export import terms
from crawler.export.selection import Selection
from crawler.export.table import CACHED_URLS, Cell, Column, Row, Table
from crawler.store.database import Store


class _SourcedEdge(Struct, gc=False):
    source: str
    edge: Edge


class _TargetColumn(Column[Page]):
    """Describes the link's destination, so it is worked out once for all the links to that."""


_COLUMNS: tuple[Column[_SourcedEdge] | _TargetColumn, ...] = (
    Column("Source", "source", lambda link: link.source, wide=True),
    _TargetColumn("Destination", "target", lambda page: page.url, wide=True),
    Column("Anchor", "anchor", lambda link: link.edge.text or None, wide=True),
    _TargetColumn("Status Code", "status", terms.status_code),
    _TargetColumn("Status", "status_text", terms.status_text),
    Column("Follow", "follow", lambda link: "nofollow" not in link.edge.rel.split()),
    Column("Rel", "rel", lambda link: link.edge.rel or None),
    _TargetColumn("Verdict", "verdict", lambda page: page.verdict.value),
)


def links_table(store: Store, wanted: Selection) -> Table:
    return Table("links", _COLUMNS, _rows(store, wanted))


def _rows(store: Store, wanted: Selection) -> Iterator[Row]:
    @lru_cache(CACHED_URLS)
    def target_cells(url_id: int) -> tuple[Cell, ...]:
        """Empty for a destination that is not wanted."""
        page = page_by_id(store, url_id)
        if page is None or not wanted.wants(page.url, terms.status_code(page), page.verdict):
            return ()
        return tuple(c.value(page) if isinstance(c, _TargetColumn) else None for c in _COLUMNS)

    others = [(at, c.value) for at, c in enumerate(_COLUMNS) if not isinstance(c, _TargetColumn)]
    source_id, source, is_wanted = 0, "", False
    for edge in edges(store):
        if edge.source_id != source_id:
            source_id, source = edge.source_id, url_of(store, edge.source_id)
            is_wanted = wanted.wants_source(source)
        if is_wanted and (row := list(target_cells(edge.target_id))):
            link = _SourcedEdge(source, edge)
            for at, value in others:
                row[at] = value(link)
            yield row
