"""The site as the evidence against which one page is judged."""

from collections import Counter
from dataclasses import dataclass

from crawler.page.content.landmarks import Role

_TINY_SITE = 5


def many_of(pages: int) -> int:
    """So many pages changing alike is the template's doing. A small site needs nearly all."""
    return min(5, max(2, pages if pages <= 3 else pages - 1))


@dataclass(frozen=True)
class SiteSample:
    """The site as a whole, from an even sample of its pages."""

    pages: int
    sampled: int
    counts: Counter[str]  # on how many sampled pages each block stands

    @property
    def many(self) -> int:
        return many_of(self.pages)

    @property
    def ignored_roles(self) -> int:
        """Names are believed only where there are too few pages to tell."""
        return Role.BOILERPLATE | (Role.SUSPECT if self.pages < _TINY_SITE else 0)

    def is_common(self, block: str) -> bool:
        return self.counts[block] >= self.many

    def pages_with(self, block: str) -> float:
        return self.counts[block] * self.pages / max(1, self.sampled)
