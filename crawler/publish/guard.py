"""Whether a new sitemap may replace the published one."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum

from crawler.engine.resume import EMPTY_SEEDS
from crawler.model import SCRIPT_REDIRECT, Rule, Ruling, Verdict
from crawler.settings.nightly import Guard

PATIENCE_RUNS = 3
PATIENCE_SECONDS = 47 * 3600  # two days, less the jitter of a nightly job
_NOTICEABLE_URLS = 10
_ABSURD_PERCENT, _ABSURD_URLS = 200.0, 200
_UNREACHABLE_PERCENT = 20

# The settings that decide which pages a crawl can reach.
REACH_SETTINGS = frozenset(
    {
        *("url", "seed", "seeds", "list", "sitemaps", "public-url", "robots", "list-unlinked"),
        *("include", "exclude", "allow", "action-link", "types", "engine", "max-urls"),
        *(
            "max-depth",
            "ignore-noindex-header",
            "strip-param",
            "follow-nofollow",
            "render",
            "render-auto",
        ),
    }
)
_USERS_RULES = frozenset({Rule.PATTERN, Rule.NOT_INCLUDED, Rule.TYPES, Rule.STRIPPED})
_SETTINGS_BEHIND: dict[str, Collection[str]] = {
    Rule.MAX_DEPTH: {"max-depth"},
    Rule.MAX_URLS: {"max-urls"},
    Rule.ACTION: {"action-link", "allow"},
    Rule.NOFOLLOW: {"follow-nofollow"},
    Rule.UNLINKED: REACH_SETTINGS - {"include", "types"},
    Verdict.BLOCKED: {"robots", "engine"},
    Verdict.NOINDEX: {"engine"},
    Verdict.EXTERNAL: {"url", "public-url"},
    Verdict.TRAP: {"allow"},
    Verdict.SOFT_404: {"allow"},
}
# What the rules of a release after the first may say of a page that has not changed.
_NEW_VERDICTS = frozenset({Verdict.DUPLICATE, Verdict.SOFT_404, Verdict.TRAP})
_NEW_RULES = frozenset({Rule.ACTION, Rule.ERROR_PAGE, Rule.OWNERSHIP})


class Cause(StrEnum):
    """Why a published URL is dropped, as far as the guard cares."""

    SETTINGS = "settings"  # the user's, or a new release's rules; passes at once
    GONE = "gone"  # passes once it has lasted
    OTHER = "other"


def cause_of_drop(
    verdict: Verdict, rule: Rule, status: int | None, changed: Collection[str] | None
) -> Cause:
    """`changed` holds the settings that differ from the last publish; None if that is unknown."""
    if changed is None:
        changed = {"max-depth", "max-urls"} if rule in (Rule.MAX_DEPTH, Rule.MAX_URLS) else ()
    elif EMPTY_SEEDS in changed:  # more likely a failed export than a decision
        changed = set(changed) - {"seeds"}
    behind = _SETTINGS_BEHIND.get(rule) or _SETTINGS_BEHIND.get(verdict, ())
    if rule in _USERS_RULES or any(key in changed for key in behind):
        return Cause.SETTINGS
    return Cause.GONE if status in (404, 410) or verdict is Verdict.REDIRECTED else Cause.OTHER


def may_be_new_rule(ruling: Ruling) -> bool:
    is_stub = ruling.evidence == SCRIPT_REDIRECT
    return is_stub or ruling.verdict in _NEW_VERDICTS or ruling.rule in _NEW_RULES


@dataclass(frozen=True)
class Tally:
    published: int
    listed: int
    dropped: int  # not counting drops that pass by themselves
    unreachable: int  # of the published URLs
    reach_changed: bool


def objections(tally: Tally, guard: Guard) -> list[str]:
    """The reasons to keep the published sitemap, each as a sentence."""
    published = tally.published
    if not published:
        return []
    found = []

    def is_much(count: int, percent: float) -> bool:
        is_noticeable = count >= _NOTICEABLE_URLS or count > published / 2
        return is_noticeable and 100 * count > percent * published

    if is_much(tally.unreachable, _UNREACHABLE_PERCENT):
        found.append(
            f"{tally.unreachable:,} of the {published:,} published URLs could not be reached."
        )
    if is_much(tally.dropped, guard.max_shrink):
        found.append(
            f"It would drop {tally.dropped:,} of the {published:,} published URLs"
            f" ({tally.dropped / published:.0%}; --max-shrink is {guard.max_shrink:g}%)."
        )
    growth = tally.listed - published
    percent, least = (_ABSURD_PERCENT, _ABSURD_URLS)
    if guard.max_growth is not None:
        percent, least = guard.max_growth, _NOTICEABLE_URLS
    if growth >= least and 100 * growth > percent * published and not tally.reach_changed:
        found.append(
            f"It would grow from {published:,} to {tally.listed:,} URLs"
            f" (by {growth / published:.0%}; --max-growth is {percent:g}%)."
        )
    return found
