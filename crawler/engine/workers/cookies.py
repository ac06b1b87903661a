"""When a page is asked for with cookies. Like a search engine, a crawl otherwise sends none."""

from dataclasses import dataclass, field

from crawler.model import Record
from crawler.net.cookies import Cookie
from crawler.urls.identity import split_origin

DENIALS = (401, 403)
# A browser remembers the others, so no site can use them to check for a cookie.
TEMPORARY_REDIRECTS = (302, 303, 307)


@dataclass(frozen=True)
class StartCookies:
    """What the start URL and its redirects set. It is never stored: each run asks anew."""

    cookies: tuple[Cookie, ...] = field(default=(), repr=False)
    for_all: bool = False  # otherwise only for a page that is refused without them


def redirect_target(record: Record) -> str:
    """Where an HTTP redirect leads, or empty."""
    redirect = record.facts.redirect if record.facts and record.status != 200 else None
    return redirect.url if redirect else ""


def sets_cookie(record: Record) -> bool:
    """For any answer but 200."""
    return record.facts is not None and record.facts.sets_cookie


def may_be_refusal(url: str, record: Record) -> bool:
    """Whether the site denies the page, or sends the visitor off to what may be its gate.

    The same name in another folder is rather the page in another language.
    """
    if record.status not in TEMPORARY_REDIRECTS:
        return record.status in DENIALS
    target = redirect_target(record)
    return bool(target) and _name(url) not in ("", _name(target))


def _name(url: str) -> str:
    return split_origin(url)[1].partition("?")[0].rstrip("/").rpartition("/")[2]
