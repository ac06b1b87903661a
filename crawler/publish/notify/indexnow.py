"""Telling search engines of changed URLs through IndexNow."""

import json
import logging
from dataclasses import replace
from pathlib import Path

from crawler.model import Failure
from crawler.net.client import with_retries
from crawler.net.http import HttpFetcher
from crawler.publish.notify import outbox
from crawler.settings.crawl import Network
from crawler.store.database import Store
from crawler.urls.identity import join, split_origin
from sitemap_writer.atomic import replace_file
from sitemap_writer.escaping import escape_url

log = logging.getLogger(__name__)

BATCH = 10_000
_RETRIES = 2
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
    # --insecure is for the site, not for the search engines.
    async with HttpFetcher(None, replace(network, insecure=False)) as fetcher:
        while batch := outbox.waiting(store, BATCH):
            # One URL of another host, as after a move, would void the whole batch.
            urls = [escape_url(url) for url in batch if url.startswith(site_base)]
            problem = urls and await _post(fetcher, endpoint, {**message, "urlList": urls})
            if problem:
                log.error(
                    "IndexNow did not accept the URLs: %s. They go with the next run.", problem
                )
                break
            outbox.clear(store, batch)
            store.commit()
            sent += len(urls)
    return sent


async def _post(fetcher: HttpFetcher, endpoint: str, message: object) -> str | None:
    """What went wrong, if anything."""
    url, body = join(endpoint, endpoint), json.dumps(message).encode()
    if url is None:
        return "--indexnow-endpoint is not a valid address"
    answer = await with_retries(
        lambda: fetcher.post(url, body, "application/json; charset=utf-8"),
        _RETRIES,
        final=_PROBLEMS,  # a 429 here means suspected spam, which asking again makes worse
    )
    if isinstance(answer, Failure):
        return answer.detail
    if (status := answer.status) in (200, 202):
        return None
    return f"HTTP {status}" + (f", {_PROBLEMS[status]}" if status in _PROBLEMS else "")
