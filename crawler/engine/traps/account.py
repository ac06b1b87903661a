"""What one URL family has wasted, and what it is called once that is too much."""

from collections import deque
from dataclasses import dataclass, field

from crawler.engine.traps.model import Trap, describe_deep_path, describe_family, describe_filters
from crawler.engine.traps.steps import address
from crawler.urls.patterns import Patterns

_SAMPLES = 2_000
_MOST_NAMES, _LEAST_NAMED = 4, 3


@dataclass(slots=True, eq=False)
class Account:
    """Filters share one by the words that they add, and all other pages by their shape."""

    is_filters: bool
    waste: int = 0
    is_spent: bool = False
    forms: set[str] = field(default_factory=set)
    traps: dict[Trap, Patterns] = field(default_factory=dict)
    _samples: deque[str] = field(default_factory=lambda: deque(maxlen=_SAMPLES))
    _filters: set[tuple[str, tuple[str, ...]]] = field(default_factory=set)

    def charge(self, url: str) -> None:
        self.waste += 1
        self._samples.append(url)
        self.forms.add(address(url).form)

    def note_filter(self, chosen_on: str, added: tuple[str, ...]) -> None:
        if len(self._filters) < _SAMPLES:
            self._filters.add((chosen_on, added))

    def trap(self, url: str) -> Trap:
        """Families on far ends of a site may share an account, but each gets its own name."""
        for number, (trap, patterns) in enumerate(self.traps.items(), 1):
            if self.is_filters or patterns.match(url) or number == _MOST_NAMES:
                return trap
        if self.is_filters:
            lists, steps = [url for url, _ in self._filters], [step for _, step in self._filters]
            trap = describe_deep_path(self._samples) or describe_filters(
                self._samples, steps, lists
            )
        else:
            here = address(url)
            alike = [each for each in self._samples if address(each).shape == here.shape]
            near = [each for each in alike if address(each).section == here.section]
            if self.traps and len(near) < _LEAST_NAMED:
                return next(iter(self.traps))
            trap = describe_family([url, *(near if 4 * len(near) > len(alike) else alike)])
        self.traps[trap] = Patterns([trap.pattern])
        return trap
