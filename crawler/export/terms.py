"""What we know of a URL, in Screaming Frog's words."""

from http import HTTPStatus

from crawler.audit.tables.pages import Page
from crawler.model import VERDICT_LABELS, Verdict

_PHRASES = {status.value: status.phrase for status in HTTPStatus}


def status_code(page: Page) -> int | None:
    """Screaming Frog gives 0 where robots.txt forbade the request."""
    return 0 if page.status is None and page.verdict is Verdict.BLOCKED else page.status


def status_text(page: Page) -> str | None:
    if page.status is None:
        return VERDICT_LABELS[page.verdict] if page.verdict is Verdict.BLOCKED else None
    return _PHRASES.get(page.status) if page.status else VERDICT_LABELS[Verdict.NO_RESPONSE]


def indexability(page: Page) -> tuple[str, str | None]:
    """The cells Indexability and Indexability Status."""
    if page.verdict is Verdict.LISTED:
        return "Indexable", None
    return "Non-Indexable", VERDICT_LABELS[page.verdict]


def redirect(page: Page) -> tuple[str | None, str | None]:
    """The cells Redirect URL and Redirect Type."""
    if page.verdict is not Verdict.REDIRECTED:
        return None, None
    if page.status != 200:
        return page.target, "HTTP Redirect"
    return page.target, "Meta Refresh" if page.evidence == "meta refresh" else page.evidence
