"""The routes that review a site's sitemap, and publish or download it."""

import asyncio
import tempfile
from pathlib import Path
from typing import Annotated, Literal

from aiohttp import web
from msgspec import Meta, Struct

from crawler.api.review import REPLACED, review_mark
from crawler.errors import Exit, LockedError, UsageError
from crawler.model import ChangeKind
from crawler.publish.changes import next_of_kind
from crawler.publish.summary import Outcome, Summary
from crawler.sites.configs import SiteConfig
from crawler.store.database import Store
from crawler.store.last_run import running_since
from crawler.store.notes import CrawlNote
from crawler.ui.replies import FOLDER, SITE, asked, config_of, posted, reading, reply
from crawler.ui.review.decisions import Edit, apply_edit, decisions_of, strike_pattern
from crawler.ui.review.download import write_download
from crawler.ui.review.matches import listed_matches
from crawler.ui.review.preview import NO_FOLDER, Preview, obeys_config, plan_of, preview_of
from crawler.ui.watch.jobs import BUSY_ELSEWHERE, JOBS, Job
from crawler.urls.site import Site

routes = web.RouteTableDef()

_PAGE_SIZE = 50
_CHUNK_BYTES = 2**18
_TYPES = {".xml": "application/xml", ".txt": "text/plain", ".zip": "application/zip"}


class ChangesAsked(Struct):
    mark: str
    kind: Literal["added", "removed", "changed"]
    after: Annotated[int, Meta(ge=0, le=2**62)] = 0  # the `next` of the page before


class DownloadAsked(Struct):
    mark: str
    format: Literal["xml", "txt"] = "xml"


class Publish(Struct, forbid_unknown_fields=True):
    mark: str
    force: bool = False


@routes.get(f"{SITE}/review")
async def review(request: web.Request) -> web.Response:
    return reply(await _preview(request))


@routes.post(f"{SITE}/review")
async def revise(request: web.Request) -> web.Response:
    """Applies the config to the crawl, by its stored answers. It answers when that is done."""
    preview = await _preview(request)
    if preview.stage == "busy":
        raise LockedError(preview.reason)
    if preview.stage != "outdated":
        return reply(None)
    jobs, name = request.app[JOBS], request.match_info["site"]
    return await _result(jobs.start(name, overrides={"fresh": False}, revises=True))


@routes.get(f"{SITE}/review/changes")
async def changes(request: web.Request) -> web.Response:
    wanted = asked(request, ChangesAsked)

    def read(store: Store, crawl: CrawlNote) -> object:
        _check_mark(store, crawl, wanted.mark)
        found = next_of_kind(store, ChangeKind(wanted.kind), wanted.after, _PAGE_SIZE)
        return {"rows": [each._asdict() for each in found.values()], "next": max(found, default=0)}

    return reply(await reading(request, read))


@routes.get(f"{SITE}/review/matches")
async def matches(request: web.Request) -> web.Response:
    def read(store: Store, crawl: CrawlNote) -> object:
        return listed_matches(store, strike_pattern(request.query.get("pattern", ""), _site(crawl)))

    return reply(await reading(request, read))


@routes.get(f"{SITE}/decisions")
async def decisions(request: web.Request) -> web.Response:
    def read(store: Store, crawl: CrawlNote) -> object:
        return decisions_of(_sound_config(request), _site(crawl), store)

    return reply(await reading(request, read))


@routes.post(f"{SITE}/decisions")
async def decide(request: web.Request) -> web.StreamResponse:
    edit = await posted(request, Edit)
    site = await reading(request, lambda _, crawl: _site(crawl))
    await asyncio.to_thread(lambda: apply_edit(_sound_config(request), site, edit))
    return await decisions(request)


@routes.post(f"{SITE}/publish")
async def publish(request: web.Request) -> web.Response:
    """The run tests all this again, under its lock. Here a refusal is no failed run on record."""
    order, preview = await posted(request, Publish), await _preview(request)
    if preview.stage == "busy":
        raise LockedError(preview.reason)
    if preview.mark != order.mark:
        raise LockedError(REPLACED)
    if preview.stage != "ready":
        raise LockedError(preview.reason or "This crawl has been published already.")
    if preview.folder is None:
        raise UsageError(NO_FOLDER)
    if not preview.listed:
        raise UsageError("No page can be listed, so there is no sitemap to publish.")
    if preview.objections and not order.force:
        outcome, code = Outcome.HELD_BACK, Exit.HELD_BACK
        return reply(Summary(outcome=outcome, exit_code=code, reasons=preview.objections))
    overrides = {"dry-run": False} | ({"force": True} if order.force else {})
    jobs, name = request.app[JOBS], request.match_info["site"]
    return await _result(jobs.start(name, dry_run=False, overrides=overrides, reviewed=order.mark))


@routes.get(f"{SITE}/sitemap")
async def download(request: web.Request) -> web.StreamResponse:
    wanted = asked(request, DownloadAsked)
    plan = await asyncio.to_thread(lambda: plan_of(config_of(request)))
    with tempfile.TemporaryDirectory(prefix="sitecomb-") as folder:

        def write(store: Store, crawl: CrawlNote) -> Path:
            _check_mark(store, crawl, wanted.mark)
            if not obeys_config(plan, crawl):
                raise LockedError("Your latest changes are not yet applied to this crawl.")
            return write_download(store, crawl, plan.settings, wanted.format, Path(folder))

        return await _send(request, await reading(request, write))


async def _send(request: web.Request, path: Path) -> web.StreamResponse:
    """Not as a FileResponse, which opens its file only after the handler has deleted it."""
    headers = {
        "Content-Type": _TYPES[path.suffix],
        "Content-Disposition": f'attachment; filename="{path.name}"',
    }
    response = web.StreamResponse(headers=headers)
    with await asyncio.to_thread(path.open, "rb") as file:
        response.content_length = (await asyncio.to_thread(path.stat)).st_size
        await response.prepare(request)
        while chunk := await asyncio.to_thread(file.read, _CHUNK_BYTES):
            await response.write(chunk)
    return response


async def _preview(request: web.Request) -> Preview:
    name = request.match_info["site"]
    if (job := request.app[JOBS].latest(name)) and job.is_running:
        doing = "The site is being crawled." if job.is_dry_run else "It is being published."
        return Preview(stage="busy", reason=doing)
    state = await asyncio.to_thread(request.app[FOLDER].state, name)
    if state and running_since(state):
        return Preview(stage="busy", reason=BUSY_ELSEWHERE)
    plan = await asyncio.to_thread(lambda: plan_of(config_of(request)))
    return await reading(request, lambda store, crawl: preview_of(plan, store, crawl))


async def _result(job: Job) -> web.Response:
    summary = await job.wait()
    if summary.exit_code is Exit.LOCKED:
        raise LockedError(BUSY_ELSEWHERE)
    return reply(summary)


def _sound_config(request: web.Request) -> SiteConfig:
    config = config_of(request)
    if config.problem:
        raise UsageError(config.problem)
    return config


def _site(crawl: CrawlNote) -> Site:
    return Site(crawl.site, copy=crawl.copy)


def _check_mark(store: Store, crawl: CrawlNote, mark: str) -> None:
    if review_mark(store, crawl) != mark:
        raise LockedError(REPLACED)


def install(app: web.Application) -> None:
    app.add_routes(routes)
