"""Which blocks a page lost and gained, in time linear in its length. A move is no change."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import accumulate, groupby
from typing import NamedTuple, TypeVar

T = TypeVar("T")


class Hunk(NamedTuple):
    """Indexes of neighbouring blocks in the old text, and of those that stand there now."""

    lost: list[int]
    gained: list[int]
    after: int  # the index, in the new text, of the block in front of them


def hunks(old: Sequence[str], new: Sequence[str]) -> Iterator[Hunk]:
    """Both begin with a title, which is compared with the other title alone."""
    if old[0] != new[0]:
        yield Hunk([0], [0], 0)
    old, new = ["", *old[1:], ""], ["", *new[1:], ""]
    balance = Counter(new)
    balance.subtract(Counter(old))
    lost = [i for i, text in enumerate(old) if balance[text]]
    gained = [i for i, text in enumerate(new) if balance[text]]
    # Of a block that repeats, the one that changed is the one among other neighbours.
    for reach in ((1, 1), (1, 0), (0, 1), (0, 0)):
        _, lost, gained = _match(lost, gained, _around(old, *reach), _around(new, *reach))
    yield from _paired(old, new, _runs(lost), _runs(gained))


def _around(texts: Sequence[str], back: int, on: int) -> Callable[[int], Hashable]:
    return lambda index: tuple(texts[index - back : index + on + 1])


def _paired(
    old: Sequence[str], new: Sequence[str], lost: list[list[int]], gained: list[list[int]]
) -> Iterator[Hunk]:
    for sides in (slice(0, 2), slice(0, 1), slice(1, 2)):
        pairs, lost, gained = _match(lost, gained, _between(old, sides), _between(new, sides))
        for gone, come in pairs:
            kept_gone, kept_come = (
                _not_recut(old, gone, new, come),
                _not_recut(new, come, old, gone),
            )
            if kept_gone or kept_come:
                yield Hunk(kept_gone, kept_come, come[0] - 1)
    yield from (Hunk([], run, run[0] - 1) for run in gained)
    positions: defaultdict[str, list[int]] = defaultdict(list)
    for index, text in enumerate(new if lost else ()):
        positions[text].append(index)
    for run in lost:
        in_front, behind = positions[old[run[0] - 1]], positions[old[run[-1] + 1]]
        is_plain = len(behind) == 1 and len(in_front) != 1
        yield Hunk(run, [], behind[0] - 1 if is_plain else in_front[0] if in_front else 0)


def _between(texts: Sequence[str], sides: slice) -> Callable[[list[int]], Hashable]:
    return lambda run: (texts[run[0] - 1], texts[run[-1] + 1])[sides]


def _match(
    left: list[T],
    right: list[T],
    left_key: Callable[[T], Hashable],
    right_key: Callable[[T], Hashable],
) -> tuple[list[tuple[T, T]], list[T], list[T]]:
    """Those with equal keys, paired in order; and the rest of each side."""
    waiting: defaultdict[Hashable, deque[int]] = defaultdict(deque)
    for index, item in enumerate(right):
        waiting[right_key(item)].append(index)
    pairs, rest, taken = [], [], set()
    for item in left:
        if queue := waiting.get(left_key(item)):
            taken.add(index := queue.popleft())
            pairs.append((item, right[index]))
        else:
            rest.append(item)
    return pairs, rest, [item for index, item in enumerate(right) if index not in taken]


def _runs(indexes: list[int]) -> list[list[int]]:
    numbered = enumerate(indexes)
    return [[i for _, i in run] for _, run in groupby(numbered, lambda pair: pair[1] - pair[0])]


def _not_recut(
    texts: Sequence[str], run: list[int], others: Sequence[str], other_run: list[int]
) -> list[int]:
    """Without the blocks whose words are all still there, only cut by other tags."""
    own = [texts[i].replace(" ", "") for i in run]
    other = [others[i].replace(" ", "") for i in other_run]
    if "".join(own) == "".join(other):
        return []
    if len(own) * len(other) > 10_000:
        return run
    recut = {n for n, text in enumerate(own) if _span(text, other)}
    recut.update(n for text in other for n in _span(text, own))
    return [index for n, index in enumerate(run) if n not in recut]


def _span(text: str, parts: list[str]) -> range:
    """The neighbouring parts that make up exactly this text."""
    start = "".join(parts).find(text)
    if start < 0:
        return range(0)
    edges = {edge: n for n, edge in enumerate(accumulate(map(len, parts), initial=0))}
    is_whole = start in edges and start + len(text) in edges
    return range(edges[start], edges[start + len(text)]) if is_whole else range(0)
