"""Settings for the timeline and the alerts."""

from dataclasses import dataclass
from enum import StrEnum

from crawler.settings import kinds
from crawler.settings.declare import setting
from crawler.urls.patterns import Patterns


class AlertKind(StrEnum):
    NOINDEX = "noindex"
    BLOCKED = "blocked"
    CANONICALISED = "canonicalised"
    BROKEN = "broken"
    UNLINKED = "unlinked"
    LOGIN = "login"
    REDIRECTED = "redirected"
    TITLE_LOST = "title_lost"
    CANONICAL_LOST = "canonical_lost"
    START_PAGE = "start_page"
    ROBOTS_TXT = "robots_txt"
    AUDIT = "audit"
    CERTIFICATE = "certificate"


def parse_silence(given: str) -> tuple[str, str]:
    """A kind or "all", and a URL pattern if there is one. Raises ValueError."""
    is_pattern = given.startswith(("/", "*", "re:", "http://", "https://"))
    kind, _, pattern = (f"all:{given}" if is_pattern else given).partition(":")
    kind, known = kind.strip().lower().replace("-", "_"), [*AlertKind, "all"]
    if kind not in known:
        hint = kinds.did_you_mean(kind, known)
        raise ValueError(f"expected a kind of alert, a path such as /jobs/, or KIND:PATH. {hint}")
    Patterns([pattern.strip()])
    return kind, pattern.strip()


def _silence(raw: object) -> str:
    given: str = kinds.text("").convert(raw)
    parse_silence(given)
    return given


@dataclass(frozen=True)
class Tracking:
    """The timeline and alerts"""

    timeline_days: float = setting(
        365.0,
        kinds.number(0, 36_500, "DAYS"),
        "How long changes of titles, verdicts and other fields are kept.",
    )
    alert_min_pages: int = setting(
        5, kinds.whole(1), "A section raises an alert when this many of its pages are hit at once."
    )
    alert_share: float = setting(
        20.0, kinds.percent(100), "This share of the section's other pages must be hit too."
    )
    alert_days: float = setting(
        30.0,
        kinds.number(1, 36_500, "DAYS"),
        "An alert that is open for longer counts as intended.",
    )
    alert_certificate_days: float = setting(
        14.0, kinds.number(0, 365, "DAYS"), "Alert when the certificate expires sooner than this."
    )
    silence_alert: tuple[str, ...] = setting(
        (),
        kinds.many(kinds.ValueKind("KIND|PATTERN|KIND:PATTERN", _silence)),
        "Raise no alert of this kind, or for these URLs. 'all' is every kind.",
        '["robots_txt", "/jobs/", "noindex:/tag/"]',
    )
