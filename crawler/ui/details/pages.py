"""One URL, and its links a screen at a time."""

import msgspec

from crawler.audit.check import BROKEN
from crawler.audit.facts.model import Details
from crawler.audit.tables.links import Edge, page_edges
from crawler.audit.tables.pages import Page, page_by_id, url_of
from crawler.audit.tables.responses import response
from crawler.audit.tabulate import page_row
from crawler.model import VERDICT_LABELS, Ruling, Verdict
from crawler.settings.audit import Audit
from crawler.store import results
from crawler.store.database import Store, unpack
from crawler.store.notes import CrawlNote
from crawler.store.results import Visit
from crawler.traffic.account import Accounts
from crawler.urls.identity import identity, split_origin
from crawler.web import panel, queries

_MOST_STEPS = 30
_MOST_LINKS = 50  # from one page to another
_EMPTY = {"content_type": "", "title": "", "meta_robots": "", "x_robots_tag": "", "canonical": ""}


def whole_url(crawl: CrawlNote, given: str) -> str:
    """`given` may be a path on the site."""
    return split_origin(crawl.site)[0] + given if given.startswith("/") else given


def id_of(store: Store, url: str) -> int:
    """0, which no row has, for a URL that is unknown."""
    is_url = url.startswith(("http://", "https://")) and url.count("/") > 2
    found = store.value("SELECT id FROM urls WHERE key = ?", identity(url)) if is_url else None
    return int(found or 0)


def describe(
    store: Store, crawl: CrawlNote, url: str, settings: Audit, *, is_live: bool
) -> dict[str, object]:
    """`is_live`: a run is under way, so the audit's tables are not to be read."""
    url_id = id_of(store, url)
    known: dict[str, object] = {
        "url": url,
        "is_live": is_live,
        "is_finished": crawl.phase == "closed",
        "is_audited": crawl.is_audited,
    }
    known |= panel.timelines(store, [url_id]).get(url_id, {})
    if (visit := next(results.visits_where(store, "v.id = ?", url_id), None)) is None:
        return known
    page = (None if is_live else page_by_id(store, url_id)) or _unaudited(store, visit)
    page.account = account = Accounts(store).of(page.url)
    steps = results.click_path(store, visit)
    known |= panel.facts(store, page, settings)
    return known | {
        "url": page.url,
        "verdict": page.verdict,
        "label": VERDICT_LABELS[page.verdict],
        "evidence": page.evidence,
        "target": page.target,
        "title": page.title,
        "type": page.content_type,
        "status": page.status,
        "depth": page.depth,
        "score": page.link_score,
        "words": page.words,
        "size": page.size,
        "time": None if page.seconds is None else int(page.seconds * 1000),
        "change": None if is_live else queries.change_kinds(store, [url_id]).get(url_id),
        "path": [step.url for step in steps[-_MOST_STEPS:]],
        "path_seed": steps[0].seed.name.lower() if len(steps) <= _MOST_STEPS else None,
        "clicks": account.clicks,
        "impressions": account.impressions,
        "position": account.position,
        "index": account.index_status,
    }


def _unaudited(store: Store, visit: Visit) -> Page:
    """From the visit and its response alone. What needs the whole crawl is None."""
    ruling = visit.ruling or Ruling(Verdict.QUEUED)
    fields = dict.fromkeys(Page.__struct_fields__) | _EMPTY
    fields |= {"outlinks": 0, "external_outlinks": 0, "details": Details()}
    if stored := response(store, visit.id):
        row = page_row(stored, (0, 0, 0, 0), is_noindex=False)
        fields |= {name: cell for name, cell in row._asdict().items() if name in fields}
        fields["details"] = msgspec.json.decode(row.details, type=Details)
    fields |= {name: cell for name, cell in visit._asdict().items() if name in fields}
    fields |= msgspec.structs.asdict(ruling) | {"target": ruling.target or None}
    fields["seconds"] = store.value("SELECT seconds FROM visits WHERE id = ?", visit.id)
    return Page(**fields)  # type: ignore[arg-type]


def named(store: Store, url_id: int) -> dict[str, object]:
    title = store.value("SELECT title FROM audit_pages WHERE id = ?", url_id)
    return {"url": url_of(store, url_id), "title": panel.tidy(title or "")}


def inlinks(store: Store, url_id: int, shown: slice) -> dict[str, object]:
    query = "SELECT sources, nofollow_sources FROM audit_inlinks WHERE id = ?"
    sources = unpack(b"".join(store.sql.execute(query, (url_id,)).fetchone() or ()))
    items = []
    for source in sources[shown]:
        links = [_link(edge) for edge in _edges(store, source) if edge.target_id == url_id]
        items.append(named(store, source) | {"links": links[:_MOST_LINKS]})
    return {"total": len(sources), "items": items}


def outlinks(store: Store, url_id: int, shown: slice) -> dict[str, object]:
    """The broken ones first. It reads none of the audit's tables."""
    edges = [edge for edge in _edges(store, url_id) if edge.target_id != url_id]
    rows = store.sql.execute(
        "SELECT id, verdict FROM visits WHERE id IN (SELECT value FROM json_each(?))",
        (str([edge.target_id for edge in edges]),),
    )
    verdicts = {target: Verdict(verdict or Verdict.QUEUED) for target, verdict in rows}
    edges = [edge for edge in edges if edge.target_id in verdicts]
    edges.sort(key=lambda edge: verdicts[edge.target_id] not in BROKEN)
    items = [
        _link(edge)
        | {"url": url_of(store, edge.target_id), "verdict": (verdict := verdicts[edge.target_id])}
        | {"label": VERDICT_LABELS[verdict]}
        for edge in edges[shown]
    ]
    broken = sum(verdicts[edge.target_id] in BROKEN for edge in edges)
    return {"total": len(edges), "broken": broken, "items": items}


def pointers(store: Store, url_id: int, shown: slice) -> dict[str, object]:
    found = enumerate(panel.pointers(store, url_id) if url_id else (), 1)
    total, items = 0, []
    for total, (_, source, verdict) in found:
        if shown.start < total <= shown.stop:
            items.append({"url": url_of(store, source), "verdict": verdict})
    return {"total": total, "items": items}


def _edges(store: Store, url_id: int) -> list[Edge]:
    stored = response(store, url_id)
    return list(page_edges(stored)) if stored else []


def _link(edge: Edge) -> dict[str, object]:
    return {"text": panel.tidy(edge.text), "rel": edge.rel}
