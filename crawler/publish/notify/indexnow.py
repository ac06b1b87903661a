"""Telling search engines of changed URLs through IndexNow."""

import asyncio
import logging
import urllib.request
from pathlib import Path

import aiohttp

from crawler.net.failures import describe
from crawler.net.http import proxy_for
from crawler.net.tls import tls_context
from crawler.publish.files import replace_file
from crawler.publish.notify import outbox
from crawler.settings.crawl import Network
from crawler.store.database import Store
from crawler.urls.identity import split_origin
from sitemap_writer.escaping import escape_url

log = logging.getLogger(__name__)

BATCH = 10_000
_TRIES = 3
_PROBLEMS = {
    400: "the request was malformed",
    403: "the key was not found at the root of the site, in a file named after it",
    422: "the URLs or the key do not belong to this host",
    429: "too many requests",
}


def write_key_file(folder: Path, key: str) -> bool:
    try:
        return replace_file(folder / f"{key}.txt", key.encode())
    except OSError as error:
        log.error("Cannot write the IndexNow key file in %s: %s.", folder, error.strerror)
        return False


async def send_outbox(
    store: Store, site_base: str, key: str, endpoint: str, network: Network
) -> int:
    """Returns how many URLs were accepted. The rest wait for the next run."""
    origin, path = split_origin(site_base)
    message: dict[str, object] = {"host": origin.partition("//")[2], "key": key}
    if path != "/":
        message["keyLocation"] = f"{site_base}{key}.txt"
    sent = 0
    async with aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(ssl=tls_context(Network(ca_file=network.ca_file))),
        headers={
            "User-Agent": network.user_agent,
            "Content-Type": "application/json; charset=utf-8",
        },
        timeout=aiohttp.ClientTimeout(total=network.timeout),
    ) as session:
        while batch := outbox.waiting(store, BATCH):
            # One URL of another host, as after a move, would void the whole batch.
            urls = [escape_url(url) for url in batch if url.startswith(site_base)]
            problem = urls and await _post(session, endpoint, {**message, "urlList": urls})
            if problem:
                log.error(
                    "IndexNow did not accept the URLs: %s. They go with the next run.", problem
                )
                break
            outbox.clear(store, batch)
            store.commit()
            sent += len(urls)
    return sent


async def _post(session: aiohttp.ClientSession, endpoint: str, message: object) -> str | None:
    """What went wrong, if anything."""
    problem = None
    for attempt in range(_TRIES):
        await asyncio.sleep(attempt / 2)
        try:
            proxy = proxy_for(split_origin(f"{endpoint}/")[0], urllib.request.getproxies())
            async with session.post(
                endpoint, json=message, proxy=proxy, allow_redirects=False
            ) as answer:
                status = answer.status
        except (aiohttp.ClientError, OSError, ValueError) as error:
            problem = describe(error, session.timeout.total or 0).detail
            continue
        if status in (200, 202):
            return None
        problem = f"HTTP {status}" + (f", {_PROBLEMS[status]}" if status in _PROBLEMS else "")
        if status < 500:
            break
    return problem
