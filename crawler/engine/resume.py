"""Whether an unfinished crawl can be carried on, and a stored response still be trusted."""

from collections.abc import Collection, Mapping

from crawler.model import CLOCK_SKEW, DAY
from crawler.store.fingerprints import setting_hash

# Stands among the settings, and says whether a file of seeds held none.
EMPTY_SEEDS = "empty seeds"
STALE_DAYS = 3
# These choose among URLs, and change nothing in how one is fetched or read.
_CHOOSING = frozenset(
    {"exclude", "include", "omit", "allow", "max-urls", "max-depth", "seeds", "budget"}
)
_UNUSED = {"omit": setting_hash([])}  # as it was in effect before a release had it
# A published page may lose its last link through a change in one of these.
LINK_SETTINGS = frozenset(
    {
        *("url", "seed", "seeds", "list", "sitemaps", "public-url", "robots", "list-unlinked"),
        *("exclude", "allow", "action-link", "engine", "ignore-noindex-header", "strip-param"),
        *("follow-nofollow", "render", "render-auto"),
    }
)


def changed_settings(before: Mapping[str, str], now: Mapping[str, str]) -> list[str]:
    """A setting that only one of the two releases knew has not been changed by the user."""
    before = {**_UNUSED, **before} if before else before
    return [key for key, value in now.items() if before.get(key, value) != value]


def users_own(changed: Collection[str]) -> set[str]:
    """A file of seeds that turns up empty is more likely a failed export than a decision."""
    return set(changed) - ({"seeds"} if EMPTY_SEEDS in changed else set())


def spoiling_answers(
    changed: list[str], stripped_before: Collection[str], stripped_now: Collection[str]
) -> list[str]:
    """The changed settings under which a stored answer is of no use.

    A parameter can be taken out of stored links, but not put back.
    """
    harmless = _CHOOSING | ({"strip-param"} if {*stripped_before} <= {*stripped_now} else set())
    return [key for key in changed if key not in harmless]


def why_not_resume(
    changed: list[str], idle_seconds: float, *, site_moved: bool, robots_changed: bool
) -> str | None:
    if changed:
        return f"it had other settings ({', '.join(changed)})"
    if idle_seconds > STALE_DAYS * DAY:
        return f"it has made no progress for {idle_seconds // DAY:.0f} days"
    if idle_seconds < -DAY:
        return "the clock has gone back since"
    if site_moved:
        return "the site has moved since"
    return "robots.txt has changed since" if robots_changed else None


def needs_full_fetch(url_id: int, fetched_at: float, now: float) -> bool:
    """A 304 can hide a new header, so each page has its own weekday for a full fetch."""
    age = now - fetched_at
    is_its_day = int(now // DAY) % 7 == url_id % 7
    return not -CLOCK_SKEW <= age < 6.75 * DAY or (is_its_day and age > DAY / 2)
