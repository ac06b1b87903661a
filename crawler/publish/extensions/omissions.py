"""What the extensions leave out, told once for each cause."""

import logging
from collections import Counter, defaultdict
from enum import Enum

from sitemap_writer.errors import SitemapError
from sitemap_writer.escaping import sitemap_url

log = logging.getLogger(__name__)

_EXAMPLES = 3


class Omission(Enum):
    """Why something is left out. The value begins the warning."""

    BAD_CODE = "hreflang links dropped for a code that engines do not take"
    UNLISTED = "hreflang links dropped because their target is not listed"
    CONFLICT = "hreflang links dropped because they conflict"
    NO_OWN_CODE = "Pages whose hreflang links are dropped because none names the page itself"
    BLOCKED_IMAGE = "Images left out because robots.txt blocks them"
    INCOMPLETE_VIDEO = "Videos left out because they lack a required field"
    NO_LANGUAGE = "Articles left out of the news for want of a language (set --news-language)"
    FUTURE_ARTICLE = "Articles left out of the news because they are dated in the future"
    BAD_ADDRESS = "Images and hreflang links left out because a sitemap cannot hold their address"
    TOO_LARGE = "Pages with more extension data than a file holds (raise --max-bytes)"


class Omissions:
    """Counts what is left out, and keeps only a few examples for each warning."""

    def __init__(self) -> None:
        self._counts: Counter[Omission] = Counter()
        self._examples: defaultdict[Omission, list[str]] = defaultdict(list)

    def add(self, cause: Omission, page: str, detail: str = "") -> None:
        self._counts[cause] += 1
        if len(self._examples[cause]) < _EXAMPLES:
            self._examples[cause].append(f"{page} ({detail})" if detail else page)

    def report(self) -> None:
        for cause in Omission:
            if count := self._counts[cause]:
                lead = "such as on" if count > _EXAMPLES else "on"
                examples = "; ".join(self._examples[cause])
                log.warning("%s: %s, %s %s.", cause.value, f"{count:,}", lead, examples)


def is_writable(url: str) -> bool:
    """Browsers take some addresses that the sitemap schema does not."""
    try:
        sitemap_url(url)
    except SitemapError:
        return False
    return True


def shortened(url: str) -> str:
    return url if len(url) <= 120 else f"{url[:119]}…"
