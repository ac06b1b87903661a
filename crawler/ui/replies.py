"""What all the app's routes share: the site in the address, JSON both ways, and errors."""

import asyncio
import logging
from collections.abc import Callable
from typing import TypeVar

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from crawler.api.stored import latest_crawl
from crawler.errors import FileError, LockedError, SitecombError, UsageError
from crawler.sites.configs import SiteConfig
from crawler.store.database import Store, open_store
from crawler.store.notes import CrawlNote
from crawler.ui.folder import NoSuchSiteError, SitesFolder

log = logging.getLogger(__name__)

Result = TypeVar("Result")

FOLDER = web.AppKey("folder", SitesFolder)
SITE = "/api/sites/{site}"  # the start of each route about one site
_STATUSES = ((NoSuchSiteError, 404), (LockedError, 409), (UsageError, 400), (SitecombError, 500))


def reply(content: object, status: int = 200) -> web.Response:
    body = msgspec.json.encode(content)
    return web.Response(body=body, status=status, content_type="application/json")


async def posted(request: web.Request, shape: type[Result]) -> Result:
    try:
        return msgspec.json.decode(await request.read(), type=shape)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise UsageError(f"The request is not understood: {error}.") from None


def asked(request: web.Request, shape: type[Result]) -> Result:
    """The address's parameters, as a struct."""
    try:
        return msgspec.convert(dict(request.query), shape, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise UsageError(f"The address is not understood: {error}.") from None


def config_of(request: web.Request) -> SiteConfig:
    return request.app[FOLDER].config(request.match_info["site"])


async def reading(request: web.Request, read: Callable[[Store, CrawlNote], Result]) -> Result:
    """Calls `read` in a thread, on one view of the site's latest crawl. It takes no lock."""

    def run() -> Result:
        if (path := request.app[FOLDER].state(request.match_info["site"])) is None:
            raise UsageError("This site has not been crawled yet.")
        with open_store(path) as store:
            return read(store, latest_crawl(store))

    return await asyncio.to_thread(run)


@web.middleware
async def telling_errors(request: web.Request, handler: Handler) -> web.StreamResponse:
    """The page shows `error` as it is."""
    try:
        return await handler(request)
    except (web.HTTPException, ConnectionError):
        raise
    except (SitecombError, OSError) as error:
        known = FileError(error) if isinstance(error, OSError) else error
        status = next(status for kind, status in _STATUSES if isinstance(known, kind))
        return reply({"error": str(known)}, status)
    except Exception:
        log.exception("%s %s failed.", request.method, request.path)
        return reply({"error": "sitecomb has a fault here. Its terminal has the details."}, 500)
