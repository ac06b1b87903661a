"""https, the server's security headers, and where forms send what visitors type."""

import re
from collections.abc import Iterator
from enum import IntFlag
from ipaddress import ip_address
from urllib.parse import urlsplit

from crawler.audit.check import AUDIT, NOTE, WARNING, AuditedSite, CheckGroup, Hit, Material
from crawler.audit.facts.elements import Elements
from crawler.audit.materials import in_details
from crawler.audit.tables.faults import shared_faults
from crawler.audit.tables.pages import Page, page_by_id, pages_where
from crawler.model import MAX_REDIRECTS, Seed, Verdict
from crawler.page.parsed import ParsedPage
from crawler.urls.identity import split_origin

group = CheckGroup("Security")

_SECRET_FIELDS = 'input[type="password" i], input[autocomplete*="cc-number" i]'
_LOCAL_ENDINGS = (".localhost", ".local", ".test", ".internal")
_HAS_MAX_AGE = re.compile(r'(?i)max-age\s*=\s*"?0*[1-9]').search
_BARS_FRAMES = re.compile(r"(?i)\b(deny|sameorigin)\b").search
_LEAKS_ADDRESS = re.compile(r"(?i)(unsafe-url|no-referrer-when-downgrade)[\s,]*$").search


class Lack(IntFlag):
    """Stored for every page, and so as one small number."""

    HSTS = 1
    NOSNIFF = 2
    FRAMING = 4
    REFERRER = 8
    CSP = 16


_WORDING = {
    Lack.HSTS: "no Strict-Transport-Security",
    Lack.NOSNIFF: "no X-Content-Type-Options: nosniff",
    Lack.FRAMING: "no X-Frame-Options or frame-ancestors",
    Lack.REFERRER: "a Referrer-Policy that gives whole addresses to other sites",
}


@group.fact("header_lacks")
def header_lacks(page: ParsedPage, elements: Elements) -> int:
    def header(name: str) -> str:
        return ",".join(page.response.headers.getall(name, ()))

    policy = header("Content-Security-Policy").lower()
    is_https = page.url.startswith("https:")
    lacks = {
        Lack.HSTS: is_https and not _HAS_MAX_AGE(header("Strict-Transport-Security")),
        Lack.NOSNIFF: "nosniff" not in header("X-Content-Type-Options").lower(),
        Lack.FRAMING: not ("frame-ancestors" in policy or _BARS_FRAMES(header("X-Frame-Options"))),
        Lack.REFERRER: _LEAKS_ADDRESS(header("Referrer-Policy")),  # with none, browsers are safe
        Lack.CSP: not (policy or elements.metas.get("content-security-policy")),
    }
    return sum(lack for lack, is_lacking in lacks.items() if is_lacking)


def _start_page(site: AuditedSite) -> Page | None:
    """It speaks for the server: every run fetches it in full, while a 304 may hide a new header."""
    if not site.is_live:
        return None
    page = next(pages_where(site.store, "seed = ? ORDER BY seq LIMIT 1", Seed.START), None)
    for _ in range(MAX_REDIRECTS):
        if page and page.verdict is Verdict.REDIRECTED:
            page = page_by_id(site.store, page.target_id)
    return page if page and page.status == 200 and page.words is not None else None


_LIVE_START = Material("no start page came from the live server", _start_page)


@group.site(
    "security-headers",
    NOTE,
    "Security headers are missing",
    why="They make browsers keep to https, trust file types, and refuse to frame the site.",
    fix="Add them once, in the settings of the server or the CDN.",
    needs=AUDIT,
    tests=_LIVE_START,
)
def security_headers(site: AuditedSite) -> Iterator[Hit]:
    page = _start_page(site)
    lacks = page.details.header_lacks if page else 0
    if named := [words for lack, words in _WORDING.items() if lacks & lack]:
        yield Hit(site.crawl.site, f"The server sends {'; '.join(named)}")


@group.site(
    "csp-missing",
    NOTE,
    "No Content-Security-Policy",
    why="A policy limits what an injected script can do.",
    fix="Try a policy in report-only mode, then send it as Content-Security-Policy.",
    needs=AUDIT,
    tests=_LIVE_START,
    is_optional=True,
)
def csp_missing(site: AuditedSite) -> Iterator[Hit]:
    if (page := _start_page(site)) and page.details.header_lacks & Lack.CSP:
        yield Hit(site.crawl.site, "The start page has none, as a header or a meta tag")


def _is_public(site: AuditedSite) -> bool:
    """Nobody expects https of a developer's own server."""
    host = urlsplit(site.crawl.site).hostname or ""
    try:
        return ip_address(host).is_global
    except ValueError:
        return "." in host and not host.endswith(_LOCAL_ENDINGS)


@group.site(
    "https-missing",
    WARNING,
    "The site is not on https",
    why="Browsers call it not secure, and anyone on the way can read and change its pages.",
    fix="Get a certificate, and redirect every http address to https.",
    tests=Material("the site is on a private address", _is_public),
)
def https_missing(site: AuditedSite) -> Iterator[Hit]:
    if site.crawl.site.startswith("http:") and _is_public(site):
        yield Hit(site.crawl.site, "Its pages are served over http")


@group.fact("has_form")
def has_form(page: ParsedPage, elements: Elements) -> bool:
    return bool(elements["form"])


@group.fact("insecure_forms")
def insecure_forms(page: ParsedPage, elements: Elements) -> dict[str, str]:
    """By the origin that they send to. On an http page, only those that ask for a secret."""
    found: dict[str, str] = {}
    for form in elements["form"]:
        actions = [form.attrs.get("action")]
        if page.url.startswith("https:"):
            fault = "A form on an https page is sent to {}"
            actions += [button.attrs.get("formaction") for button in form.css("[formaction]")]
        elif form.css_first(_SECRET_FIELDS):
            fault = "A password or a card number is sent to {}"
        else:
            continue
        for action in actions:
            if (url := page.resolve(action) if action else page.url).startswith("http:"):
                found.setdefault(split_origin(url)[0], fault.format(url.partition("?")[0][:300]))
    return found


@group.site(
    "form-insecure",
    WARNING,
    "Form sent over http",
    why="Anyone on the way can read what visitors type, and browsers warn them off.",
    fix="Give the form an https action, on an https page.",
    needs=AUDIT,
    tests=in_details("no page has a form", "has_form"),
)
def form_insecure(site: AuditedSite) -> Iterator[Hit]:
    return (Hit(*fault) for fault in shared_faults(site.store, "insecure_forms", is_listed=False))
