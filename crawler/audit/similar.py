"""Finding near duplicates by locality-sensitive hashing, in time linear in the pages."""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from io import BytesIO

from crawler.audit.facts.wording import SKETCH_BYTES, similarity

# Pages from one template fill a bucket without being alike, so a bucket has only so many leaders.
_MOST_LEADERS = 4


def near_duplicates(
    sketches: Iterable[tuple[int, bytes]], at_least: float
) -> dict[int, list[tuple[int, float]]]:
    """For each group's leader, the others with their similarity to it. No page is in two groups.

    Pages are compared only if they share a band: the first few used bins from some offset on.
    """
    ids, packed = array("I"), BytesIO()
    for page_id, sketch in sketches:
        ids.append(page_id)
        packed.write(sketch)
    joined = packed.getvalue()

    def sketch_of(number: int) -> bytes:
        return joined[number * SKETCH_BYTES : (number + 1) * SKETCH_BYTES]

    groups: defaultdict[int, list[tuple[int, float]]] = defaultdict(list)
    is_grouped = bytearray(len(ids))
    # The lower the threshold, the narrower a band must be for such a pair to share one.
    width, step = (8, 32) if at_least >= 0.9 else (5, 16) if at_least >= 0.75 else (2, 16)
    for offset in range(0, SKETCH_BYTES, step):
        buckets: dict[bytes, tuple[int, ...]] = {}
        for number in range(len(ids)):
            if is_grouped[number]:
                continue
            start = number * SKETCH_BYTES + offset
            band = joined[start : start + step].replace(b"\0", b"")[:width]
            if len(band) < width:
                sketch = sketch_of(number)
                band = (sketch[offset:] + sketch[:offset]).replace(b"\0", b"")[:width]
            if (leaders := buckets.get(band)) is None:
                buckets[band] = (number,)
                continue
            sketch = sketch_of(number)
            for leader in leaders if ids[number] not in groups else ():
                if (share := similarity(sketch_of(leader), sketch)) >= at_least:
                    groups[ids[leader]].append((ids[number], share))
                    is_grouped[number] = True
                    break
            else:
                buckets[band] = (*leaders[: _MOST_LEADERS - 1], number)
    return groups
