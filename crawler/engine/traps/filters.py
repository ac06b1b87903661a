"""Multiplying filters: pages that recombine a few values and show nothing new."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from crawler.engine.traps.model import ObservedPage, Trap, excluding, remember
from crawler.engine.traps.positions import PAGE_PICKERS

_UNPRODUCTIVE = 800
_PRODUCTIVE_CREDIT = 20
_LIMIT = 20_000
_LIST_SEPARATOR = re.compile(r",|\||%2C|%7C")


class QueryFilters:
    """Filters in the query. The evidence is pooled, as a shop's lists share their filters."""

    def __init__(self) -> None:
        self._values: dict[tuple[str, str], None] = {}
        self._value_counts: dict[str, int] = {}
        self._name_sets: dict[frozenset[str], None] = {}
        self._lists: dict[str, None] = {}
        self._digests: dict[int, None] = {}
        self._filters: set[str] = set()
        self._unproductive = self._copies = self._widest = 0
        self._proven = False

    def observe(self, page: ObservedPage) -> bool:
        if "?" not in page.target:
            return False
        path, choices = _choices(page.target)
        if not choices:
            return False
        names = frozenset(name for name, _ in choices)
        self._learn_filters(names, choices)
        recombines = self._learn_values(choices)
        if len(choices) > 1 or any(self._adds_choice(path, link) for link in page.new_links):
            remember(self._lists, path, None, _LIMIT)
        if any(not link.startswith(path + "?") and _is_unfiltered(link) for link in page.new_links):
            self._unproductive = max(0, self._unproductive - _PRODUCTIVE_CREDIT)
        elif recombines and len(choices) > 1 and page.found_on.partition("?")[0] == path:
            self._count_unproductive(page, names, choices)
        return self._proven

    def blocks(self, target: str) -> Trap | None:
        if "?" not in target:
            return None
        path, choices = _choices(target)
        count = sum(name in self._filters for name, _ in choices)
        return self._trap() if count > 1 or (count and path in self._lists) else None

    def traps(self) -> Iterable[Trap]:
        return [self._trap()]

    def _trap(self) -> Trap:
        path = next(iter(self._lists)) if len(self._lists) == 1 else "/*"
        return excluding("filters", *(f"{path}?*{name}=" for name in sorted(self._filters)))

    @staticmethod
    def _adds_choice(path: str, link: str) -> bool:
        return link.startswith(path + "?") and len(_choices(link)[1]) > 1

    def _learn_values(self, choices: list[tuple[str, str]]) -> bool:
        fresh = [choice for choice in choices if choice not in self._values]
        for name, value in fresh:
            remember(self._values, (name, value), None, _LIMIT)
            remember(self._value_counts, name, self._value_counts.get(name, 0) + 1, _LIMIT)
        return not fresh

    def _learn_filters(self, names: frozenset[str], choices: list[tuple[str, str]]) -> None:
        """A filter can be given twice, or be left out: unlike book, chapter and verse."""
        if len(names) < len(choices):
            given = [name for name, _ in choices]
            self._filters.update(name for name in names if given.count(name) > 1)
        remember(self._name_sets, names, None, _LIMIT)
        if len(names) > 1 and not names <= self._filters:
            optional = [name for name in names if names - {name} in self._name_sets]
            if len(optional) > 1:
                self._filters.update(optional)

    def _count_unproductive(
        self, page: ObservedPage, names: frozenset[str], choices: list[tuple[str, str]]
    ) -> None:
        self._unproductive += 1
        self._copies += page.digest in self._digests
        remember(self._digests, page.digest, None, _LIMIT)
        if self._unproductive < _UNPRODUCTIVE:
            return
        # A form that sends every field leaves none out, so its width must tell.
        varying = {name for name in names if 1 < self._value_counts.get(name, 0) <= 100}
        if len(varying) >= (3 if 2 * self._copies > self._unproductive else 4):
            self._filters |= varying
        width = sum(name in self._filters for name, _ in choices)
        self._proven |= width >= 3 or (width == 2 and self._unproductive >= 2 * _UNPRODUCTIVE)


