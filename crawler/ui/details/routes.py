"""The routes of a URL's panel and of the findings. `url` and `page` may be paths on the site."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from aiohttp import web
from msgspec import Meta, Struct

from crawler.audit.catalogue import CHECKS
from crawler.audit.tables.note import AuditNote
from crawler.errors import UsageError
from crawler.export.table import Table
from crawler.settings.audit import Audit
from crawler.store.database import Store
from crawler.store.last_run import running_since
from crawler.store.notes import CrawlNote
from crawler.ui.audited import audited_of, reading_audited
from crawler.ui.details import findings, pages
from crawler.ui.downloads import send_stored_table
from crawler.ui.replies import FOLDER, SITE, asked, reading, reply

routes = web.RouteTableDef()

_CACHE_KIB = 4096  # a request reads each page of the file once
_LISTS = {"inlinks": pages.inlinks, "outlinks": pages.outlinks, "pointers": pages.pointers}


class _Screen(Struct, kw_only=True):
    start: Annotated[int, Meta(ge=0, le=2**32)] = 0
    count: Annotated[int, Meta(ge=0, le=200)] = 20

    @property
    def shown(self) -> slice:
        return slice(self.start, self.start + self.count)


class _OfUrl(_Screen):
    url: str

    def id_in(self, store: Store, crawl: CrawlNote) -> int:
        return pages.id_of(store, pages.whole_url(crawl, self.url))


class _OfCheck(_Screen):
    check: str
    page: str = ""

    def __post_init__(self) -> None:
        if self.check not in CHECKS:
            raise UsageError(f"There is no check named {self.check!r}.")

    def page_id(self, store: Store, crawl: CrawlNote) -> int | None:
        return pages.id_of(store, pages.whole_url(crawl, self.page)) if self.page else None


class _OfFinding(_Screen):
    finding: Annotated[int, Meta(ge=0, le=2**62)]


def _spare_memory(store: Store) -> None:
    store.sql.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")


async def _is_running(request: web.Request) -> bool:
    def look() -> bool:
        state = request.app[FOLDER].state(request.match_info["site"])
        return state is not None and running_since(state) is not None

    return await asyncio.to_thread(look)


@routes.get(f"{SITE}/url")
async def one_url(request: web.Request) -> web.Response:
    """A running crawl is read as it is now, and not from the audited copy."""
    given = asked(request, _OfUrl).url

    def read(store: Store, crawl: CrawlNote, audit: AuditNote | None = None) -> object:
        url, settings = pages.whole_url(crawl, given), audit.settings if audit else Audit()
        return pages.describe(store, crawl, url, settings, is_live=audit is None)

    is_running = await _is_running(request)
    return reply(await (reading(request, read) if is_running else reading_audited(request, read)))


@routes.get(f"{SITE}/url/{{list:{'|'.join(_LISTS)}}}")
async def links_of_url(request: web.Request) -> web.Response:
    wanted, listed = asked(request, _OfUrl), _LISTS[request.match_info["list"]]

    def read(store: Store, crawl: CrawlNote, _audit: AuditNote | None = None) -> object:
        _spare_memory(store)
        return listed(store, wanted.id_in(store, crawl), wanted.shown)

    is_live = listed is pages.outlinks and await _is_running(request)
    return reply(await (reading(request, read) if is_live else reading_audited(request, read)))


@routes.get(f"{SITE}/url/findings")
async def findings_of_url(request: web.Request) -> web.Response:
    wanted = asked(request, _OfUrl)

    def read(store: Store, crawl: CrawlNote, audit: AuditNote) -> object:
        _spare_memory(store)
        return findings.of_page(store, audit, wanted.id_in(store, crawl))

    return reply(await reading_audited(request, read))


@routes.get(f"{SITE}/findings")
async def findings_of_check(request: web.Request) -> web.Response:
    wanted = asked(request, _OfCheck)

    def read(store: Store, crawl: CrawlNote, audit: AuditNote) -> object:
        _spare_memory(store)
        page_id = wanted.page_id(store, crawl)
        return findings.of_check(store, audit, wanted.check, page_id, wanted.shown)

    return reply(await reading_audited(request, read))


@routes.get(f"{SITE}/findings/sources")
async def sources_of_finding(request: web.Request) -> web.Response:
    wanted = asked(request, _OfFinding)

    def read(store: Store, _crawl: CrawlNote, _audit: AuditNote) -> object:
        return findings.sources(store, wanted.finding, wanted.shown)

    return reply(await reading_audited(request, read))


@routes.get(f"{SITE}/findings.{{format:csv|xlsx}}", allow_head=False)
async def download(request: web.Request) -> web.StreamResponse:
    wanted, audited = asked(request, _OfCheck), await audited_of(request)

    @contextmanager
    def opening() -> Iterator[Table]:
        with audited.open() as (store, crawl, _):
            _spare_memory(store)
            yield findings.table(store, wanted.check, wanted.page_id(store, crawl))

    return await send_stored_table(request, wanted.check, opening())


def install(app: web.Application) -> None:
    app.add_routes(routes)
