"""Putting the start URLs, and the entries of the site's existing sitemaps, into the frontier."""

import asyncio
import io
import json
import logging
import time
from collections.abc import Callable, Container, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from crawler.engine import sitemap_guesses
from crawler.engine.plan import Plan
from crawler.engine.session import SiteSession
from crawler.engine.state import CrawlState
from crawler.model import Seed
from crawler.net.files import MissingFileError, download_sitemap
from crawler.store.database import Store
from crawler.store.notes import PublishNote, SitemapsNote
from crawler.urls.identity import split_origin
from crawler.urls.links import LinkResolver
from crawler.urls.site import is_same_site
from sitemap_writer.errors import SitemapError
from sitemap_writer.formats.markup import as_utc
from sitemap_writer.index_walk import IndexWalk
from sitemap_writer.limits import MAX_BYTES_PER_FILE
from sitemap_writer.published import is_ours, unpacked_head

if TYPE_CHECKING:
    from sitemap_writer.entries import Alternate

log = logging.getLogger(__name__)

_SIGNS_OF_A_SITEMAP = (b"<urlset", b"<sitemapindex", b"<loc>")

Download = bytes | SitemapError


class OwnFiles(NamedTuple):
    """Our published files, which must not lead to pages, or none could ever leave them."""

    includes: Callable[[str], bool]  # by URL, for those that cannot carry a marker
    html_paths: list[str]


