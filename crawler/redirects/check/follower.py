"""Following a URL to its end, across the hosts that may be contacted."""

import asyncio
from functools import lru_cache

from msgspec.structs import replace

from crawler.engine.progress import Progress
from crawler.model import MAX_REDIRECTS, Failure, Ruling, Verdict
from crawler.net.client import ServedRobots, download_robots, follow_redirects
from crawler.page.response import Response
from crawler.redirects.check.addresses import Addresses
from crawler.redirects.check.host import Answer, Host, Server
from crawler.redirects.check.model import Step, Trail
from crawler.settings.all import Settings
from crawler.urls.identity import bare_host, identity, split_origin
from crawler.urls.site import site_of

_REMEMBERED_ANSWERS = 2_000  # many rows share an end, which is then asked for once
_UNNAMED = Ruling(Verdict.EXTERNAL, "the list does not name its host, so it was not contacted")
_SAME_STAGING = Ruling(
    Verdict.EXCLUDED,
    "one staging address stands in for it and for the URL that leads to it. Give each host its"
    " own, as in --via old.example=URL",
)


class Follower:
    """`staging_robots` takes the place of the robots.txt of a staging server."""

    def __init__(
        self,
        addresses: Addresses,
        settings: Settings,
        progress: Progress,
        staging_robots: bytes | None = None,
    ) -> None:
        self._addresses = addresses
        self._settings = settings
        self._progress = progress
        self._staging_robots = staging_robots
        self._servers: dict[str, Server] = {}
        self._hosts: dict[str, Host] = {}
        self._approaches: dict[str, asyncio.Task[None]] = {}
        self._answer = lru_cache(_REMEMBERED_ANSWERS)(
            lambda source: asyncio.create_task(self._ask(source))
        )

    async def follow(self, url: str, target: str | None = None) -> tuple[Trail, Answer]:
        """The way, and the last answer. `target` is where it should end."""
        steps: list[Step] = []
        asked: dict[str, Answer] = {}

        async def request(hop: str) -> Answer:
            source = self._addresses.source(hop)
            if not source or (identity(source) in asked and not _has_met(steps, hop)):
                answer = Answer(Step(hop, None, _SAME_STAGING if source else _UNNAMED))
            else:
                answer = asked[identity(source)] = await self._answer(source)
            ruling = answer.step.ruling
            onward = ruling.target and self._addresses.public(ruling.target, target, hop)
            steps.append(replace(answer.step, url=hop, ruling=replace(ruling, target=onward)))
            return answer

        def next_url(hop: str, _: Answer) -> str:
            ruling = steps[-1].ruling
            goes_on = ruling.verdict is Verdict.REDIRECTED and not _has_met(steps[:-1], hop)
            return ruling.target if goes_on else ""

        landing = await follow_redirects(url, request, next_url, MAX_REDIRECTS + 1)
        is_loop = landing.is_endless or _has_met(steps[:-1], landing.url)
        return Trail(tuple(steps), is_loop), landing.answer

    async def close(self) -> None:
        for host in self._hosts.values():
            await host.close()

    async def _ask(self, source: str) -> Answer:
        origin = split_origin(source)[0]
        if origin not in self._approaches:
            self._approaches[origin] = asyncio.create_task(self._approach(origin))
        await self._approaches[origin]
        answer = await self._hosts[origin].ask(source)
        self._progress.requests += answer.step.status is not None
        return answer

    async def _approach(self, origin: str) -> None:
        host = self._host(f"{origin}/")
        if self._staging_robots is not None and self._addresses.is_staged(f"{origin}/"):
            host.obey(ServedRobots(f"{origin}/robots.txt", 200, self._staging_robots))
            return

        async def get(url: str, limit: int) -> Response | Failure:
            return await self._host(url).fetcher.file(url, limit)

        def may_contact(url: str) -> bool:
            return self._addresses.source(url) == url

        host.obey(await download_robots(get, origin, self._settings.pace.retries, may_contact))

    def _host(self, url: str) -> Host:
        site, pace = site_of(url), self._settings.pace
        if site.origin not in self._hosts:
            if (name := bare_host(url)) not in self._servers:
                self._servers[name] = Server(asyncio.Semaphore(pace.concurrency))
                self._servers[name].spacing.interval = 1 / pace.rate if pace.rate else 0.0
            server = self._servers[name]
            self._hosts[site.origin] = Host(site, server, self._addresses, self._settings)
        return self._hosts[site.origin]


def _has_met(steps: list[Step], url: str) -> bool:
    return any(identity(step.url) == identity(url) for step in steps)
