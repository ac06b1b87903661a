"""How the data files name URLs and repeated values."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import count
from typing import TypeVar

Value = TypeVar("Value", bound=Hashable)

ABSENT = -1


class RowNumbers(dict[int, int]):
    """The row in the report's table for each URL's id; ABSENT for a URL past the limit."""

    def __missing__(self, url_id: int) -> int:
        return ABSENT

    def of(self, ids: Iterable[int]) -> list[int]:
        return list(map(self.__getitem__, ids))

    def name(self, url_id: int | None, written_out: str | None) -> int | str | None:
        """A URL's row, if it has one."""
        return self[url_id] if url_id is not None and url_id in self else written_out

    def present(self, ids: Iterable[int]) -> list[int]:
        return self.of(filter(self.__contains__, ids))


def numbering() -> defaultdict[Value, int]:
    """Numbers each value as it is first looked up, so `list()` of it undoes the numbering."""
    return defaultdict(count().__next__)
