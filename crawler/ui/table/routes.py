"""The routes of the table of URLs. Their parameters are those of the page's address."""

import asyncio
from functools import partial
from typing import Annotated

from aiohttp import web
from msgspec import Meta, Struct

from crawler.export.saving import write_table
from crawler.ui.audited import audited_of
from crawler.ui.downloads import send_file
from crawler.ui.replies import SITE, asked, config_of, reply
from crawler.ui.secrets import Secrets
from crawler.ui.table.cells import Cells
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


def _secrets(request: web.Request) -> Secrets:
    """A site may repeat them, as in a redirect."""
    return Secrets(config_of(request).settings)


async def cells_of(request: web.Request) -> Cells:
    return (await _explorer(request)).cells


@routes.get(f"{SITE}/urls")
async def screen_of_rows(request: web.Request) -> web.Response:
    screen, explorer = asked(request, _Screen), await _explorer(request)

    def read() -> object:
        found = explorer.screen(request.query, screen.start, screen.count)
        return found | {"rows": _secrets(request).hide_in(found["rows"])}

    return reply(await asyncio.to_thread(read))


@routes.get(f"{SITE}/urls.{{format:csv|xlsx}}", allow_head=False)
async def download(request: web.Request) -> web.StreamResponse:
    ending, explorer = request.match_info["format"], await _explorer(request)
    table = await in_background(
        lambda: _secrets(request).hide_in_table(explorer.table(request.query))
    )
    return await send_file(request, "urls", ending, partial(write_table, table, ending))


def install(app: web.Application) -> None:
    app[_EXPLORERS] = {}
    app.add_routes(routes)
