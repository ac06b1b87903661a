"""From a response to its record."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Protocol

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode
from xxhash import xxh3_64_intdigest, xxh32_intdigest

from crawler.model import SCRIPT_REDIRECT, Directive, Facts, Failure, Job, Pointer, Record, Rule
from crawler.page import headers as header_values
from crawler.page import notices, soft404, stubs
from crawler.page.challenge import challenge_vendor
from crawler.page.content.main_text import read_main_text, without_images
from crawler.page.content.outline import read_outline
from crawler.page.content.text import PageText, read_text
from crawler.page.cost import is_cheap_to_parse
from crawler.page.dates import declared_modified
from crawler.page.encoding import to_utf8
from crawler.page.kept_html import pack_html
from crawler.page.markup import (
    Markup,
    close_empty_elements,
    is_canonical,
    leads_to_page,
    read_markup,
)
from crawler.page.not_modified import LINK_HEADER, REFRESH_HEADER
from crawler.page.offers import read_offer
from crawler.page.parsed import ParsedPage
from crawler.page.response import Response
from crawler.page.shell import is_app_shell
from crawler.page.tags import Tags
from crawler.settings.crawl import Reading
from crawler.urls.identity import identity, join
from crawler.urls.links import LinkResolver
from crawler.urls.site import Site
from crawler.urls.twins import twin_key

MAX_LINKS = 100_000
_MAX_TITLE = 500
# With more text than this beside its links, a page is no notice, whatever its template.
_LONG_TEXT, _LINK_TEXT = 6_000, 40
_TELLING_HEADERS = ("Content-Type", "Content-Language", "X-Robots-Tag", "Link", "Refresh")
_REDIRECTS = frozenset({301, 302, 303, 307, 308})


# Given the main text, it packs what its gatherer has read.
Packer = Callable[[str | None], bytes]


class Gatherer(Protocol):
    """Reads a feature's own facts from each page that answers 200. A frozen dataclass."""

    def __call__(
        self, page: ParsedPage, facts: Facts, links: tuple[str, ...], nofollow: tuple[str, ...]
    ) -> Packer | None:
        """Adds to `facts`, or returns what packs facts that are stored apart."""


@dataclass(frozen=True)
class ExtractOptions:
    """Everything that shapes a record. One stored under other options is fetched anew."""

    reading: Reading = field(default_factory=Reading)
    gatherers: tuple[Gatherer, ...] = ()
    keep_links: bool = True
    sign_pages: bool = False
    keep_html: bool = False  # the exception: only pages whose HTML is missing are fetched anew


