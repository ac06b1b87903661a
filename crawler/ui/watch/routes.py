"""The routes that run a site's crawl and watch it."""

import asyncio
from collections import defaultdict
from typing import Annotated, Literal

from aiohttp import web
from msgspec import Meta, Struct

from crawler.errors import LockedError
from crawler.ui.replies import FOLDER, SITE, config_of, posted, reply
from crawler.ui.watch.exclusions import add_exclusions, check_exclusions
from crawler.ui.watch.figures import FiguresReader
from crawler.ui.watch.jobs import JOBS, Jobs
from crawler.ui.watch.status import crawl_status

routes = web.RouteTableDef()

_READERS = web.AppKey("readers", defaultdict[str, FiguresReader])
_TURNS = web.AppKey("turns", defaultdict[str, asyncio.Lock])
# As the crawl suggests them: never a regular expression.
_Pattern = Annotated[str, Meta(pattern=r"^[/*][^\x00-\x20\x7f]*\Z", max_length=2048)]


class Command(Struct, forbid_unknown_fields=True):
    action: Literal["start", "restart", "pause"] = "start"  # "start" resumes, if it can
    exclude: Annotated[list[_Pattern], Meta(max_length=100)] = []  # first, and for good


@routes.get(f"{SITE}/crawl")
async def watch(request: web.Request) -> web.Response:
    return await _status(request)


async def _status(request: web.Request) -> web.Response:
    name, config = request.match_info["site"], config_of(request)
    job, reader = request.app[JOBS].latest(name), request.app[_READERS][name]
    return reply(await asyncio.to_thread(crawl_status, config, job, reader))


@routes.post(f"{SITE}/crawl")
async def command(request: web.Request) -> web.Response:
    name, jobs = request.match_info["site"], request.app[JOBS]
    order, config = await posted(request, Command), config_of(request)
    async with request.app[_TURNS][name]:
        job = jobs.latest(name)
        if order.action == "pause" or order.exclude:
            check_exclusions(config, order.exclude)
            if not (job and job.is_running):
                jobs.check_startable(name, config)
            elif job.is_dry_run:
                await job.stop()
            else:
                raise LockedError("The sitemap is being published. Wait for that to end.")
        if order.exclude:
            await asyncio.to_thread(add_exclusions, config, order.exclude)
        if order.action != "pause":
            fresh = {"fresh": order.action == "restart"}  # the config's own would undo each pause
            jobs.start(name, overrides=fresh, revises=bool(order.exclude))
    return await _status(request)


def install(app: web.Application) -> None:
    app[JOBS], app[_READERS] = Jobs(app[FOLDER]), defaultdict(FiguresReader)
    app[_TURNS] = defaultdict(asyncio.Lock)
    app.on_shutdown.append(lambda _app: app[JOBS].stop_all())
    app.add_routes(routes)
