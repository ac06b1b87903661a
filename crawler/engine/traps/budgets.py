"""Each URL family may waste only so many requests.

A page is *barren* if it brings no new words, no new image and no new page of another family. It
is *waste* if its family also leads to it: a barren page of its own shape does, or one whose address
it merely extends. Only waste is charged, so neither size nor the look of a URL ends a family.
"""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from crawler.engine.traps.model import (
    Trap,
    describe_deep_path,
    describe_family,
    describe_filters,
)
from crawler.engine.traps.novelty import Novelty
from crawler.engine.traps.steps import (
    Address,
    added_words,
    address,
    is_derived,
    is_numbered,
    is_sibling,
)
from crawler.urls.patterns import Patterns

BUDGET = 1_500  # requests; those under way when it runs out come on top
_FULL_BUDGETS = 3  # a site with more traps gets a tenth for each further one
# A finite tree of numbered pages is walked in fewer clicks than this, however dull it is.
_FREE_CLICKS = 24
_GAP = 30  # barren pages that a real one still pays for, once the budget is spent
_REPEATS = 6  # of one step in a path
_HABIT = 3  # barren pages that make a step one of the trap's
_MOST_NAMES = 4
_LOOK_BACK = 3  # clicks: two families may feed each other
_MOST_HUBS, _SAMPLES = 100_000, 2_000

Words = tuple[str, ...]


class Sighting(NamedTuple):
    """A page that answered 200."""

    url: str
    found_on: str
    depth: int
    new_links: Sequence[str]
    blocks: Callable[[], list[str] | None]  # None for a page that is known to be real


@dataclass(slots=True, eq=False)
class Family:
    """A budget. Filters have it by the words that they add, and all else by its shape."""

    is_filters: bool
    waste: int = 0
    is_spent: bool = False
    samples: deque[str] = field(default_factory=lambda: deque(maxlen=_SAMPLES))
    lists: set[str] = field(default_factory=set)  # where its filters were chosen
    forms: set[str] = field(default_factory=set)
    traps: dict[Trap, Patterns] = field(default_factory=dict)


@dataclass(slots=True)
class _Step:
    """What came of adding certain words to addresses."""

    family: Family
    barren: int = 0
    fruitful: int = 0

    @property
    def is_vain(self) -> bool:
        return self.barren >= _HABIT and self.barren > 2 * self.fruitful


@dataclass(slots=True, eq=False)
class _Page:
    url: str
    parent: "_Page | None"
    added: Words = ()  # to the address before it
    chosen: Words = ()  # what it, or the siblings before it, last added
    says_nothing: bool = False
    is_barren: bool = False  # and leads to nothing new either
    family: Family | None = None  # that it was charged to
    branches: int = 1

    def lineage(self) -> Iterator["_Page"]:
        page: _Page | None = self
        while page:
            yield page
            page = page.parent


