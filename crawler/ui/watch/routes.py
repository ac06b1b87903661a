"""The routes that run a site's crawl and watch it."""

import asyncio
from collections import defaultdict
from typing import Literal

from aiohttp import web
from msgspec import Struct

from crawler.ui.replies import FOLDER, SITE, config_of, posted, reply
from crawler.ui.watch.figures import FiguresReader
from crawler.ui.watch.jobs import JOBS, Jobs
from crawler.ui.watch.status import crawl_status

routes = web.RouteTableDef()

_READERS = web.AppKey("readers", defaultdict[str, FiguresReader])


class Command(Struct, forbid_unknown_fields=True):
    action: Literal["start", "pause"] = "start"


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
    if (await posted(request, Command)).action == "start":
        jobs.start(name)
    elif job := jobs.latest(name):
        await job.stop()
    return await _status(request)


def install(app: web.Application) -> None:
    app[JOBS], app[_READERS] = Jobs(app[FOLDER]), defaultdict(FiguresReader)
    app.on_shutdown.append(lambda _app: app[JOBS].stop_all())
    app.add_routes(routes)
