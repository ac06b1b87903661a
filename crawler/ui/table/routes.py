"""The routes of the table of URLs. Their parameters are those of the page's address."""

import asyncio
from typing import Annotated

from aiohttp import web
from msgspec import Meta, Struct

from crawler.ui.audited import audited_of
from crawler.ui.downloads import send_table
from crawler.ui.replies import SITE, asked, reply
from crawler.ui.table.explorer import Explorer
from crawler.ui.table.reader import in_background

routes = web.RouteTableDef()

_KEPT_SITES = 2
_EXPLORERS = web.AppKey("explorers", dict[str, Explorer])  # of the sites opened last


class _Screen(Struct):
    start: Annotated[int, Meta(ge=0, le=2**32)] = 0
    count: Annotated[int, Meta(ge=0, le=1000)] = 100


async def _explorer(request: web.Request) -> Explorer:
    """A page that names its table's `version` keeps those rows, even if a new crawl has begun."""
    kept, site = request.app[_EXPLORERS], request.match_info["site"]
    if (found := kept.get(site)) and found.cells.version == request.query.get("version"):
        return found
    audited = await audited_of(request)
    found = kept.pop(site, None)
    if found and (found.cells.audited.stamp != audited.stamp or found.cells.reader.has_failed):
        found.abandon()
        found = None
    if len(kept) == _KEPT_SITES:
        kept.pop(next(iter(kept))).abandon()
    return kept.setdefault(site, found or Explorer(audited))


@routes.get(f"{SITE}/urls")
async def screen_of_rows(request: web.Request) -> web.Response:
    screen, explorer = asked(request, _Screen), await _explorer(request)
    found = await asyncio.to_thread(explorer.screen, request.query, screen.start, screen.count)
    return reply(found)


@routes.get(f"{SITE}/urls.{{format:csv|xlsx}}", allow_head=False)
async def download(request: web.Request) -> web.StreamResponse:
    explorer = await _explorer(request)
    table = await in_background(lambda: explorer.table(request.query))
    return await send_table(request, "urls", table)


def install(app: web.Application) -> None:
    app[_EXPLORERS] = {}
    app.add_routes(routes)