class Extractor:
    """Reads a response into a record. It does no I/O, and passes no judgement on the page."""

    def __init__(self, site: Site, options: ExtractOptions) -> None:
        self._site = site
        self._options = options
        self._links = LinkResolver(site, options.reading.strip_param)

    def __call__(self, job: Job, response: Response) -> Record:
        status, headers = response.status, response.headers
        if vendor := challenge_vendor(status, headers, response.body):
            return _failed(job, response, Rule.CHALLENGE, f"a challenge page from {vendor}")
        if status != 200:
            return self._read_refusal(job, response)
        if not response.media_type and headers.get("Content-Length") == "0":
            return Record(job.ticket, 200, response.seconds, failure=notices.EMPTY)
        facts = Facts(response.media_type)
        hrefs = self._read_headers(job.url, response, facts)
        if response.media_type in header_values.HTML_TYPES:
            facts.body_hash, facts.headers_hash = _answer_hashes(response)
            return self._read_html(job, response, facts, hrefs)
        # The body stays unread, so only its length can tell of a change.
        length = headers.get("Content-Length", "")
        facts.size = int(length) if length.isdecimal() and len(length) < 18 else 0
        links = tuple(dict.fromkeys(hrefs)) if self._options.keep_links else ()
        page = ParsedPage(job.url, response, self._links, job.url)
        pack_audit = self._gather(page, facts, links, ())
        audit = pack_audit(None) if pack_audit else None
        return Record(job.ticket, status, response.seconds, facts, facts.size, links, (), audit)

    def recognise(self, job: Job, response: Response) -> Record | None:
        """The record of an answer that the store already holds, which needs no parse."""
        if response.status != 200 or job.answer != _answer_hashes(response):
            return None
        facts = Facts()
        self._read_headers(job.url, response, facts)
        return Record(job.ticket, 200, response.seconds, facts, is_unchanged=True)

    def read_not_modified(self, job: Job, response: Response) -> Record:
        """The record of a 304. It has facts only if its headers bear on the page's verdict."""
        headers, facts = response.headers, None
        has_canonical = "Link" in headers and "canonical" in "".join(headers.getall("Link")).lower()
        if has_canonical or "X-Robots-Tag" in headers or "Refresh" in headers:
            self._read_indexing_headers(job.url, response, facts := Facts())
        return Record(job.ticket, 304, response.seconds, facts, is_unchanged=True)

    def _gather(
        self, page: ParsedPage, facts: Facts, links: tuple[str, ...], nofollow: tuple[str, ...]
    ) -> Packer | None:
        packers = [gather(page, facts, links, nofollow) for gather in self._options.gatherers]
        return next(filter(None, packers), None)

    def _read_refusal(self, job: Job, response: Response) -> Record:
        """Any answer but 200."""
        status, headers = response.status, response.headers
        facts = Facts(response.media_type, sets_cookie="Set-Cookie" in headers)
        if status in _REDIRECTS and (location := headers.get("Location")):
            # A copy writes its redirects in its own addresses.
            source = self._site.to_source(job.url)
            if target := self._links.resolve(source, header_values.escape_raw_bytes(location)):
                facts.redirect = Pointer(target, f"HTTP {status}")
        is_missing = status in (404, 410) and response.media_type in header_values.HTML_TYPES
        if is_missing and response.body and is_cheap_to_parse(response.body):
            html = to_utf8(response.body, response.charset)[0]  # a soft 404 may have the same text
            text = self._read_text(Tags(LexborHTMLParser(html)), html)[0]
            return Record(
                job.ticket, status, response.seconds, facts, text.digest(), text=text.pack()
            )
        wait = header_values.retry_after_seconds(headers.get("Retry-After", ""), time.time())
        return Record(job.ticket, status, response.seconds, facts, retry_after=wait)

    def _read_headers(self, url: str, response: Response, facts: Facts) -> list[str]:
        """Fills in `facts`, and returns the pages that the headers link to."""
        headers = response.headers
        etag, modified = headers.get("ETag", ""), headers.get("Last-Modified", "")
        if etag.isascii() and etag.isprintable():
            facts.etag = etag
        if modified and modified.isascii() and modified.isprintable():
            date = headers.get("Date", "")
            facts.header_date = header_values.credible_modified(modified, date, time.time())
            # A page may change again within the second of its stamp, and 304 would hide that.
            if modified != date:
                facts.last_modified = modified
        return self._read_indexing_headers(url, response, facts)

    def _read_indexing_headers(self, url: str, response: Response, facts: Facts) -> list[str]:
        headers = response.headers
        if "X-Robots-Tag" in headers:
            values = map(header_values.escape_raw_bytes, headers.getall("X-Robots-Tag"))
            facts.directives = tuple(Directive("", value[:500]) for value in values)
        if "Refresh" in headers:
            facts.redirect = self._refresh(url, url, headers["Refresh"], REFRESH_HEADER)
        linked = []
        for value in headers.getall("Link", ()):
            for address, parameters in header_values.parse_links(value):
                if leads_to_page(parameters) and (target := self._links.resolve(url, address)):
                    linked.append(target)
                    if is_canonical(parameters):
                        facts.canonicals += (Pointer(target, LINK_HEADER),)
                    elif "hreflang" in parameters:
                        facts.language_twins += _twins_among(url, [target])
        return linked

    def _read_html(self, job: Job, response: Response, facts: Facts, linked: list[str]) -> Record:
        source, encoding = to_utf8(response.body, response.charset)
        html = source if response.media_type == "text/html" else close_empty_elements(source)
        tree = LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)
        markup = read_markup(tags := Tags(tree), html)
        if len(markup.hrefs) + len(markup.nofollow_hrefs) > MAX_LINKS:
            return _failed(job, response, Rule.TOO_LARGE, f"the page has over {MAX_LINKS:,} links")

        url = job.url
        base = url if markup.base is None else self._base(url, markup.base, encoding)
        self._read_head(url, base, encoding, markup, facts)
        is_bare = notices.has_no_menu(markup.hrefs, self._site.origin)
        if is_bare and not facts.redirect and (address := stubs.script_redirect(tree, html)):
            facts.redirect = self._refresh(url, base, f"0;url={address}", SCRIPT_REDIRECT)
        markup.hrefs += linked
        links, nofollow = self._resolve_links(markup, base, encoding)

        facts.size = len(response.body)
        facts.is_app_shell = is_app_shell(tree, len(markup.hrefs))
        pack_audit = None
        if self._options.gatherers:
            page = ParsedPage(url, response, self._links, base, tree, html, encoding)
            pack_audit = self._gather(page, facts, links, nofollow)
        facts.declared_date = declared_modified(tree, html)
        text, roots = self._read_text(tags, html)
        if failure := notices.read_notice(url, tree, html, text, facts, is_bare=is_bare):
            screen = Facts(size=facts.size, title=text.title[:_MAX_TITLE])
            return Record(job.ticket, 200, response.seconds, screen, failure=failure)
        digest, packed = text.digest(), None
        if digest != job.digest:
            if job.wants_outline and roots and not text.is_selected:
                text.outline = read_outline(tree, roots[0])
            packed = text.pack()

        facts.title, audit = text.title[:_MAX_TITLE], None
        is_short = len(text.body) < _LONG_TEXT + _LINK_TEXT * len(markup.hrefs)
        may_be_missing = is_short and soft404.may_say_not_found(text.title, text.body)
        if may_be_missing or pack_audit or self._options.sign_pages:
            main_text = without_images(read_main_text(tree, text, roots))
            audit = pack_audit(main_text) if pack_audit else None
            if may_be_missing:
                facts.says_not_found = soft404.says_not_found(text.title, main_text, text.body)
            if self._options.sign_pages:
                facts.signature = soft404.signature(url, text.title, main_text)
        found = facts, digest, links, nofollow, audit
        kept = pack_html(source) if self._options.keep_html else None
        return Record(job.ticket, 200, response.seconds, *found, text=packed, html=kept)

    def _read_head(self, url: str, base: str, encoding: str, markup: Markup, facts: Facts) -> None:
        facts.directives += tuple(markup.directives)
        for href in markup.canonicals:
            if target := self._links.resolve(base, href, encoding):
                facts.canonicals += (Pointer(target, '<link rel="canonical">'),)
        if markup.sitemap:
            facts.sitemap = self._links.resolve(base, markup.sitemap, encoding)
        for value in markup.refreshes:
            facts.redirect = facts.redirect or self._refresh(url, base, value, "meta refresh")
        if markup.alternates:
            versions = self._links.resolve_all(base, markup.alternates, encoding)
            facts.language_twins += _twins_among(url, versions)

    def _resolve_links(
        self, markup: Markup, base: str, encoding: str
    ) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The links to follow, and the others."""
        if not self._options.keep_links:
            return (), ()
        resolve = self._links.resolve_all
        if self._options.reading.follow_nofollow or not markup.nofollow_hrefs:
            return resolve(base, markup.hrefs + markup.nofollow_hrefs, encoding), ()
        return resolve(base, markup.hrefs, encoding), resolve(base, markup.nofollow_hrefs, encoding)

    def _read_text(self, tags: Tags, html: bytes) -> tuple[PageText, list[LexborNode]]:
        reading = self._options.reading
        keep, ignore = reading.content_selector, reading.ignore_selector
        offer = "" if keep or ignore else read_offer(tags.tree, html)  # the user's word decides
        text, roots = read_text(tags, keep=keep, ignore=ignore)
        text.offer = offer
        return text, roots

    def _base(self, url: str, href: str, encoding: str) -> str:
        base = join(url, href, encoding)
        if not base or base.startswith(("data:", "javascript:")):
            return url
        return self._site.to_public(base.partition("#")[0])

    def _refresh(self, url: str, base: str, value: str, source: str) -> Pointer | None:
        address = header_values.refresh_target(value)
        target = self._links.resolve(base, address) if address else ""
        return Pointer(target, source) if target and identity(target) != identity(url) else None


def _twins_among(url: str, others: Iterable[str]) -> tuple[str, ...]:
    key = twin_key(url)
    return tuple(identity(other) for other in others if twin_key(other) == key)


def _answer_hashes(response: Response) -> tuple[int, int]:
    """Of the body, and of the headers that bear on a page's facts."""
    headers = response.headers
    lines = [f"{name}: {value}" for name in _TELLING_HEADERS for value in headers.getall(name, ())]
    telling = "\n".join(lines).encode(errors="replace")
    return xxh3_64_intdigest(response.body) >> 1, xxh32_intdigest(telling)


def _failed(job: Job, response: Response, rule: Rule, detail: str) -> Record:
    return Record(job.ticket, response.status, response.seconds, failure=Failure(rule, detail))