class Budgets:
    """Only `observe` and `pass_through` change the budgets, so a replay restores them."""

    def __init__(self) -> None:
        self.spent: list[Family] = []
        self._novelty = Novelty()
        self._hubs: dict[str, _Page] = {}  # recent pages that led to new URLs
        self._wasted: dict[str, _Page] = {}
        self._forebears: set[str] = set()  # the pages that led to waste
        self._shapes: dict[object, Family] = {}
        self._steps: dict[Words, _Step] = {}
        self._forms: set[str] = set()
        self._waste = 0

    def is_barren(self, url: str) -> bool:
        page = self._page(url)
        return page is not None and page.is_barren

    def observe(self, seen: Sighting) -> None:
        """Only a page with new links, or one that a barren page led to, can change anything."""
        parent = self._page(seen.found_on)
        page = _Page(seen.url, parent)
        if seen.found_on:
            here, before = address(seen.url), address(seen.found_on)
            if here.form == before.form and _is_free(here, seen.depth):
                return
            page.added = added_words(here, before)
            is_swap = parent and is_sibling(here, before) and here.form != before.form
            page.chosen = parent.chosen if parent and is_swap and not page.added else page.added
            is_inbred = is_sibling(here, before) or self._has_sibling_before(page, here)
            if page.added or is_inbred or (parent and parent.is_barren):
                self._judge(page, seen, here, before)
        if seen.new_links:
            self._remember(page)

    def pass_through(self, url: str, found_on: str) -> None:
        """What a redirect leads to was in truth found on the page before it."""
        if parent := self._page(found_on):
            (self._wasted if parent.family else self._hubs)[url] = parent

    def refusal(self, url: str, found_on: str) -> Trap | None:
        """The trap that a link leads further into, if its budget is spent."""
        parent = self._page(found_on) if self.spent else None
        if parent is None:
            return None
        here, before = address(url), address(parent.url)
        added = added_words(here, before)
        is_swap = not added and is_sibling(here, before) and here.form != before.form
        if (filters := self._spent_on(parent.chosen)) and (is_swap or self._spent_on(added)):
            return self.trap(filters, url)
        family = parent.family
        if family is None or not family.is_spent:
            return None
        if family.is_filters and added:  # a word of its own may well name a product
            is_further = added == parent.added or self._spent_on(added) is not None
        else:
            is_further = is_derived(here, before) or self._shapes.get(here.shape) in self.spent
        if is_further and (family.is_filters or not _is_paid_for(parent)):
            return self.trap(family, url)
        return None

    def suspected(self, url: str) -> Family | None:
        """The trap that a fetched page may be part of, even if it came before any waste."""
        page, here = self._page(url), address(url)
        if page and page.url == url and page.family and page.family.traps:
            return page.family
        family = self._shapes.get(here.shape)
        if family is None or not family.traps:
            return None
        is_alike = here.form in family.forms or "&" in here.form or (page and page.says_nothing)
        return family if is_alike or url in self._forebears else None

    def filters(self) -> dict[Words, Family]:
        """The steps that lead into a trap, and alone each word that names several of them."""
        steps = {
            added: step.family
            for added, step in self._steps.items()
            if step.family.traps and step.barren >= _HABIT
        }
        names = Counter((word, family) for added, family in steps.items() for word in added)
        shared = {(word,): family for (word, family), count in names.items() if count >= _HABIT}
        return steps | {name: family for name, family in shared.items() if name != ("0",)}

    def trap(self, family: Family, url: str) -> Trap:
        """Families on far ends of a site may share a budget, but each gets its own name."""
        for number, (trap, patterns) in enumerate(family.traps.items(), 1):
            if family.is_filters or patterns.match(url) or number == _MOST_NAMES:
                return trap
        here = address(url)
        if family.is_filters:
            steps = [words for words, step in self._steps.items() if step.family is family]
            trap = describe_deep_path(family.samples) or describe_filters(
                family.samples, steps, family.lists
            )
        else:
            alike = [each for each in family.samples if address(each).shape == here.shape]
            near = [each for each in alike if address(each).section == here.section]
            if family.traps and len(near) < _HABIT:
                return next(iter(family.traps))
            trap = describe_family([url, *(near if 4 * len(near) > len(alike) else alike)])
        family.traps[trap] = Patterns([trap.pattern])
        return trap

    def _page(self, url: str) -> _Page | None:
        return self._hubs.get(url) or self._wasted.get(url)

    def _remember(self, page: _Page) -> None:
        if len(self._hubs) >= _MOST_HUBS:  # the links of the oldest have been followed by now
            for url in list(islice(self._hubs, _MOST_HUBS // 2)):
                if not (old := self._hubs.pop(url)).family:
                    old.parent = None
        self._hubs[page.url] = page

    def _has_sibling_before(self, page: _Page, here: Address) -> bool:
        before = islice(page.lineage(), 1, _LOOK_BACK + 1)
        return any(is_sibling(here, address(each.url)) for each in before)

    def _judge(self, page: _Page, seen: Sighting, here: Address, before: Address) -> None:
        blocks, parent = seen.blocks(), page.parent
        # A list's pages repeat what other lists show. They end where they repeat each other.
        is_turned = here.form == before.form and is_numbered(here) and not _is_filtered(parent)
        page.is_barren = page.says_nothing = blocks is not None and not self._novelty.is_new(
            blocks, (seen.url, *seen.new_links), here.form if is_turned else ""
        )
        family = self._family_of(page, here, before, seen.depth)
        if page.added and (step := self._step(page)):
            step.barren += page.is_barren
            step.fruitful += not page.is_barren
            if step.barren > 1 and len(step.family.lists) < _SAMPLES:
                step.family.lists.add(seen.found_on)
        if family or page.is_barren:
            links = map(address, seen.new_links)
            page.branches = max(1, sum(link.shape == here.shape for link in links))
        if page.is_barren and family:
            self._charge(family, page, here)
        elif parent and parent.is_barren and _is_other_family(page, seen, here, before):
            self._redeem(parent)

    def _family_of(self, page: _Page, here: Address, before: Address, depth: int) -> Family | None:
        """That which pays if the page is barren."""
        parent = page.parent
        if parent is None:
            return None
        if parent.family and is_derived(here, before):
            return parent.family
        first, second = self._steps.get(parent.chosen), self._steps.get(page.chosen)
        if first and second and first.is_vain and second.is_vain:
            # Filters that combine belong to one list.
            first.family = second.family = max(first.family, second.family, key=_size)
            return first.family
        if page.added:
            return None
        if not parent.is_barren or not self._has_sibling_before(page, here):
            return None
        if _is_free(here, depth):
            if here.form in self._forms:
                return None
            self._forms.add(here.form)
        return self._shapes.setdefault(here.shape, Family(is_filters=False))

    def _step(self, page: _Page) -> _Step | None:
        if page.added not in self._steps and page.is_barren and len(self._steps) < _MOST_HUBS:
            earlier = self._steps.get(page.parent.chosen) if page.parent else None
            # The filters of one list belong together, wherever else they turn up.
            key = page.parent.url if page.parent else ""
            family = earlier.family if earlier and earlier.barren > 1 else None
            self._steps[page.added] = _Step(family or self._shapes.setdefault(key, Family(True)))
        return self._steps.get(page.added)

    def _spent_on(self, added: Words) -> Family | None:
        step = self._steps.get(added)
        if step is None or not step.is_vain:
            return None
        return step.family if step.family.is_spent else None

    def _charge(self, family: Family, page: _Page, here: Address) -> None:
        page.family = family
        self._wasted[page.url] = page
        for each in page.lineage():
            if each.url in self._forebears:
                break
            self._forebears.add(each.url)
        family.waste += 1
        self._waste += 1
        family.samples.append(page.url)
        family.forms.add(here.form)
        if family.is_filters and (step := self._steps.get(page.added)):
            step.family = max(step.family, family, key=_size)
        budget = BUDGET if self._waste < _FULL_BUDGETS * BUDGET else BUDGET // 10
        if not family.is_spent and (family.waste >= budget or _repeats(page) >= _REPEATS):
            family.is_spent = True
            self.spent.append(family)

    def _redeem(self, page: _Page) -> None:
        page.is_barren = False
        if page.family:
            page.family.waste -= 1
            self._waste -= 1
            page.family = None
        if step := self._steps.get(page.added):
            step.barren -= 1
            step.fruitful += 1


def _size(family: Family) -> tuple[bool, int]:
    return family.is_spent, family.waste


def _is_free(page: Address, depth: int) -> bool:
    return depth < _FREE_CLICKS and is_numbered(page)


def _is_filtered(page: _Page | None) -> bool:
    return page is not None and page.family is not None and page.family.is_filters


def _is_other_family(page: _Page, seen: Sighting, here: Address, before: Address) -> bool:
    """Whether the page is what a list is there for, such as a product."""
    if not page.is_barren:
        return not is_sibling(here, before) and not (page.added and "?" in here.form)
    leads_back = any(is_sibling(address(link), before) for link in seen.new_links)
    return not is_derived(here, before) and not leads_back


def _is_paid_for(parent: _Page) -> bool:
    """Whether a fruitful sibling before it covers all the pages as far away as its links."""
    cost = 0
    for page in parent.lineage():
        cost = (cost + 1) * page.branches
        if cost > _GAP:
            break
        if not page.is_barren:
            return is_sibling(address(page.url), address(parent.url))
    return False


def _repeats(page: _Page) -> int:
    """How many steps to this page took once more what another had taken, as a wrong link does."""
    if "?" in page.url or not page.added:
        return 0
    steps = Counter(each.added for each in islice(page.lineage(), 50) if each.is_barren)
    return sum(count - 1 for added, count in steps.items() if added)
