"""What a host shows as its home page, and for an address that cannot exist."""

import asyncio
from typing import NamedTuple

from crawler.model import Ruling, Verdict
from crawler.page import soft404
from crawler.page.content.text import unpack_text
from crawler.page.sameness import Boilerplate, Wording, wording_of
from crawler.redirects.check.follower import Follower
from crawler.redirects.check.host import Answer
from crawler.urls.identity import identity, split_origin
from crawler.urls.twins import parameters, twin_key
from sitemap_writer.hreflang import normalise_hreflang

_NO_BOILERPLATE = Boilerplate(())
_CATCH_ALL = Ruling(Verdict.SOFT_404, "addresses that cannot exist are redirected there too")
_SAME_PAGE = Ruling(
    Verdict.SOFT_404, "the site gives the same page for addresses that cannot exist"
)


class _Missing(NamedTuple):
    """Each is None where the site does not answer in that way."""

    landing: str | None = None  # of redirects
    signature: int | None = None  # of a page that answers 200
    wording: Wording | None = None  # of a page that answers 404


class Landmarks:
    """Each host is asked once, and only if redirects end on it."""

    def __init__(self, follower: Follower) -> None:
        self._follower = follower
        self._missing: dict[str, asyncio.Task[_Missing]] = {}
        self._homes: dict[str, asyncio.Task[str]] = {}

    async def is_home(self, url: str) -> bool:
        """The root, a language's root, or wherever the root redirects to."""
        if is_root(url):
            return True
        origin = split_origin(url)[0]
        if origin not in self._homes:
            self._homes[origin] = asyncio.create_task(self._find_home(origin))
        return identity(url) == await self._homes[origin]

    async def soft_404(self, url: str, answer: Answer, *, is_meant: bool) -> Ruling | None:
        """For a page that answered 200. `is_meant` says that the map names it as the target."""
        origin = split_origin(url)[0]
        if origin not in self._missing:
            self._missing[origin] = asyncio.create_task(self._probe(origin))
        missing, ruling = await self._missing[origin], None
        if identity(url) == missing.landing:
            ruling = None if is_meant else _CATCH_ALL
        elif (missing.signature is not None and answer.signature == missing.signature) or (
            missing.wording and _is_worded_as(answer, missing.wording)
        ):
            ruling = _SAME_PAGE
        return ruling if ruling and not await self.is_home(url) else None

    async def _find_home(self, origin: str) -> str:
        return identity((await self._follower.follow(f"{origin}/"))[0].end.url)

    async def _probe(self, origin: str) -> _Missing:
        first_url, second_url = soft404.probe_urls(f"{origin}/")
        trail, first = await self._follower.follow(first_url)
        if trail.end.status != 200:
            return _Missing(wording=_wording(first) if first.text else None)
        other_trail, second = await self._follower.follow(second_url)
        if identity(trail.end.url) == identity(other_trail.end.url):
            return _Missing(landing=identity(trail.end.url))
        if first.signature is None or second.signature is None:
            return _Missing()
        return _Missing(signature=soft404.learn(first.signature, second.signature))


def is_root(url: str) -> bool:
    folder = twin_key(url).removeprefix("/")
    return not parameters(url) and (not folder or normalise_hreflang(folder) is not None)


def _wording(answer: Answer) -> Wording:
    return wording_of(answer.step.url, unpack_text(answer.text or b""), _NO_BOILERPLATE)


def _is_worded_as(answer: Answer, wording: Wording) -> bool:
    """An app's empty shell is the same on every page, and so says nothing."""
    if not answer.text or unpack_text(answer.text).title != wording.title:
        return False
    return not soft404.is_shell_text(" ".join(wording.blocks)) and _wording(answer) == wording
