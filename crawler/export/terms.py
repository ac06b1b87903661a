"""What we know of a URL, in Screaming Frog's words."""

from collections.abc import Callable
from http import HTTPStatus

from crawler.audit.tables.pages import Page
from crawler.audit.tables.redirects import Redirect
from crawler.export.table import Cell
from crawler.model import VERDICT_LABELS, Verdict

_PHRASES = {status.value: status.phrase for status in HTTPStatus}


def status_code(page: Page) -> int | None:
    """Screaming Frog gives 0 where robots.txt forbade the request."""
    return 0 if page.status is None and page.verdict is Verdict.BLOCKED else page.status


def status_text(page: Page) -> str | None:
    if page.status is None:
        return VERDICT_LABELS[page.verdict] if page.verdict is Verdict.BLOCKED else None
    return _PHRASES.get(page.status) if page.status else VERDICT_LABELS[Verdict.NO_RESPONSE]


def indexability(page: Page) -> str | None:
    if page.verdict is Verdict.QUEUED:
        return None
    return "Indexable" if page.verdict is Verdict.LISTED else "Non-Indexable"


def indexability_status(page: Page) -> str | None:
    return None if page.verdict is Verdict.LISTED else VERDICT_LABELS[page.verdict]


def redirect_url(page: Page) -> str | None:
    return page.target if page.verdict is Verdict.REDIRECTED else None


def redirect_type(page: Page) -> str | None:
    if page.verdict is not Verdict.REDIRECTED:
        return None
    if page.status != 200:
        return "HTTP Redirect"
    return "Meta Refresh" if page.evidence == "meta refresh" else page.evidence


def at_end(value: Callable[[Page], Cell]) -> Callable[[Redirect], Cell]:
    """A loop has no end, and nor has a redirect without a Location."""
    return lambda r: value(r.final) if r.hops and not r.is_loop else None
