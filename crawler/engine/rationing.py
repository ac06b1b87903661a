"""How a feature may limit a crawl's requests, and have stored answers stand in for the rest."""

from typing import Protocol

from crawler.engine.state import CrawlState
from crawler.model import Job, Record
from crawler.store.database import Store
from crawler.store.frontier import Pending
from crawler.store.notes import CrawlNote


class Ration(Protocol):
    """One crawl's requests. Each job carries an allowance, which its record gives account of."""

    @property
    def is_short(self) -> bool:
        """Whether the next URL must wait for what the jobs under way leave over."""

    def plan(self) -> None:
        """Once the seeds are queued."""

    def fund(self, pending: Pending, job: Job) -> Job | None:
        """None if the URL is not to be fetched. It is then for `recall`."""

    def settle(self, job: Job, record: Record) -> None: ...

    def fund_again(self, job: Job, record: Record) -> Job | None: ...

    def before_completing(self, pending: Pending) -> None:
        """For a URL that was fetched."""

    def recall(self, pending: Pending) -> None:
        """Completes a URL without a request."""

    def keep_unlinked(self) -> None:
        """A final pass, before published pages are taken to have lost their links."""

    def spend_rest(self) -> None:
        """The last of the final passes that may queue something."""


class Rationer(Protocol):
    """A run's requests. The methods are called in this order."""

    def prepare(self, store: Store) -> bool:
        """Before the first request. False if this crawl is not to be limited."""

    def opened(self) -> None:
        """After robots.txt and the start page."""

    def begin(self, earlier: CrawlNote, note: CrawlNote, *, takes_over: bool) -> None:
        """For a new crawl, while `visits` still holds the earlier one."""

    def ration(self, note: CrawlNote, state: CrawlState) -> Ration: ...
