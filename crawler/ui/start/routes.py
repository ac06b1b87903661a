"""The routes that make a site, change its settings and remove it."""

import asyncio
import os
from collections.abc import Callable

from aiohttp import web

from crawler.settings.all import Settings
from crawler.settings.load import written_in
from crawler.sites.configs import SiteConfig
from crawler.ui.config_file import EDITING, update_config
from crawler.ui.folder import SitesFolder
from crawler.ui.replies import FOLDER, SITE, posted, reply
from crawler.ui.start import files
from crawler.ui.start.addresses import site_address
from crawler.ui.start.choices import FieldsError, Posted, config_changes
from crawler.ui.start.form import blank_form, site_form
from crawler.ui.watch.jobs import JOBS
from crawler.urls.site import is_same_site

routes = web.RouteTableDef()

_Choices = dict[str, Posted]  # by key; only those that change


@routes.get("/api/settings")
async def settings_of_new_site(_request: web.Request) -> web.Response:
    return reply(await asyncio.to_thread(blank_form))


@routes.post("/api/sites")
async def add_site(request: web.Request) -> web.Response:
    """An address that is a site already changes nothing, whatever came with it."""
    folder, choices = request.app[FOLDER], await posted(request, _Choices)

    def add() -> object:
        changes = config_changes({"url": "", **choices}, Settings(), {}, os.environ)
        if name := files.existing_site(folder, str(changes["url"])):
            return {"name": name, "is_new": False, "ignored": sorted(changes.keys() - {"url"})}
        return {"name": files.make_site(folder, changes), "is_new": True}

    return await _editing(add)


@routes.get(f"{SITE}/settings")
async def settings_of_site(request: web.Request) -> web.Response:
    folder, name = request.app[FOLDER], request.match_info["site"]
    return reply(await asyncio.to_thread(site_form, folder, name), is_exact=True)


@routes.post(f"{SITE}/settings")
async def change_settings(request: web.Request) -> web.Response:
    """The answer has the site's name, which may be a new one."""
    folder, name = request.app[FOLDER], request.match_info["site"]
    choices, job = await posted(request, _Choices), request.app[JOBS].latest(name)

    def change() -> object:
        config = folder.config(name)
        written = written_in(config.path)
        changes = config_changes(choices, config.settings, written, os.environ)
        if "url" in choices:
            _refuse_second(folder, config, site_address(str(choices["url"])))
        update_config(config.path, changes)
        may_rename = "url" in choices and not (job and job.is_running)
        return {"name": files.renamed_after_typo(folder, name) if may_rename else name}

    return await _editing(change)


@routes.post(f"{SITE}/remove")
async def remove_site(request: web.Request) -> web.Response:
    folder, name = request.app[FOLDER], request.match_info["site"]
    await request.app[JOBS].forget(name)
    return await _editing(lambda: files.remove_site(folder, name))


def _refuse_second(folder: SitesFolder, config: SiteConfig, url: str) -> None:
    is_as_before = config.settings.start.public_url or is_same_site(url, config.site or url)
    if not is_as_before and (other := files.existing_site(folder, url)):
        raise FieldsError({"url": f"That site is in the list already, as {other}."})


async def _editing(edit: Callable[[], object]) -> web.Response:
    def alone() -> object:
        with EDITING:
            return edit()

    try:
        return reply(await asyncio.to_thread(alone), is_exact=True)
    except FieldsError as error:
        return reply({"error": str(error), "fields": error.errors}, 400)


def install(app: web.Application) -> None:
    app.add_routes(routes)