class Seeder:
    """Queues the seeds. A sitemap that cannot be read costs a warning, never the crawl."""

    def __init__(
        self, plan: Plan, session: SiteSession, state: CrawlState, store: Store, own: OwnFiles
    ) -> None:
        self._store = store
        self._wants_dates = (store.load(PublishNote) or PublishNote()).settings is None
        self._is_audited = plan.settings.audit.fact_options is not None
        self._plan = plan
        self._session = session
        self._site = session.site
        self._state = state
        self._is_own_file = own.includes
        self._links = LinkResolver(session.site, plan.settings.reading.strip_param)
        self._read_already: set[str] = set()

    async def seed(self) -> None:
        for table in ("served_dates", "served_files", "served_versions"):
            self._store.sql.execute(f"DELETE FROM {table}")
        self._state.seed(self._session.start, Seed.START)
        for url in self._plan.seeds:
            self._state.seed(self._on_site(url), Seed.USER)
        start = self._plan.settings.start
        if start.sitemaps and not start.list and self._session.records:
            await self._read_sitemaps()
            for url in self._state.remembered_seeds():
                self._state.seed(self._at_origin(url), Seed.SITEMAP)

    def _on_site(self, url: str) -> str:
        """A URL that names the site as it was typed, before its redirects, moves with it."""
        origin, target = split_origin(url)
        has_moved = origin == self._plan.site.origin != self._site.origin
        return self._site.origin + target if has_moved else url

    def _at_origin(self, url: str) -> str:
        """For what may date from before the site moved to https, or to or from `www.`."""
        if url and not self._site.owns(url) and is_same_site(url, self._site.base):
            return self._site.origin + split_origin(url)[1]
        return url

    def _sitemap_url(self, written: str) -> str:
        url = self._at_origin(self._links.resolve(self._site.base, written))
        return url if self._may_fetch(url) else ""

    def _may_fetch(self, url: str) -> bool:
        url = self._site.to_public(url)
        return self._site.owns(url) and not self._session.robots.forbids_fetching(url)

    def _sitemap_urls(self, written: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(filter(None, map(self._sitemap_url, filter(None, written)))))

    async def _read_sitemaps(self) -> None:
        """Those that the site names, and those found by guessing, now or on an earlier night."""
        session, now = self._session, int(time.time())
        named = self._sitemap_urls(session.robots.file.sitemaps)
        await self._walk(named, {})
        landing = session.records.get(session.landing)
        linked = landing.facts.sitemap if landing and landing.facts else ""
        usual = [] if named else self._sitemap_urls([sitemap_guesses.USUAL_NAME])
        note = self._store.load(SitemapsNote) or SitemapsNote()
        is_fresh = self._plan.settings.run.fresh
        if is_due := is_fresh or sitemap_guesses.is_search_due(note, session.start, now):
            note.start, note.searched_at = session.start, now

        nearby = sitemap_guesses.beside(session.landing) if is_due else []
        answers = await self._ask([*usual, linked, *note.found, *nearby], self._read_already)
        # A search judges each file anew, as a catch-all page may have taken its place.
        known = [x for x in note.found if not (is_due and isinstance(answers.get(x), bytes))]
        found = await self._read_guesses(answers, known)
        if is_due and usual and not found:
            others = await self._ask(sitemap_guesses.OTHER_NAMES, answers, retries=0)
            found = await self._read_guesses(others, [])
            # Other names get a plain 404, so this is not how the site answers for any address.
            if not found and any(isinstance(each, MissingFileError) for each in others.values()):
                found = await self._read_guesses({usual[0]: answers[usual[0]]}, usual)
        note.found = found
        self._store.save(note)

    async def _ask(
        self, written: Iterable[str], skip: Container[str], retries: int = 2
    ) -> dict[str, Download]:
        """Side by side, so that all guesses together take about as long as one."""
        slots = asyncio.Semaphore(
            1 if self._session.interval else self._plan.settings.pace.concurrency
        )

        async def ask(url: str) -> Download:
            async with slots:
                return await self._download(url, retries)

        urls = [url for url in self._sitemap_urls(written) if url not in skip]
        return dict(zip(urls, await asyncio.gather(*map(ask, urls)), strict=True))

    async def _read_guesses(self, answers: dict[str, Download], known: list[str]) -> list[str]:
        """Returns those that are another tool's sitemap, even if it cannot be read tonight."""
        found = [
            url
            for url, answer in answers.items()
            if not isinstance(answer, MissingFileError)
            and not (isinstance(answer, bytes) and is_ours(unpacked_head(answer)))
            and (url in known or _is_sitemap(answer, self._site.base))
        ]
        await self._walk(found, answers)
        return found

    async def _walk(self, urls: list[str], answers: dict[str, Download]) -> None:
        files = IndexWalk(urls)
        for url, *_ in files:
            if url in self._read_already or (".txt" in url and self._is_own_file(url)):
                continue
            self._read_already.add(url)
            try:
                answer = answers[url] if url in answers else await self._download(url)
                if isinstance(answer, SitemapError):
                    raise answer
                await self._read(url, answer, files)
            except SitemapError as error:
                if not (isinstance(error, MissingFileError) and self._is_own_file(url)):
                    log.warning("Seeds may be missing. %s", error)

    async def _download(self, url: str, retries: int = 2) -> Download:
        retries = min(retries, self._plan.settings.pace.retries)
        try:
            return await download_sitemap(
                self._session.worker.fetcher, url, self._may_fetch, retries
            )
        except SitemapError as error:
            return error

    async def _read(self, url: str, body: bytes, files: IndexWalk) -> None:
        """Seeds the pages in one file, and adds the sitemaps that it lists to the walk."""
        if is_ours(unpacked_head(body)):
            return
        from sitemap_writer.reading.xml.salvage import salvage_urls

        count = 0
        for count, row in enumerate(salvage_urls(body, url, self._site.base), 1):
            if row.is_sitemap:
                if child := self._sitemap_url(row.url):
                    files.add(child)
            elif page := self._links.resolve(url, row.url):
                self._state.seed(self._on_site(page), Seed.SITEMAP)
            if count % 1_000 == 0:
                await asyncio.sleep(0)
        has_versions = False
        if self._is_audited:
            content = unpacked_head(body, MAX_BYTES_PER_FILE + 1)
            file, has_versions = (url, count, len(content)), b"hreflang" in content
            self._store.sql.execute("REPLACE INTO served_files VALUES (?, ?, ?)", file)
        if self._wants_dates or has_versions:
            await self._note_details(url, body)

    async def _note_details(self, url: str, body: bytes) -> None:
        """Dates for the first publish, and hreflang for the audit. Neither is salvaged."""
        from sitemap_writer.reading import read_urls

        urls, file = self._state.frontier.urls, len(self._read_already)
        with suppress(SitemapError):
            rows = read_urls(io.BytesIO(body), name=url, base=self._site.base)
            for count, row in enumerate(rows):
                page = "" if row.is_sitemap else self._links.resolve(url, row.url)
                if page and row.lastmod and self._wants_dates:
                    dated = urls.id(self._on_site(page)), file, int(as_utc(row.lastmod).timestamp())
                    self._store.sql.execute("INSERT INTO served_dates VALUES (?, ?, ?)", dated)
                if page and row.alternates and self._is_audited:
                    self._note_versions(page, row.alternates)
                if count % 1_000 == 999:
                    await asyncio.sleep(0)

    def _note_versions(self, page: str, alternates: Iterable["Alternate"]) -> None:
        named = ((each.hreflang, self._links.resolve(page, each.url)) for each in alternates)
        versions = json.dumps([*dict.fromkeys(pair for pair in named if pair[1])])
        url_id = self._state.frontier.urls.id(self._on_site(page))
        self._store.sql.execute("REPLACE INTO served_versions VALUES (?, ?)", (url_id, versions))


def _is_sitemap(answer: Download, base: str) -> bool:
    """Sound or not; as against the page or message that some sites answer for any address."""
    if isinstance(answer, SitemapError):
        return False
    if answer.startswith(b"\x1f\x8b") or any(sign in answer for sign in _SIGNS_OF_A_SITEMAP):
        return True
    from sitemap_writer.reading.xml.salvage import salvage_urls

    try:
        return next(salvage_urls(answer, "", base), None) is not None
    except SitemapError:
        return False
