"""Finding near duplicates by locality-sensitive hashing, in time linear in the pages."""

from array import array
from collections import defaultdict
from collections.abc import Iterable

from crawler.page.audit.wording import SKETCH_BYTES, similarity

# Pages from one template fill a bucket without being alike, so a bucket has only so many leaders.
_MOST_LEADERS = 4
_FEWEST_USED_BINS = 3


def near_duplicates(
    sketches: Iterable[tuple[int, bytes]], at_least: float
) -> dict[int, list[tuple[int, float]]]:
    """For each group's leader, the others with their similarity to it. No page is in two groups.

    Pages are compared only if a band of their sketches is the same.
    """
    ids, packed = array("I"), bytearray()
    for page_id, sketch in sketches:
        ids.append(page_id)
        packed += sketch
    view = memoryview(packed)

    def sketch_of(number: int) -> bytes:
        return bytes(view[number * SKETCH_BYTES : (number + 1) * SKETCH_BYTES])

    groups: defaultdict[int, list[tuple[int, float]]] = defaultdict(list)
    has_joined = bytearray(len(ids))
    width = 16 if at_least >= 0.9 else 8 if at_least >= 0.7 else 4
    for offset in range(0, SKETCH_BYTES, width):
        buckets: dict[bytes, tuple[int, ...]] = {}
        for number, start in enumerate(range(offset, len(packed), SKETCH_BYTES)):
            band = bytes(view[start : start + width])
            if has_joined[number] or width - band.count(0) < _FEWEST_USED_BINS:
                continue
            leaders = buckets.get(band, ())
            for leader in leaders if ids[number] not in groups else ():
                if (share := similarity(sketch_of(leader), sketch_of(number))) >= at_least:
                    groups[ids[leader]].append((ids[number], share))
                    has_joined[number] = True
                    break
            else:
                buckets[band] = (*leaders[: _MOST_LEADERS - 1], number)
    return groups
