"""Whether an unfinished crawl can be carried on."""

from collections.abc import Mapping

from crawler.rules.lastmod import DAY

STALE_DAYS = 3


def changed_settings(before: Mapping[str, str], now: Mapping[str, str]) -> list[str]:
    """A setting that only one of the two releases knew has not been changed by the user."""
    return [key for key, value in now.items() if before.get(key, value) != value]


def why_not_resume(
    changed: list[str], idle_seconds: float, *, site_moved: bool, robots_changed: bool
) -> str | None:
    if changed:
        return f"it had other settings ({', '.join(changed)})"
    if idle_seconds > STALE_DAYS * DAY:
        return f"it has made no progress for {idle_seconds // DAY:.0f} days"
    if site_moved:
        return "the site has moved since"
    return "robots.txt has changed since" if robots_changed else None
