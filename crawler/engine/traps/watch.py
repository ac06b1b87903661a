"""The engine's one handle on budgets, session ids and the backstop."""

from collections.abc import Callable, Sequence
from functools import partial

from crawler.engine.traps import queries
from crawler.engine.traps.backstop import Backstop
from crawler.engine.traps.budgets import Budgets, Sighting
from crawler.engine.traps.model import Trap
from crawler.engine.traps.novelty import blocks_of
from crawler.engine.traps.queries import Visit
from crawler.engine.traps.sessions import Sessions
from crawler.model import Ruling, Seed
from crawler.store import crawls
from crawler.store.database import Store
from crawler.store.frontier import Frontier, Pending
from crawler.store.notes import CrawlNote

_REPLAYED = 30_000


class TrapWatch:
    """Learns a site's traps from its pages, and says which links lead further into one.

    It reads a page's text only where a family may be feeding itself, so most pages cost it a
    look into a dictionary. `relearn` restores it from the state file.
    """

    def __init__(
        self,
        store: Store,
        frontier: Frontier,
        note: CrawlNote,
        is_vouched_for: Callable[[str, int], bool],
    ) -> None:
        self.budgets = Budgets()
        self.sessions = Sessions(partial(queries.has_answered, store))
        self.backstop = Backstop(note.known_size)
        self.pardoned: set[str] = set()  # refused once, but a real page links to them
        self.rechecked: set[int] = set()  # already judged by their stored answers, under --budget
        self._store, self._frontier, self._note = store, frontier, note
        self._is_vouched_for = is_vouched_for
        self._requests = 0

    @property
    def traps(self) -> list[Trap]:
        """Those found so far, each once."""
        spent = (trap for family in self.budgets.spent for trap in family.traps)
        found = *self.sessions.traps.values(), *spent, *self.backstop.traps.values()
        return list(dict.fromkeys(found))

    @property
    def is_alert(self) -> bool:
        """Whether `refusal` may refuse anything."""
        return bool(self.budgets.spent or self.sessions.traps or self.backstop.traps)

    def is_exempt(self, url: str, seed: int) -> bool:
        return seed >= Seed.SITEMAP or self._is_vouched_for(url, seed)

    def refusal(self, url_id: int, url: str, found_on: str, seed: int) -> Ruling | None:
        if not self.is_alert or self.is_exempt(url, seed):
            return None
        if ruling := self.sessions.ruling(url):
            return ruling
        if url in self.pardoned or url_id in self.rechecked:
            return None
        trap = self.budgets.refusal(url, found_on) or self.runaway(url_id, url)
        return trap.ruling() if trap else None

    def runaway(self, url_id: int, url: str) -> Trap | None:
        trap = self.backstop.trap(url) if self.backstop.traps else None
        return None if trap is None or crawls.is_published(self._store, url_id) else trap

    def observe(
        self, page: Pending, status: int, new_links: Sequence[str], text: bytes | None
    ) -> None:
        """Takes each answer, with the URLs first met in it. `text` is None if it is stored."""
        if page.id in self.rechecked and not new_links:
            return
        self._learn(page, status, new_links, text)
        self._requests += 1
        if self.backstop.is_due(self._requests, page.depth):
            self._stop_runaways()

    def relearn(self) -> None:
        """After a break. Unless a trap has shown, the latest pages hold all the evidence needed."""
        at_most = 2**40 if self._note.traps else _REPLAYED
        for page, new_links in queries.latest_pages(self._store, at_most):
            self._learn(page, page.status or 0, new_links, None)
        self._requests = crawls.count_requested(self._store)
        if self.backstop.is_due(self._requests, 0):
            self._stop_runaways()

    def _learn(
        self, page: Pending | Visit, status: int, new_links: Sequence[str], text: bytes | None
    ) -> None:
        if status != 200:
            self.budgets.pass_through(page.url, page.found_on)
        elif new_links or self.budgets.is_barren(page.found_on):  # most pages are neither
            blocks = partial(self._blocks, page, text)
            self.budgets.observe(Sighting(page.url, page.found_on, page.depth, new_links, blocks))

    def _blocks(self, page: Pending | Visit, text: bytes | None) -> list[str] | None:
        if self._is_vouched_for(page.url, page.seed):
            return None
        is_published = partial(crawls.is_published, self._store, page.id)
        # A budget may publish a trap night by night, before enough of it has shown.
        if not (self._note.earlier_traps or self._note.is_rationed) and is_published():
            return None
        text = text or queries.stored_text(self._store, page.id)
        if text is None and self._note.is_rationed and is_published():  # stored by an old release
            return None
        blocks = blocks_of(text)
        self.sessions.observe(page.url, blocks)
        return blocks

    def _stop_runaways(self) -> None:
        self._frontier.flush()
        self.backstop.stop(partial(queries.latest_unpublished, self._store), self._requests)
