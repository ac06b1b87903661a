"""The alerts that the user does not want."""

from collections.abc import Iterable

from crawler.settings.tracking import parse_silence
from crawler.urls.patterns import Patterns


class Silence:
    def __init__(self, given: Iterable[str]) -> None:
        rules = [parse_silence(each) for each in given]
        self._kinds = {kind for kind, pattern in rules if not pattern}
        self._patterns = [(kind, Patterns([pattern])) for kind, pattern in rules if pattern]

    def covers(self, kind: str, url: str = "") -> bool:
        if not self._kinds.isdisjoint((kind, "all")):
            return True
        is_url = url.startswith(("http://", "https://")) and url.count("/") > 2
        return is_url and any(
            of_kind in (kind, "all") and patterns.match(url) for of_kind, patterns in self._patterns
        )
