"""A dictionary that fills itself, for hot paths."""

from collections.abc import Callable
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")


class Memo(dict[K, V]):
    """`map(memo.__getitem__, keys)` runs no Python code for the keys that are known.

    `on_miss` gives the value of any other key, and stores it if it is worth keeping.
    """

    def __init__(self, on_miss: Callable[[K], V]) -> None:
        self._on_miss = on_miss

    def __missing__(self, key: K) -> V:
        return self._on_miss(key)
