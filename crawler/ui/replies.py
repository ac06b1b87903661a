"""What all the app's routes share: the site in the address, JSON both ways, errors, secrets."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar, cast

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from crawler.errors import FileError, LockedError, SitecombError, UsageError
from crawler.sites.configs import SiteConfig
from crawler.store.database import Store, is_blank, open_untouched
from crawler.store.notes import CrawlNote
from crawler.ui.folder import NoSuchSiteError, SitesFolder
from crawler.ui.secrets import Secrets

log = logging.getLogger(__name__)

Result = TypeVar("Result")

FOLDER = web.AppKey("folder", SitesFolder)
SITE = "/api/sites/{site}"  # the start of each route about one site
_SECRETS = web.RequestKey("secrets", Secrets)
_IS_EXACT = web.ResponseKey("is_exact", bool)
_STATUSES = ((NoSuchSiteError, 404), (LockedError, 409), (UsageError, 400), (SitecombError, 500))


class NotCrawledError(UsageError):
    def __init__(self) -> None:
        super().__init__("This site has not been crawled yet.")


def reply(content: object, status: int = 200, *, is_exact: bool = False) -> web.Response:
    """`is_exact`: the page may post it back, so the caller has left the secrets out itself."""
    body = msgspec.json.encode(content)
    response = web.Response(body=body, status=status, content_type="application/json")
    response[_IS_EXACT] = is_exact
    return response


async def posted(request: web.Request, shape: type[Result]) -> Result:
    try:
        return msgspec.json.decode(await request.read(), type=shape)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise UsageError(f"The request is not understood: {error}.") from None


def asked(request: web.Request, shape: type[Result]) -> Result:
    """The address's parameters, as a struct."""
    try:
        return msgspec.convert(dict(request.query), shape, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise UsageError(f"The address is not understood: {error}.") from None


def config_of(request: web.Request) -> SiteConfig:
    return request.app[FOLDER].config(request.match_info["site"])


def secrets_of(request: web.Request) -> Secrets:
    """Those of its site, if it has one."""
    return request.get(_SECRETS) or Secrets()


def state_of(request: web.Request) -> Path:
    """It blocks."""
    path = request.app[FOLDER].state(request.match_info["site"])
    if path is None or is_blank(path):
        raise NotCrawledError
    return path


async def reading(request: web.Request, read: Callable[[Store, CrawlNote], Result]) -> Result:
    """Calls `read` in a thread, on one view of the site's latest crawl. It takes no lock."""

    def run() -> Result:
        with open_untouched(state_of(request), is_hurried=True) as store:
            if (crawl := store.load(CrawlNote)) is None:
                raise NotCrawledError
            return read(store, crawl)

    return await asyncio.to_thread(run)


@web.middleware
async def hiding_secrets(request: web.Request, handler: Handler) -> web.StreamResponse:
    """From all JSON about a site, errors too. A site may repeat one anywhere, as in a redirect."""
    if "site" not in request.match_info:
        return await handler(request)
    with suppress(NoSuchSiteError):  # the handler says so
        request[_SECRETS] = await asyncio.to_thread(lambda: Secrets(config_of(request).settings))
    response = await handler(request)
    if isinstance(response, web.Response) and not response.get(_IS_EXACT):
        response.body = await asyncio.to_thread(
            secrets_of(request).hide_in_json, cast(bytes, response.body)
        )
    return response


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
