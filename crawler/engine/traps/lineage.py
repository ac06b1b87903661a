"""The pages by which a crawl came to a URL."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from crawler.engine.traps.account import Account
from crawler.engine.traps.steps import address, is_sibling

_GAP = 30  # barren pages that a real one still pays for, once the budget is spent
_LOOK_BACK = 3  # clicks: two families may feed each other

Words = tuple[str, ...]


@dataclass(slots=True, eq=False)
class Hub:
    """A page that led to new URLs, or was waste."""

    url: str
    parent: "Hub | None"
    added: Words = ()  # to the address before it
    chosen: Words = ()  # what it, or the siblings before it, last added
    says_nothing: bool = False
    is_barren: bool = False  # and leads to nothing new either
    account: Account | None = None  # that it was charged to
    branches: int = 1  # new links of its own shape

    def lineage(self) -> Iterator["Hub"]:
        page: Hub | None = self
        while page:
            yield page
            page = page.parent

    def follows_a_sibling(self) -> bool:
        here, before = address(self.url), islice(self.lineage(), 1, _LOOK_BACK + 1)
        return any(is_sibling(here, address(each.url)) for each in before)

    def is_paid_for(self) -> bool:
        """Whether a fruitful sibling before it covers all the pages as far away as its links."""
        cost = 0
        for page in self.lineage():
            cost = (cost + 1) * page.branches
            if cost > _GAP:
                break
            if not page.is_barren:
                return is_sibling(address(page.url), address(self.url))
        return False

    def repeats(self) -> int:
        """How many steps to it added once more what another had added, as a wrong link does."""
        if "?" in self.url or not self.added:
            return 0
        steps = Counter(each.added for each in islice(self.lineage(), 50) if each.is_barren)
        return sum(count - 1 for added, count in steps.items() if added)
