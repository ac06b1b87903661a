"""Asking one host for one URL, at its pace."""

import asyncio
from typing import NamedTuple

from crawler.audit.tables.probes import Probe
from crawler.model import Failure, Rule
from crawler.net.client import location, with_retries
from crawler.net.fetcher import Fetcher, Pacer
from crawler.net.retry import REFUSALS
from crawler.page.challenge import challenge_vendor
from crawler.page.response import Response

_MOST_FAILURES_IN_A_ROW = 10


class Hop(NamedTuple):
    """How one URL answered, before any redirect is followed."""

    probe: Probe
    location: str = ""  # as written


def not_requested(reason: str, rule: Rule = Rule.NONE) -> Hop:
    return Hop(Probe(None, rule=rule, evidence=reason))


class PacedHost:
    """Asks one host, within its slots and pace, until it stops answering or keeps refusing."""

    def __init__(self, fetcher: Fetcher, slots: int, interval: float, retries: int) -> None:
        self.pacer = Pacer()
        self.pacer.interval = interval
        self._fetcher = fetcher
        self._slots = asyncio.Semaphore(slots)
        self._retries = retries
        self._failures = 0

    async def ask(self, url: str) -> Hop:
        async with self._slots:
            if self._failures >= _MOST_FAILURES_IN_A_ROW:
                return not_requested("its host had stopped answering")
            hop = hop_of(
                await with_retries(lambda: self._fetcher.page(url), self._retries, pacer=self.pacer)
            )
        has_failed = hop.probe.status in (0, *REFUSALS)
        self._failures = self._failures + 1 if has_failed else 0
        return hop


def hop_of(response: Response | Failure) -> Hop:
    if isinstance(response, Failure):
        if response.rule in (Rule.PRIVATE, Rule.PROXY, Rule.BUDGET):
            return not_requested(response.detail, response.rule)
        if response.rule is Rule.TOO_LARGE:
            return Hop(Probe(200, "text/html"))  # no other body is read
        return Hop(Probe(0, rule=response.rule, evidence=response.detail))
    status, headers = response.status, response.headers
    if vendor := challenge_vendor(status, headers, response.body):
        return Hop(Probe(status, rule=Rule.CHALLENGE, evidence=f"a challenge from {vendor}"))
    if status >= 300:
        return Hop(Probe(status, evidence=f"HTTP {status}"), location(response))
    length = headers.get("Content-Length", "")
    size = int(length) if length.isdecimal() and len(length) < 18 else None
    return Hop(Probe(status, response.media_type, size))
