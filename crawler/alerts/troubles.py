"""What is wrong with a page that was listed. Pure."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from crawler.model import Rule, Seed, Verdict
from crawler.publish.account_pages import is_account_address
from crawler.settings.tracking import AlertKind
from crawler.store.results import Visit
from crawler.urls.identity import split_origin

ON_PARENT = "on a page that links to it"
_PERMANENT = (301, 308)
_BY_VERDICT = {
    Verdict.NOINDEX: AlertKind.NOINDEX,
    Verdict.BLOCKED: AlertKind.BLOCKED,
    Verdict.CLIENT_ERROR: AlertKind.BROKEN,
    Verdict.SERVER_ERROR: AlertKind.BROKEN,
    Verdict.NO_RESPONSE: AlertKind.BROKEN,
    Verdict.SOFT_404: AlertKind.BROKEN,
    Verdict.NOT_A_PAGE: AlertKind.BROKEN,
}


class Trouble(NamedTuple):
    kind: AlertKind
    cause: str
    is_deleted: bool = False  # gone for good, and so are the links to it


def trouble_of(visit: Visit) -> Trouble | None:
    """A redirect counts here. Whether it was a move shows only beside the other pages'."""
    if (ruling := visit.ruling) is None:
        return None
    cause = re.sub(r"; day \d+ of .+ of grace$", "", ruling.evidence)
    is_unlinked = visit.seed is Seed.FORMER
    if ruling.verdict is Verdict.REDIRECTED:
        address = ruling.target.partition("?")[0]
        kind = AlertKind.LOGIN if _leads_to_login(visit, ruling.target) else AlertKind.REDIRECTED
        cause = f"{cause} to {address}" if address else cause
        return Trouble(kind, cause, is_unlinked and is_moved(visit))
    if ruling.verdict is Verdict.CANONICALISED:
        return Trouble(AlertKind.CANONICALISED, f"{cause} names {ruling.target}")
    if cause.startswith(("HTTP 401", "HTTP 403")):  # a firewall's challenge has other words
        return Trouble(AlertKind.LOGIN, cause)
    if ruling.rule in (Rule.UNLINKED, Rule.NOFOLLOW):
        return Trouble(AlertKind.UNLINKED, cause)
    if ruling.rule is Rule.GRACE:
        return Trouble(AlertKind.UNLINKED if is_unlinked else AlertKind.BROKEN, cause)
    if found := _BY_VERDICT.get(ruling.verdict):
        return Trouble(found, cause, is_unlinked and visit.status in (404, 410))
    return None


def behind_noindex(parent: Visit | None) -> Trouble | None:
    """Under "noindex, nofollow" only a section's first page is fetched, and speaks for all."""
    if parent and parent.ruling and parent.ruling.verdict is Verdict.NOINDEX:
        return Trouble(AlertKind.NOINDEX, f"{parent.ruling.evidence} {ON_PARENT}")
    return None


def is_moved(visit: Visit) -> bool:
    return visit.status in _PERMANENT


def _leads_to_login(visit: Visit, target: str) -> bool:
    """In any language, a login page is told where to return to."""
    own = unquote(split_origin(visit.url)[1]).partition("?")[0]
    if own != "/" and own in unquote(target.partition("?")[2]):
        return True
    return bool(target) and is_account_address(target) and not is_account_address(visit.url)
