"""What comparing the texts comes to, for one page and for the run."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

_MOST_COUNTED = 50_000


class Judgement(NamedTuple):
    is_edited: bool = False
    words: tuple[tuple[str, str], ...] = ()  # the first that were lost and gained
    is_error_page: bool = False  # then the published text stays the one to compare with


@dataclass
class TemplateChanges:
    """What a run took for the template."""

    learnt: set[int] = field(default_factory=set)
    pages: int = 0
    blocks: Counter[str] = field(default_factory=Counter)  # pages, by key
    examples: dict[str, str] = field(default_factory=dict)

    def add_page(self, texts: dict[str, str]) -> None:
        self.pages += bool(texts)
        for key, text in texts.items():
            if key in self.blocks or len(self.blocks) < _MOST_COUNTED:
                self.blocks[key] += 1
                self.examples.setdefault(key, text)
