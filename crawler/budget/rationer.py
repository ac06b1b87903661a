"""A run's budget, from robots.txt to the audit's last probe."""

import logging
import math

from crawler.budget import learning
from crawler.budget.ration import CrawlRation
from crawler.engine.state import CrawlState
from crawler.errors import UsageError
from crawler.net.meter import Meter
from crawler.settings.all import Settings
from crawler.store import crawls, kept
from crawler.store.database import Store
from crawler.store.notes import CrawlNote
from crawler.urls.identity import Cleaner

log = logging.getLogger(__name__)

_NO_LIMIT = 2**62
_AUDIT_SHARES = 0.02, 0.1  # the least and the most that is left for its probes


class RunBudget:
    """Run it under `metered(meter)`. Workers count their own requests, and report them."""

    _store: Store

    def __init__(self, settings: Settings, limit: int) -> None:
        self.limit = limit
        self.meter = Meter(limit)
        self._settings = settings
        self._spent_before = 0  # by the crawl that this run resumes

    def prepare(self, store: Store) -> bool:
        self._store = store
        if learning.has_facts(store):
            return True
        log.warning(
            "No finished crawl is stored yet, so this one fetches the whole site. --budget %s"
            " applies from the next.",
            self.limit,
        )
        self.meter.limit = _NO_LIMIT
        return False

    def opened(self) -> None:
        if self.meter.has_refused:
            raise UsageError(
                f"--budget {self.limit} does not last for robots.txt and the start page. Raise it."
            )
        self.meter.limit = self.meter.used + self.meter.left // 2  # for probes and sitemaps

    def begin(self, earlier: CrawlNote, note: CrawlNote, *, takes_over: bool) -> None:
        store = self._store
        note.previous_start = earlier.started_at
        if takes_over and earlier.is_rationed:
            note.spent, note.previous_start = earlier.spent, earlier.previous_start
        else:
            if earlier.is_rationed:  # also under --list
                crawls.restore_shelved(store)
            learning.learn_from(store, earlier)
        if earlier.stripped != note.stripped:
            kept.clean_answers(store, Cleaner(note.stripped), among="responses")

    def ration(self, note: CrawlNote, state: CrawlState) -> CrawlRation:
        """The budget is the crawl's: one that got a new one at each resume might never end."""
        self._spent_before = note.spent
        return CrawlRation(
            self._store,
            note,
            state,
            self._settings,
            self.meter,
            self.limit - note.spent,
            self._for_probes(),
        )

    def _for_probes(self) -> int:
        if self._settings.audit.fact_options is None:
            return 0
        least, most = (math.ceil(share * self.limit) for share in _AUDIT_SHARES)
        return max(least, min(most, int(self._store.value("SELECT count(*) FROM audit_probes"))))

    @property
    def spent(self) -> int:
        return self._spent_before + self.meter.used
