"""The links table: a row for each link, of which a site may have many millions."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from msgspec import Struct

from crawler.audit.facts.areas import Area
from crawler.audit.tables.links import Edge, edges
from crawler.audit.tables.pages import page_by_id, url_of
from crawler.audit.tables.redirects import Redirect, follow, redirects
from crawler.export import terms
from crawler.export.selection import Selection
from crawler.export.table import CACHED_URLS, Cell, Column, Row, Table
from crawler.store.database import Store
from crawler.urls.readable import readable_url

_AREAS = {area.value: area.name.title() for area in Area}


class _SourcedEdge(Struct, gc=False):
    source: str
    readable_source: str
    edge: Edge


class _TargetColumn(Column[Redirect]):
    """Describes the link's destination, so it is worked out once for all the links to that."""


_COLUMNS: tuple[Column[_SourcedEdge] | _TargetColumn, ...] = (
    Column("Source", "source", lambda link: link.source, wide=True),
    _TargetColumn("Destination", "target", lambda to: to.page.url, wide=True),
    Column("Anchor", "anchor", lambda link: link.edge.text or None, wide=True),
    _TargetColumn("Status Code", "status", lambda to: terms.status_code(to.page)),
    _TargetColumn("Status", "status_text", lambda to: terms.status_text(to.page)),
    Column("Follow", "follow", lambda link: "nofollow" not in link.edge.rel.split()),
    Column("Rel", "rel", lambda link: link.edge.rel or None),
    _TargetColumn("Verdict", "verdict", lambda to: to.page.verdict.value),
    Column("Link Position", "position", lambda link: _AREAS.get(link.edge.area)),
    _TargetColumn("Final Address", "final_url", terms.at_end(lambda page: page.url), wide=True),
    _TargetColumn("Final Status Code", "final_status", terms.at_end(terms.status_code)),
    Column("Readable Source", "readable_source", lambda link: link.readable_source, wide=True),
    _TargetColumn(
        "Readable Destination", "readable_target", lambda to: readable_url(to.page.url), wide=True
    ),
)


def links_table(store: Store, wanted: Selection) -> Table:
    return Table("links", _COLUMNS, _rows(store, wanted))


def hides_redirected_links(store: Store, wanted: Selection) -> bool:
    """Whether --through-redirects would add rows."""
    wider = replace(wanted, through_redirects=True)
    linked = (each for each in redirects(store) if each.page.inlinks)
    return any(_wants(wider, each) and not _wants(wanted, each) for each in linked)


def _wants(wanted: Selection, to: Redirect) -> bool:
    ends = (to.page, to.final) if wanted.through_redirects and not to.is_loop else (to.page,)
    return any(wanted.wants(to.page.url, terms.status_code(end), end.verdict) for end in ends)


def _rows(store: Store, wanted: Selection) -> Iterator[Row]:
    @lru_cache(CACHED_URLS)
    def target_cells(url_id: int) -> tuple[Cell, ...]:
        """Empty for a destination that is not wanted."""
        page = page_by_id(store, url_id)
        if page is None or not _wants(wanted, to := follow(store, page)):
            return ()
        return tuple(c.value(to) if isinstance(c, _TargetColumn) else None for c in _COLUMNS)

    others = [(at, c.value) for at, c in enumerate(_COLUMNS) if not isinstance(c, _TargetColumn)]
    source_id, source, readable, is_wanted = 0, "", "", False
    for edge in edges(store):
        if edge.source_id != source_id:
            source_id, source = edge.source_id, url_of(store, edge.source_id)
            readable, is_wanted = readable_url(source), wanted.wants_source(source)
        if is_wanted and (row := list(target_cells(edge.target_id))):
            link = _SourcedEdge(source, readable, edge)
            for at, value in others:
                row[at] = value(link)
            yield row
