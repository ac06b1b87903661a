"""The routes of the list of sites, of what changed, and of comparisons."""

import asyncio
import time
from pathlib import Path
from typing import Annotated, BinaryIO

from aiohttp import web
from msgspec import Meta, Struct

from crawler.export.saving import write_table
from crawler.sites.status import find_state
from crawler.store.database import is_blank, open_untouched
from crawler.timeline.queries import parse_since
from crawler.ui.audited import NotCrawledError
from crawler.ui.downloads import send_file
from crawler.ui.replies import FOLDER, SITE, asked, config_of, posted, reply
from crawler.ui.secrets import Secrets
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


def _asked_changes(request: web.Request) -> tuple[Path, int | None, Secrets]:
    settings, given = config_of(request).settings, request.query.get("since")
    since = parse_since(given, "Since") if given else None
    if (state := find_state(settings)) is None or is_blank(state):
        raise NotCrawledError
    return state, since, Secrets(settings)


@routes.get(f"{SITE}/changes")
async def changes(request: web.Request) -> web.Response:
    def read() -> object:
        state, since, secrets = _asked_changes(request)
        with open_untouched(state) as store:
            return secrets.hide_in(changes_content(store, since))

    return reply(await asyncio.to_thread(read))


@routes.get(f"{SITE}/changes{_FILE}", allow_head=False)
async def download_changes(request: web.Request) -> web.StreamResponse:
    state, since, secrets = await asyncio.to_thread(_asked_changes, request)
    ending = request.match_info["format"]

    def write(file: BinaryIO) -> None:
        with open_untouched(state) as store:
            write_table(secrets.hide_in_table(changes_table(store, since)), ending, file)

    return await send_file(request, "changes", ending, write)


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
    ending = request.match_info["format"]
    return await send_file(request, "comparison", ending, lambda to: write_table(table, ending, to))


def install(app: web.Application) -> None:
    app[_LISTING], app[_COMPARISONS] = Listing(app[FOLDER]), Comparisons()
    app.add_routes(routes)
