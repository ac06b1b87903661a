"""Pinging a monitor that notices a job which never ran, by the convention of Healthchecks."""

import asyncio
import logging
from dataclasses import replace
from typing import Literal

from crawler import runtime
from crawler.errors import UsageError
from crawler.model import Failure
from crawler.net.client import with_retries
from crawler.net.http import HttpFetcher
from crawler.settings.crawl import Network

log = logging.getLogger(__name__)

Signal = Literal["start", "success", "fail"]

_LONGEST_SECONDS = 10
_RETRIES = 1
_READ_BYTES = 2**20


def ping_url(url: str, signal: Signal) -> str:
    path, mark, query = url.partition("?")
    return url if signal == "success" else f"{path.rstrip('/')}/{signal}{mark}{query}"


def ping(url: str, signal: Signal, network: Network) -> None:
    """Never fails the run. Some monitors know only the ping for success, so the rest just warn."""
    if problem := runtime.run(_request(ping_url(url, signal), network)):
        level = logging.ERROR if signal == "success" else logging.WARNING
        log.log(level, "--heartbeat: the %s ping failed (%s).", signal, problem)


async def _request(url: str, network: Network) -> str | None:
    """What went wrong, in words that hold no part of the URL."""
    seconds = min(network.timeout, _LONGEST_SECONDS)
    try:
        # --insecure is for the site alone.
        async with HttpFetcher(None, replace(network, insecure=False)) as fetcher:
            requests = with_retries(lambda: fetcher.file(url, _READ_BYTES), _RETRIES)
            answer = await asyncio.wait_for(requests, seconds)
    except TimeoutError:
        return f"no success within {seconds:g} s"
    except UsageError as error:
        return str(error).rstrip(".")
    if isinstance(answer, Failure):
        return f"no response: {answer.rule}"
    return None if 200 <= answer.status < 300 else f"HTTP {answer.status}"
