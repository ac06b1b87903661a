"""The routes of the list of sites, of what changed, and of comparisons."""

import asyncio
import os
import time

from aiohttp import web

from crawler.sites.configs import read_config
from crawler.ui.replies import FOLDER, reply
from crawler.ui.sites.listing import entries
from crawler.ui.watch.jobs import JOBS

routes = web.RouteTableDef()


@routes.get("/api/sites")
async def all_sites(request: web.Request) -> web.Response:
    folder, jobs = request.app[FOLDER], request.app[JOBS]

    def read() -> object:
        paths = folder.configs()
        configs = {name: read_config(path, {}, os.environ) for name, path in paths.items()}
        latest = {name: job for name in paths if (job := jobs.latest(name))}
        return {"folder": str(folder.path), "sites": entries(configs, latest, time.time())}

    return reply(await asyncio.to_thread(read))


def install(app: web.Application) -> None:
    app.add_routes(routes)
