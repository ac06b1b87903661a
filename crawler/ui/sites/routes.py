"""The routes of the list of sites, of what changed, and of comparisons."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from aiohttp import web
from msgspec import Meta, Struct

from crawler.export.table import Table
from crawler.store.database import open_untouched
from crawler.timeline.queries import parse_since
from crawler.ui.downloads import send_stored_table, send_table
from crawler.ui.replies import FOLDER, SITE, asked, posted, reply, state_of
from crawler.ui.sites.changes import changes_content, changes_table
from crawler.ui.sites.comparisons import Comparisons, order_for
from crawler.ui.sites.listing import Listing
from crawler.ui.watch.jobs import JOBS

routes = web.RouteTableDef()

_LISTING = web.AppKey("listing", Listing)
_COMPARISONS = web.AppKey("comparisons", Comparisons)
_FILE = ".{format:csv|xlsx}"


class _Wanted(Struct, forbid_unknown_fields=True):
    against: str  # another site's name
    map: Annotated[list[Annotated[str, Meta(max_length=2_000)]], Meta(max_length=1_000)] = []


class _Kept(Struct):
    id: str


@routes.get("/api/sites")
async def all_sites(request: web.Request) -> web.Response:
    sites = await asyncio.to_thread(request.app[_LISTING].entries, request.app[JOBS], time.time())
    return reply({"folder": str(request.app[FOLDER].path), "sites": sites})


def _since(request: web.Request) -> int | None:
    given = request.query.get("since")
    return parse_since(given, "Since") if given else None


@routes.get(f"{SITE}/changes")
async def changes(request: web.Request) -> web.Response:
    since = _since(request)

    def read() -> object:
        with open_untouched(state_of(request)) as store:
            return changes_content(store, since)

    return reply(await asyncio.to_thread(read))


@routes.get(f"{SITE}/changes{_FILE}", allow_head=False)
async def download_changes(request: web.Request) -> web.StreamResponse:
    since, state = _since(request), await asyncio.to_thread(state_of, request)

    @contextmanager
    def opening() -> Iterator[Table]:
        with open_untouched(state) as store:
            yield changes_table(store, since)

    return await send_stored_table(request, "changes", opening())


@routes.post(f"{SITE}/comparison")
async def comparison(request: web.Request) -> web.Response:
    """The page sends the same again until the answer has its content."""
    wanted = await posted(request, _Wanted)
    names = request.match_info["site"], wanted.against
    order, key = await asyncio.to_thread(order_for, request.app[FOLDER], names, wanted.map)
    return reply(await request.app[_COMPARISONS].ask(order, key))


@routes.get(f"{SITE}/comparison{_FILE}", allow_head=False)
async def download_comparison(request: web.Request) -> web.StreamResponse:
    table = request.app[_COMPARISONS].table(asked(request, _Kept).id)
    return await send_table(request, "comparison", table)


def install(app: web.Application) -> None:
    app[_LISTING], app[_COMPARISONS] = Listing(app[FOLDER]), Comparisons()
    app.add_routes(routes)
