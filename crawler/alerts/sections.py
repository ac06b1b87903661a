"""Which sections have so many pages in one trouble that it is no ordinary turnover. Pure."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from crawler.settings.tracking import Tracking
from crawler.urls.sections import parent_of

_MOST_NAMED = 3  # more sections than this are told as the one around them
_NEARLY_ALL = 0.8
# A budget fetches suspects first, and pages with weeks of turnover behind them.
_SHARE_OF_SAMPLE = 60
# A folder smaller than both of these is one item with its subpages, such as a product.
_ITEM_PAGES, _ITEM_SHARE = 25, 0.02


class Tally(NamedTuple):
    """Of one section."""

    judged: int  # pages that were listed, and that this run looked at
    hit: int  # of those
    excused: int = 0  # of those, as turnover
    unfetched: int = 0  # pages that --budget took from the store


def is_struck(tally: Tally, tracking: Tracking) -> bool:
    """The fewest pages, and a share of the rest: so chance alone strikes no small section."""
    least, share = tracking.alert_min_pages, tracking.alert_share
    of_all = (tally.judged + tally.unfetched - least) * share
    of_sample = (tally.judged - least) * max(share, _SHARE_OF_SAMPLE)
    return 100 * (tally.hit - tally.excused - least) >= max(0, min(of_all, of_sample))


def struck_sections(tallies: Mapping[str, Tally], tracking: Tracking) -> list[str]:
    """The fewest and narrowest that describe the damage. With a section come those around it."""
    inside = defaultdict(list)
    for section in tallies.keys() - {"/"}:
        inside[parent_of(section)].append(section)

    def choose(section: str) -> list[str]:
        own = tallies[section]
        parts = [each for inner in sorted(inside[section]) for each in choose(inner)]
        if not is_struck(own, tracking) or _is_item(section, tallies):
            return parts
        columns = zip(own, *(tallies[each] for each in parts), strict=True)
        rest = Tally._make(whole - sum(inner) for whole, *inner in columns)
        is_general = len(parts) > 1 and own.hit >= _NEARLY_ALL * own.judged
        is_whole = not parts or len(parts) > _MOST_NAMED or is_general or is_struck(rest, tracking)
        return [section] if is_whole else parts

    return choose("/") if tallies else []


def _is_item(section: str, tallies: Mapping[str, Tally]) -> bool:
    own, around = (tallies[each] for each in (section, parent_of(section)))
    limit = min(_ITEM_PAGES, _ITEM_SHARE * (around.judged + around.unfetched))
    return parent_of(section) != "/" and own.judged + own.unfetched < limit
