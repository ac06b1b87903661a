"""Yandex's Clean-param: parameters that make no new page."""

import re

from crawler.robots.file import RobotsFile
from crawler.robots.lines import Line
from crawler.robots.matcher import Matcher
from crawler.robots.paths import path_of, pattern_of
from crawler.urls.twins import is_pager

_LONGEST = 500


class CleanParams:
    """The lines count wherever they stand in the file, and letter case matters in them."""

    def __init__(self, file: RobotsFile) -> None:
        self._rules: list[tuple[Line, frozenset[str], Matcher]] = []
        for line in file.lines:
            if line.name.lower() == "clean-param" and 0 < len(line.value) <= _LONGEST:
                names, *prefix = re.sub(r"\s*&\s*", "&", line.value).split() or [""]
                matcher = Matcher([pattern_of(prefix[0] if prefix else "/")])
                self._rules.append((line, frozenset(names.split("&")), matcher))

    def clean(self, url: str, *, but_pagers: bool) -> tuple[str, Line] | None:
        """The address without such parameters, and the first line that names one of them."""
        address, _, query = url.partition("?")
        pairs, first = query.split("&"), None
        for line, names, matcher in self._rules if query else ():
            kept = [
                pair
                for pair in pairs
                if pair.partition("=")[0] not in names or (but_pagers and is_pager(pair))
            ]
            if kept != pairs and matcher.first(path_of(address)) is not None:
                pairs, first = kept, first or line
        if first is None:
            return None
        return f"{address}?{'&'.join(pairs)}" if pairs else address, first
