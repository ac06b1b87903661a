"""The end of a crawl whose made-up pages all pass for new ones."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from crawler.engine.traps.model import Trap, describe_family
from crawler.engine.traps.steps import address

_GROWTH, _MARGIN = 3, 5_000  # times the known size, and requests on top of that
_MOST_CLICKS = 25_000
_LEAST_SHARE = 0.1
_SAMPLE = 1_000


class Backstop:
    """Names the families that still grow when a crawl is far past the site's known size."""

    def __init__(self, known_size: int) -> None:
        self.traps: dict[object, Trap] = {}
        self._limit: float = _GROWTH * known_size + _MARGIN if known_size else float("inf")
        self._most_clicks = _MOST_CLICKS

    def is_due(self, requests: int, depth: int) -> bool:
        return requests > self._limit or depth > self._most_clicks

    def stop(self, find_latest: Callable[[int], Sequence[str]], requests: int) -> None:
        """`find_latest` gives that many of the last URLs admitted that are not published."""
        latest = find_latest(_SAMPLE)
        self._limit = requests + max(_SAMPLE, requests // 10)
        self._most_clicks += _SAMPLE
        families = defaultdict(list)
        for url in latest:
            families[_family(url)].append(url)
        large = {key: urls for key, urls in families.items() if len(urls) > _LEAST_SHARE * _SAMPLE}
        for key, urls in large.items():
            self.traps.setdefault(key, describe_family(urls, "runaway"))
        if not large and len(latest) == _SAMPLE:
            # Even the folders are made up.
            self.traps.setdefault(None, Trap("runaway", "/*", f"--max-urls {requests}"))

    def trap(self, url: str) -> Trap | None:
        """For a URL that is not published."""
        return self.traps.get(_family(url)) or self.traps.get(None)


def _family(url: str) -> object:
    page = address(url)
    return page.section, page.shape
