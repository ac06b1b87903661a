"""The engine's one handle on all the trap detectors."""

from collections.abc import Sequence

from crawler.engine.traps.calendars import Calendars
from crawler.engine.traps.deep_paths import DeepPaths
from crawler.engine.traps.filters import PathFilters, QueryFilters
from crawler.engine.traps.model import Detector, ObservedPage, Trap
from crawler.engine.traps.paginations import Paginations
from crawler.engine.traps.sessions import Sessions


class TrapWatch:
    """Learns a site's traps from its pages, and says which URLs belong to one.

    Only `observe` changes what it knows, so replaying the saved pages restores it.
    """

    def __init__(self, now: float) -> None:
        self._sessions = Sessions()
        self._detectors: tuple[Detector, ...] = (
            self._sessions,
            DeepPaths(),
            QueryFilters(),
            PathFilters(),
            Calendars(now),
            Paginations(),
        )
        self._alerted: list[Detector] = []

    @property
    def traps(self) -> Sequence[Trap]:
        """The traps found so far, each once."""
        return list(dict.fromkeys(trap for each in self._alerted for trap in each.traps()))

    def blocks(self, url: str) -> Trap | None:
        """The trap that a URL belongs to. Ask again at the end: fetching a page can settle it."""
        for detector in self._alerted:
            if trap := detector.blocks(url[url.find("/", 8) :]):
                return trap
        return None

    def twin(self, url: str) -> str | None:
        """The URL without its session id, be that a parameter or a path segment."""
        start = url.find("/", 8)
        target = self._sessions.twin(url[start:])
        return None if target is None else url[:start] + target

    def observe(
        self, url: str, found_on: str, digest: int, wording_hash: int, new_links: Sequence[str]
    ) -> None:
        """Learn from a page that answered 200 and from the links first met on it."""
        start = url.find("/", 8)
        links = [link[start:] for link in new_links] if new_links else ()
        page = ObservedPage(url[start:], found_on[start:], digest, wording_hash, links)
        for detector in self._detectors:
            if detector.observe(page) and detector not in self._alerted:
                self._alerted = [
                    each for each in self._detectors if each is detector or each in self._alerted
                ]
