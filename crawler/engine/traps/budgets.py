"""Each URL family may waste only so many requests.

A page is *barren* if it brings no new words, no new image and no new page of another family. It
is *waste* if its family also leads to it: a barren page of its own shape does, or one whose address
it merely extends. Only waste is charged, so neither size nor the look of a URL ends a family.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from crawler.engine.traps.account import Account
from crawler.engine.traps.lineage import Hub, Words
from crawler.engine.traps.model import Trap
from crawler.engine.traps.novelty import Novelty
from crawler.engine.traps.steps import (
    Address,
    added_words,
    address,
    is_derived,
    is_numbered,
    is_sibling,
)

BUDGET = 1_500  # requests; those under way when it runs out come on top
_FULL_BUDGETS = 3  # a site with more traps gets a tenth for each further one
# A finite tree of numbered pages is walked in fewer clicks than this, however dull it is.
_FREE_CLICKS = 24
_REPEATS = 6  # of one step in a path
_HABIT = 3  # barren pages that make a step one of the trap's
_MOST_HUBS = 100_000
_ITEM_DIGITS = 7


class Sighting(NamedTuple):
    """A page that answered 200."""

    url: str
    found_on: str
    depth: int
    new_links: Sequence[str]
    blocks: Callable[[], list[str] | None]  # None for a page that is known to be real


@dataclass(slots=True)
class _Step:
    """What came of adding certain words to addresses."""

    account: Account
    barren: int = 0
    fruitful: int = 0

    @property
    def is_vain(self) -> bool:
        return self.barren >= _HABIT and self.barren > 2 * self.fruitful


class Budgets:
    """Only `observe` and `pass_through` change the budgets, so a replay restores them."""

    def __init__(self) -> None:
        self.spent: list[Account] = []
        self._novelty = Novelty()
        self._hubs: dict[str, Hub] = {}  # recent pages that led to new URLs
        self._wasted: dict[str, Hub] = {}
        self._forebears: set[str] = set()  # the pages that led to waste
        self._shapes: dict[object, Account] = {}
        self._steps: dict[Words, _Step] = {}
        self._forms: set[str] = set()
        self._waste = 0

    def is_barren(self, url: str) -> bool:
        page = self._page(url)
        return page is not None and page.is_barren

    def observe(self, seen: Sighting) -> None:
        """Only a page with new links, or one that a barren page led to, can change anything."""
        parent = self._page(seen.found_on)
        page = Hub(seen.url, parent)
        if seen.found_on:
            here, before = address(seen.url), address(seen.found_on)
            if here.form == before.form and _is_free(here, seen.depth):
                return
            page.added = added_words(here, before)
            is_swap = parent and is_sibling(here, before) and here.form != before.form
            page.chosen = parent.chosen if parent and is_swap and not page.added else page.added
            is_inbred = is_sibling(here, before) or page.follows_a_sibling()
            if page.added or is_inbred or (parent and parent.is_barren):
                self._judge(page, seen, here, before)
        if seen.new_links:
            self._remember(page)

    def pass_through(self, url: str, found_on: str) -> None:
        """What a redirect leads to was in truth found on the page before it."""
        if parent := self._page(found_on):
            (self._wasted if parent.account else self._hubs)[url] = parent

    def refusal(self, url: str, found_on: str) -> Trap | None:
        """The trap that a link leads further into, if its budget is spent."""
        parent = self._page(found_on) if self.spent else None
        if parent is None:
            return None
        here, before = address(url), address(parent.url)
        added = added_words(here, before)
        is_swap = not added and is_sibling(here, before) and here.form != before.form
        if (filters := self._spent_on(parent.chosen)) and (is_swap or self._spent_on(added)):
            return filters.trap(url)
        account = parent.account
        if account is None or not account.is_spent:
            return None
        if account.is_filters and added:  # a word of its own may well name a product
            is_further = added == parent.added or self._spent_on(added) is not None
        else:
            is_further = is_derived(here, before) or self._shapes.get(here.shape) in self.spent
        if is_further and (account.is_filters or not parent.is_paid_for()):
            return account.trap(url)
        return None

    def suspected(self, url: str) -> Account | None:
        """The trap that a fetched page may be part of, even if it came before any waste."""
        page, here = self._page(url), address(url)
        if page and page.url == url and page.account and page.account.traps:
            return page.account
        account = self._shapes.get(here.shape)
        if account is None or not account.traps:
            return None
        is_alike = here.form in account.forms or "&" in here.form or (page and page.says_nothing)
        return account if is_alike or url in self._forebears else None

    def filters(self) -> dict[Words, Account]:
        """The steps that lead into a trap, and alone each word that names several of them."""
        steps = {
            added: step.account
            for added, step in self._steps.items()
            if step.account.traps and step.barren >= _HABIT
        }
        names = Counter((word, account) for added, account in steps.items() for word in added)
        shared = {(word,): account for (word, account), count in names.items() if count >= _HABIT}
        return steps | {name: account for name, account in shared.items() if name != ("0",)}

    def _page(self, url: str) -> Hub | None:
        return self._hubs.get(url) or self._wasted.get(url)

    def _remember(self, page: Hub) -> None:
        if len(self._hubs) >= _MOST_HUBS:  # the links of the oldest have been followed by now
            for url in list(islice(self._hubs, _MOST_HUBS // 2)):
                if not (old := self._hubs.pop(url)).account:
                    old.parent = None
        self._hubs[page.url] = page

    def _judge(self, page: Hub, seen: Sighting, here: Address, before: Address) -> None:
        blocks, parent = seen.blocks(), page.parent
        # A list's pages repeat what other lists show. They end where they repeat each other.
        is_filtered = parent and parent.account and parent.account.is_filters
        is_turned = here.form == before.form and is_numbered(here) and not is_filtered
        page.is_barren = page.says_nothing = blocks is not None and not self._novelty.is_new(
            blocks, (seen.url, *seen.new_links), here.form if is_turned else ""
        )
        account = self._account_of(page, here, before, seen.depth)
        if page.added and (step := self._step(page)):
            step.barren += page.is_barren
            step.fruitful += not page.is_barren
            if step.barren > 1:
                step.account.note_filter(seen.found_on, page.added)
        if account or page.is_barren:
            links = map(address, seen.new_links)
            page.branches = max(1, sum(link.shape == here.shape for link in links))
        if page.is_barren and account:
            self._charge(account, page)
        elif parent and parent.is_barren and _is_other_family(page, seen, here, before):
            self._redeem(parent)

    def _account_of(self, page: Hub, here: Address, before: Address, depth: int) -> Account | None:
        """That which pays if the page is barren."""
        parent = page.parent
        if parent is None:
            return None
        if parent.account and is_derived(here, before):
            return parent.account
        first, second = self._steps.get(parent.chosen), self._steps.get(page.chosen)
        if first and second and first.is_vain and second.is_vain:
            # Filters that combine belong to one list.
            first.account = second.account = max(first.account, second.account, key=_size)
            return first.account
        if page.added:
            return None
        if not parent.is_barren or not page.follows_a_sibling():
            return None
        if _is_free(here, depth):
            if here.form in self._forms:
                return None
            self._forms.add(here.form)
        return self._shapes.setdefault(here.shape, Account(is_filters=False))

    def _step(self, page: Hub) -> _Step | None:
        if page.added not in self._steps and page.is_barren and len(self._steps) < _MOST_HUBS:
            earlier = self._steps.get(page.parent.chosen) if page.parent else None
            # The filters of one list belong together, wherever else they turn up.
            key = page.parent.url if page.parent else ""
            account = earlier.account if earlier and earlier.barren > 1 else None
            self._steps[page.added] = _Step(
                account or self._shapes.setdefault(key, Account(is_filters=True))
            )
        return self._steps.get(page.added)

    def _spent_on(self, added: Words) -> Account | None:
        step = self._steps.get(added)
        if step is None or not step.is_vain:
            return None
        return step.account if step.account.is_spent else None

    def _charge(self, account: Account, page: Hub) -> None:
        page.account = account
        self._wasted[page.url] = page
        for each in page.lineage():
            if each.url in self._forebears:
                break
            self._forebears.add(each.url)
        account.charge(page.url)
        self._waste += 1
        if account.is_filters and (step := self._steps.get(page.added)):
            step.account = max(step.account, account, key=_size)
        budget = BUDGET if self._waste < _FULL_BUDGETS * BUDGET else BUDGET // 10
        if not account.is_spent and (account.waste >= budget or page.repeats() >= _REPEATS):
            account.is_spent = True
            self.spent.append(account)

    def _redeem(self, page: Hub) -> None:
        page.is_barren = False
        if page.account:
            page.account.waste -= 1
            self._waste -= 1
            page.account = None
        if step := self._steps.get(page.added):
            step.barren -= 1
            step.fruitful += 1


def _size(account: Account) -> tuple[bool, int]:
    return account.is_spent, account.waste


def _is_free(page: Address, depth: int) -> bool:
    is_near = depth < _FREE_CLICKS and is_numbered(page)
    return is_near and max(map(len, page.numbers)) <= _ITEM_DIGITS


def _is_other_family(page: Hub, seen: Sighting, here: Address, before: Address) -> bool:
    """Whether the page is what a list is there for, such as a product."""
    if not page.is_barren:
        return not is_sibling(here, before) and not (page.added and "?" in here.form)
    leads_back = any(is_sibling(address(link), before) for link in seen.new_links)
    return not is_derived(here, before) and not leads_back
