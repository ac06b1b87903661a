"""Asking one host for one URL, at its pace."""

import asyncio
import time
from typing import NamedTuple

from crawler.audit.tables.probes import Probe
from crawler.model import Failure, Record, Rule
from crawler.net.fetcher import Fetcher, Pacer
from crawler.net.retry import REFUSALS, retry_delay
from crawler.page.challenge import challenge_vendor
from crawler.page.headers import escape_raw_bytes, retry_after_seconds
from crawler.page.response import Response

_MOST_FAILURES_IN_A_ROW = 10


class Answer(NamedTuple):
    probe: Probe
    location: str = ""  # as written


def not_requested(reason: str, rule: Rule = Rule.NONE) -> Answer:
    return Answer(Probe(None, rule=rule, evidence=reason))


class Host:
    """Leaves a host alone once it has stopped answering, or keeps asking for a pause."""

    def __init__(self, fetcher: Fetcher, slots: int, interval: float, retries: int) -> None:
        self.pacer = Pacer()
        self.pacer.interval = interval
        self._fetcher = fetcher
        self._slots = asyncio.Semaphore(slots)
        self._retries = retries
        self._failures = 0

    async def ask(self, url: str) -> Answer:
        async with self._slots:
            if self._failures >= _MOST_FAILURES_IN_A_ROW:
                return not_requested("its host had stopped answering")
            answer = await self._ask_patiently(url)
        has_failed = answer.probe.status in (0, *REFUSALS)
        self._failures = self._failures + 1 if has_failed else 0
        return answer

    async def _ask_patiently(self, url: str) -> Answer:
        attempt = 0
        while True:
            await self.pacer.wait()
            response = await self._fetcher.page(url)
            if isinstance(response, Failure):
                record = Record(0, failure=response)
            else:
                wait = retry_after_seconds(response.headers.get("Retry-After", ""), time.time())
                record = Record(0, response.status, retry_after=wait)
            if (delay := retry_delay(record, attempt, self._retries)) is None:
                return answer_of(response)
            if record.status in REFUSALS:
                self.pacer.pause(delay)  # for every request to this host
            await asyncio.sleep(delay)
            attempt += 1


def answer_of(response: Response | Failure) -> Answer:
    if isinstance(response, Failure):
        if response.rule in (Rule.PRIVATE, Rule.PROXY):
            return not_requested(response.detail, response.rule)
        if response.rule is Rule.TOO_LARGE:
            return Answer(Probe(200, "text/html"))  # no other body is read
        return Answer(Probe(0, rule=response.rule, evidence=response.detail))
    status, headers = response.status, response.headers
    if vendor := challenge_vendor(status, headers, response.body):
        return Answer(Probe(status, rule=Rule.CHALLENGE, evidence=f"a challenge from {vendor}"))
    if status >= 300:
        location = escape_raw_bytes(headers.get("Location", "")) if status < 400 else ""
        return Answer(Probe(status, evidence=f"HTTP {status}"), location)
    length = headers.get("Content-Length", "")
    size = int(length) if length.isdecimal() and len(length) < 18 else None
    return Answer(Probe(status, response.media_type, size))
