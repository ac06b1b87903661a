"""The routes of the overview and the structure."""

import asyncio
from collections.abc import Callable
from typing import Generic, TypeVar

from aiohttp import web
from msgspec import Struct

from crawler.audit.tables.note import AuditNote
from crawler.store.database import Store
from crawler.store.notes import CrawlNote
from crawler.ui.audited import Audited, audited_of, crawl_of
from crawler.ui.overview.tree import Tree
from crawler.ui.replies import SITE, NotCrawledError, asked, reply
from crawler.web.summary import heading, summary

Result = TypeVar("Result")

routes = web.RouteTableDef()

_SMALL_CACHE = "PRAGMA cache_size = -8192"  # a scan gains nothing from more, and sorts take as much


class _Known(Generic[Result]):
    """What `read` gave for the latest few crawls. Requests that come meanwhile share the work."""

    def __init__(self, read: Callable[[Store, CrawlNote, AuditNote], Result], most: int) -> None:
        self._read, self._most = read, most
        self._tasks: dict[str, asyncio.Task[Result]] = {}

    async def of(self, audited: Audited) -> Result:
        def run() -> Result:
            with audited.open() as (store, crawl, audit):
                store.sql.execute(_SMALL_CACHE)
                return self._read(store, crawl, audit)

        task = self._tasks.pop(audited.stamp, None) or asyncio.create_task(asyncio.to_thread(run))
        self._tasks = dict([*self._tasks.items(), (audited.stamp, task)][-self._most :])
        try:
            return await asyncio.shield(task)
        except Exception:
            self._tasks.pop(audited.stamp, None)
            raise


_SUMMARIES = web.AppKey("summaries", _Known[dict[str, object]])
_TREES = web.AppKey("trees", _Known[Tree])


class _SummaryParams(Struct):
    brief: bool = False  # only the heading, which needs no audit


class _StructureParams(Struct):
    folder: str = "/"


@routes.get(f"{SITE}/summary")
async def summary_of_crawl(request: web.Request) -> web.Response:
    try:
        if asked(request, _SummaryParams).brief:
            return reply(heading(await crawl_of(request)))
        return reply(await request.app[_SUMMARIES].of(await audited_of(request, renew=True)))
    except NotCrawledError:
        return reply(None)


@routes.get(f"{SITE}/structure")
async def folder_of_site(request: web.Request) -> web.Response:
    path = asked(request, _StructureParams).folder
    tree = await request.app[_TREES].of(await audited_of(request))
    return reply(await asyncio.to_thread(lambda: tree.folder(path).described()))


def install(app: web.Application) -> None:
    app[_SUMMARIES], app[_TREES] = _Known(summary, most=50), _Known(Tree, most=3)
    app.add_routes(routes)
