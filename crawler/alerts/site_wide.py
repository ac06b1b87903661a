"""Alerts that are about no pages: robots.txt and the certificate. Pure."""

import re
from datetime import UTC, datetime

from crawler.model import DAY
from crawler.publish.summary import Alert
from crawler.settings.tracking import AlertKind
from crawler.timeline.fields import robots_txt_changes

_SHOWN_LINES = 4
_RULE = re.compile(r"(?m)^[ \t]*([\w -]+?)[ \t]*:[ \t]*([^#\n]*)")


def rules_of(robots_txt: str) -> str:
    """Without what no crawler obeys: comments, spacing, case, and the Sitemap: lines."""
    rules = ((name.capitalize(), value.strip()) for name, value in _RULE.findall(robots_txt))
    return "\n".join(f"{name}: {value}".strip() for name, value in rules if name != "Sitemap")


def robots_alert(url: str, old: str, new: str) -> Alert:
    lines = robots_txt_changes(old, new)
    shown = [line[:200] for line in lines[:_SHOWN_LINES]]
    if len(lines) > len(shown):
        shown.append(f"and {len(lines) - len(shown):,} more lines")
    message = f"robots.txt changed: {'; '.join(shown)}"
    return Alert(kind=AlertKind.ROBOTS_TXT, state="new", count=1, message=message, urls=[url])


def certificate_alert(site: str, expires_at: int, now: int, days: float) -> Alert | None:
    if expires_at - now >= days * DAY:
        return None
    when = datetime.fromtimestamp(expires_at, UTC).strftime("%Y-%m-%d at %H:%M UTC")
    message = f"The site's certificate expires on {when}"
    return Alert(kind=AlertKind.CERTIFICATE, state="new", count=1, message=message, urls=[site])