def _is_unfiltered(target: str) -> bool:
    return "?" not in target or not _choices(target)[1]


def _choices(target: str) -> tuple[str, list[tuple[str, str]]]:
    path, _, query = target.partition("?")
    choices = []
    for pair in query.split("&"):
        name, _, values = pair.partition("=")
        if name.lower() not in PAGE_PICKERS:
            choices += [(name, value) for value in _LIST_SEPARATOR.split(values)]
    return path, choices


@dataclass(slots=True)
class _Menu:
    """The links that a list offers below its own path, and those that go after another."""

    options: frozenset[str]
    filters: set[str] = field(default_factory=set)
    is_tree: bool = False

    def choices(self, tail: str) -> list[str]:
        """The options, of one or two segments each, that a path below the list starts with."""
        segments, found = tail.strip("/").split("/"), []
        while segments:
            size = 2 if "/".join(segments[:2]) in self.options else 1
            option = "/".join(segments[:size])
            if option not in self.options:
                break
            found.append(option)
            del segments[:size]
        return found


class PathFilters:
    """Filters as path segments: /shop/red/large/ beside /shop/red/ and /shop/large/."""

    def __init__(self) -> None:
        self._menus: dict[str, _Menu] = {}
        self._lists: dict[str, _Menu] = {}
        self._unproductive = 0
        self._proven = False

    def observe(self, page: ObservedPage) -> bool:
        if page.target.count("/") > 2 and self._menus:
            for root, menu, choices in _under(self._menus, page.target):
                if len(choices) > 1:
                    self._count(page, root, menu, choices)
                if choices and root in self._lists:
                    return self._proven
        if len(page.new_links) >= 4:
            self._learn_menu(page)
        return False

    def blocks(self, target: str) -> Trap | None:
        for root, menu, choices in _under(self._lists, target):
            if not menu.is_tree and not menu.filters.isdisjoint(choices):
                return _path_trap(root, menu)
        return None

    def traps(self) -> Iterable[Trap]:
        return (_path_trap(root, menu) for root, menu in self._lists.items() if not menu.is_tree)

    def _learn_menu(self, page: ObservedPage) -> None:
        root = page.target.rstrip("/") + "/"
        tails = (link[len(root) :].strip("/") for link in page.new_links if link.startswith(root))
        options = frozenset(tail for tail in tails if not tail.replace("/", "").isdigit())
        if 4 <= len(options) <= 200:
            remember(self._menus, root, _Menu(options), 1000)

    def _count(self, page: ObservedPage, root: str, menu: _Menu, choices: list[str]) -> None:
        # No list offers a filter that is already on; a tree may well reuse a name.
        menu.is_tree |= len(set(choices)) < len(choices)
        if menu.is_tree:
            return
        menu.filters.update(choices[1:])
        remember(self._lists, root, menu, 1000)
        if any(len(menu.choices(link[len(root) :])) == 0 for link in page.new_links):
            self._unproductive = max(0, self._unproductive - _PRODUCTIVE_CREDIT)
        else:
            self._unproductive += 1
        self._proven |= self._unproductive >= (
            _UNPRODUCTIVE if len(choices) >= 3 else 2 * _UNPRODUCTIVE
        )


def _under(menus: dict[str, _Menu], target: str) -> Iterator[tuple[str, _Menu, list[str]]]:
    path = target.partition("?")[0]
    end = 1
    while 0 < end < len(path):
        if menu := menus.get(path[:end]):
            yield path[:end], menu, menu.choices(path[end:])
        end = path.find("/", end) + 1


def _path_trap(root: str, menu: _Menu) -> Trap:
    return excluding("filters", *(f"{root}*{option}" for option in sorted(menu.filters)))
