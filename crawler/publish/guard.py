"""Whether a new sitemap may replace the published one."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum

from crawler.engine.resume import LINK_SETTINGS, users_own
from crawler.model import DAY, SCRIPT_REDIRECT, Rule, Ruling, Verdict
from crawler.settings.nightly import Guard

PATIENCE_RUNS = 3
PATIENCE_SECONDS = 47 * 3600  # two days, less the jitter of a nightly job
DECAY_DAYS = 14
DECAY_SECONDS = DECAY_DAYS * DAY
NOTICEABLE_URLS = 10
_ABSURD_PERCENT, _ABSURD_URLS = 200.0, 200
UNREACHABLE_PERCENT = 20

# The settings that decide which pages a crawl can reach.
REACH_SETTINGS = LINK_SETTINGS | {"include", "types", "max-urls", "max-depth"}
_USERS_RULES = frozenset({Rule.PATTERN, Rule.NOT_INCLUDED, Rule.OMITTED, Rule.TYPES, Rule.STRIPPED})
_SETTINGS_BEHIND: dict[str, Collection[str]] = {
    Rule.ACTION: {"action-link", "allow"},
    Rule.NOFOLLOW: {"follow-nofollow"},
    Rule.UNLINKED: LINK_SETTINGS,
    Verdict.BLOCKED: {"robots", "engine"},
    Verdict.NOINDEX: {"engine"},
    Verdict.EXTERNAL: {"url", "public-url"},
    Verdict.TRAP: {"allow"},
    Verdict.SOFT_404: {"allow"},
}
# What the rules of a release after the first may say of a page that has not changed.
_NEW_VERDICTS = frozenset({Verdict.DUPLICATE, Verdict.SOFT_404, Verdict.TRAP})
_NEW_RULES = frozenset({Rule.ACTION, Rule.ERROR_PAGE, Rule.OWNERSHIP})
# Sold goods and sitecomb's own guesses end like this, so such drops are not added up over time.
TURNOVER = (Verdict.SOFT_404, Verdict.DUPLICATE, Verdict.TRAP)


class Cause(StrEnum):
    """Why a published URL is dropped, as far as the guard cares."""

    SETTINGS = "settings"  # the user's, or a new release's rules; passes at once
    GONE = "gone"  # passes once it has lasted
    UNASKED = "unasked"  # not in the list, or past a limit
    OTHER = "other"


def cause_of_drop(
    verdict: Verdict,
    rule: Rule,
    status: int | None,
    changed: Collection[str] | None,
    *,
    is_list: bool = False,
) -> Cause:
    """`changed` holds the settings that differ from the last publish; None if that is unknown."""
    is_off_list = is_list and status is None and rule not in _USERS_RULES
    if is_off_list or rule in (Rule.MAX_DEPTH, Rule.MAX_URLS):
        return Cause.UNASKED
    changed = users_own(changed or ())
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
    unasked: int = 0  # of the dropped
    suspicious: int = 0  # of the dropped
    lost_lately: int = 0  # suspicious drops of recent publishes, which have not come back
    most_lately: int = 0  # URLs in the largest sitemap that those publishes replaced
    unlinked: int = 0  # published URLs whose grace period for lack of a link would begin
    returning: int = 0  # listed URLs that were published once, and are not now


def objections(tally: Tally, guard: Guard) -> list[str]:
    """The reasons to keep the published sitemap, each as a sentence."""
    published = tally.published
    if not published:
        return []
    found = []

    def is_much(count: int, percent: float, total: int = published) -> bool:
        is_noticeable = count >= NOTICEABLE_URLS or count > total / 2
        return is_noticeable and 100 * count > percent * total

    if is_much(tally.unreachable, UNREACHABLE_PERCENT):
        found.append(
            f"{tally.unreachable:,} of the {published:,} published URLs could not be reached."
        )
    if is_much(tally.unlinked, guard.max_shrink):
        found.append(
            f"No link leads to {tally.unlinked:,} of the {published:,} published URLs any more."
        )
    lost, before = tally.suspicious + tally.lost_lately, published + tally.lost_lately
    # Some shops hide what they have sold. New goods then take its place.
    is_turnover = max(tally.most_lately, published) - tally.listed < lost / 2
    if is_much(tally.dropped, guard.max_shrink):
        found.append(
            f"It would drop {tally.dropped:,} of the {published:,} published URLs"
            f" ({tally.dropped / published:.0%}; --max-shrink is {guard.max_shrink:g}%)."
        )
        if tally.unasked > tally.dropped / 2:
            found.append(
                f"{tally.unasked:,} of them were not asked for, because of --list, --max-urls or"
                " --max-depth. For a spot check, add --dry-run or give another --out."
            )
    elif tally.suspicious and not is_turnover and is_much(lost, guard.max_shrink, before):
        found.append(
            f"It would drop {tally.suspicious:,} URLs, after {tally.lost_lately:,} in the last"
            f" {DECAY_DAYS} days, that are neither gone nor redirected: {lost / before:.0%} of"
            f" {before:,} in all (--max-shrink is {guard.max_shrink:g}%)."
        )
    growth = tally.listed - tally.returning - published
    percent, least = (_ABSURD_PERCENT, _ABSURD_URLS)
    if guard.max_growth is not None:
        percent, least = guard.max_growth, NOTICEABLE_URLS
    known = published + tally.returning
    if growth >= least and 100 * growth > percent * known and not tally.reach_changed:
        found.append(
            f"It would grow from {known:,} to {tally.listed:,} URLs"
            f" (by {growth / known:.0%}; --max-growth is {percent:g}%)."
        )
    return found
