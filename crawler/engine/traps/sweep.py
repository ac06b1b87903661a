"""Which fetched pages belong to a trap, and which refused URLs do not after all.

A page is judged against all of its trap's, so the order of the responses does not decide.
"""

from collections import Counter
from collections.abc import Iterator

from crawler.engine.traps import queries
from crawler.engine.traps.account import Account
from crawler.engine.traps.novelty import Novelty, blocks_of, echoes_of, own_words
from crawler.engine.traps.queries import Visit
from crawler.engine.traps.steps import added_words, address, is_derived, is_sibling
from crawler.engine.traps.watch import TrapWatch
from crawler.model import Ruling, Verdict
from crawler.store import crawls
from crawler.store.database import Store
from crawler.urls.families import is_pager

_RARE = 3  # pages: an event shows on its day, its week and its month


class Sweep:
    """One look at the whole crawl. The frontier must be empty and flushed."""

    def __init__(self, store: Store, watch: TrapWatch) -> None:
        self._store, self._watch = store, watch
        self._doubted: dict[int, Visit] = {}
        self._accounts: dict[int, Account] = {}  # of pages whose text is to decide
        self._rulings: dict[int, Ruling] = {}  # of pages whose text cannot save them
        self._real: set[int] = set()  # listed, and not in doubt
        self._vouched: set[int] = set()  # what the pages that are not in doubt link to
        self._filters = watch.budgets.filters()
        self._find_doubted()
        self._follow_real_links()

    def pardoned(self) -> list[Visit]:
        """Refused URLs that a real page links to, or whose page has proved fruitful since."""
        return [
            visit
            for url_id, visit in self._doubted.items()
            if visit.status is None
            and (
                url_id in self._vouched
                or not self._watch.refusal(url_id, visit.url, visit.found_on, visit.seed)
            )
        ]

    def dropped(self) -> Iterator[tuple[Visit, Ruling]]:
        for url_id, ruling in self._rulings.items():
            if ruling.target or url_id not in self._vouched:
                yield self._doubted[url_id], ruling
        suspects = [self._doubted[url_id] for url_id in self._accounts]
        # With those that an earlier sweep dropped, or the few fetched since would look unique.
        suspects = sorted(filter(_is_page, suspects), key=self._rank)
        own_blocks, novelty, reached = self._own_blocks(suspects), Novelty(), set(self._vouched)
        redirects = [v for v in map(self._doubted.get, self._accounts) if v and v.status != 200]
        onward = filter(_continues, suspects + redirects)  # a row may go on through a redirect
        linked = self._vouched - {visit.parent for visit in onward}
        for visit in suspects:
            has_own_text = novelty.is_new(own_blocks[visit.id], self._echoed_urls(visit))
            # A list's later page shows only others' words, but the way to them leads through it.
            leads_on = (
                self._real.intersection(queries.stored_links(self._store, visit.id)) - reached
            )
            reached |= leads_on
            if not (has_own_text or leads_on or visit.id in linked):
                yield visit, self._accounts[visit.id].trap(visit.url).ruling()

    def _find_doubted(self) -> None:
        watch = self._watch
        for visit in queries.answered(self._store):
            if watch.is_exempt(visit.url, visit.seed):
                continue
            runaway = watch.runaway(visit.id, visit.url)
            if ruling := watch.sessions.ruling(visit.url) or (runaway and runaway.ruling()):
                self._doubted[visit.id], self._rulings[visit.id] = visit, ruling
            elif watch.budgets.spent and (account := self._account_of(visit)):
                self._doubted[visit.id], self._accounts[visit.id] = visit, account
        self._doubted |= {visit.id: visit for visit in queries.refused(self._store)}

    def _account_of(self, visit: Visit) -> Account | None:
        account = self._accounts.get(visit.parent)
        if account and is_derived(address(visit.url), address(visit.found_on)):
            return account
        return self._watch.budgets.suspected(visit.url) or self._filtering(
            visit.url, visit.found_on
        )

    def _filtering(self, url: str, found_on: str) -> Account | None:
        """The trap whose filter a link chooses."""
        added = added_words(address(url), address(found_on)) if found_on else ()
        if len(added) == 2 and added[0] == "0" and is_pager(added[1]):
            return None
        names = [(word,) for word in added] if "?" in url else []
        return next(filter(None, map(self._filters.get, [added, *names])), None)

    def _follow_real_links(self) -> None:
        """A link from a real page vouches for its target, unless it merely chooses a filter."""
        filtered = {key for key, v in self._doubted.items() if self._filtering(v.url, v.found_on)}
        for visit in queries.answered(self._store):
            if visit.id in self._doubted:
                continue
            if visit.verdict == Verdict.LISTED:
                self._real.add(visit.id)
            links = queries.stored_links(self._store, visit.id) if visit.is_followed else ()
            unvouched = set(links) - self._vouched
            # From a list's second page, a filter's link adds nothing to the address.
            menu = unvouched & filtered
            for link in unvouched - menu if len(menu) > _RARE else unvouched:
                doubted = self._doubted.get(link)
                if doubted is None or not self._filtering(doubted.url, visit.url):
                    self._vouched.add(link)

    def _rank(self, visit: Visit) -> tuple[object, ...]:
        """Of pages that say the same, the published one stays, or else the plainest."""
        is_published = crawls.is_published(self._store, visit.id)
        return not is_published, len(address(visit.url).words), len(visit.url), visit.url

    def _own_blocks(self, visits: list[Visit]) -> dict[int, list[str]]:
        """Those that each page has not from the one before it, and that few others have."""
        spread, gained = Counter[int](), dict[int, dict[str, int]]()
        for visit in visits:
            echoes, before = echoes_of(self._echoed_urls(visit)), set(self._blocks(visit.parent))
            blocks = set(self._blocks(visit.id))
            # A copy at a longer address takes nothing from its original.
            is_longer = added_words(address(visit.url), address(visit.found_on or visit.url))
            gists = {
                block: hash(tuple(own_words(block, echoes)))
                for block in (blocks - before if is_longer else blocks)
            }
            spread.update(set(gists.values()))
            gained[visit.id] = {
                block: gist
                for block, gist in gists.items()
                if block not in before and spread[gist] <= _RARE
            }
        own = {
            url_id: {block for block, gist in gists.items() if spread[gist] <= _RARE}
            for url_id, gists in gained.items()
        }
        filtered = [blocks for key, blocks in own.items() if self._accounts[key].is_filters]
        borrowed = self._on_real_pages(set().union(*filtered))
        for blocks in filtered:  # a filter shows the entries of other lists
            blocks -= borrowed
        return {url_id: sorted(blocks) for url_id, blocks in own.items()}

    def _on_real_pages(self, blocks: set[str]) -> set[str]:
        found = set[str]()
        for url_id in self._real:
            if len(found) == len(blocks):
                break
            found |= blocks.intersection(self._blocks(url_id))
        return found

    def _echoed_urls(self, visit: Visit) -> list[str]:
        links = queries.stored_links(self._store, visit.id)
        return [visit.url, *(self._doubted[link].url for link in links if link in self._doubted)]

    def _blocks(self, url_id: int) -> list[str]:
        return blocks_of(queries.stored_text(self._store, url_id))


def _is_page(visit: Visit) -> bool:
    return visit.verdict == Verdict.LISTED or (visit.verdict, visit.status) == (Verdict.TRAP, 200)


def _continues(visit: Visit) -> bool:
    """A link to the first of a numbered row is no reason to keep it, if it is like the rest."""
    before = address(visit.found_on or visit.url)
    return bool(before.numbers) and is_sibling(address(visit.url), before)
