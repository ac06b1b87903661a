"""Kinds of pages: those that one template is likely to have made, such as a shop's products."""

import re
from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from crawler.audit.check import AuditedSite
from crawler.audit.tables import queries, writer
from crawler.urls.families import DIGIT, family_of
from crawler.urls.identity import split_origin

FEWEST_OF_A_KIND = 5
_NAMED_FOLDERS = 3
_HAS_NUMBER = re.compile(DIGIT).search


def descriptions(url: str, types: str) -> list[int]:
    """Ever looser descriptions of a page with these types of structured data, as hashes."""
    path, mark, _ = split_origin(url)[1].partition("?")
    *folders, _ = path.strip("/").split("/")
    named = ["*" if _HAS_NUMBER(each) else each for each in folders[:_NAMED_FOLDERS]]
    form = types, len(folders), family_of(url).parameters if mark else ()
    return [hash((form, *named[:level])) for level in range(_NAMED_FOLDERS, -1, -1)]


def sort_into_kinds(pages: Iterable[Sequence[int]]) -> Sequence[int]:
    """A number for each page, from the closest of its descriptions that enough others share.

    Those that are like no others get 0.
    """
    levels = [array("q") for _ in range(_NAMED_FOLDERS + 1)]
    for described in pages:
        for level, description in zip(levels, described, strict=True):
            level.append(description)
    kinds, numbers = array("I", [0]) * len(levels[0]), dict[int, int]()
    for level in levels:
        left = array("I", (place for place, kind in enumerate(kinds) if not kind))
        sizes = Counter(map(level.__getitem__, left))
        for place in left:
            if sizes[level[place]] >= FEWEST_OF_A_KIND:
                kinds[place] = numbers.setdefault(level[place], len(numbers) + 1)
    return kinds


class Kinds:
    """The kind of each listed HTML page, and how many pages each kind has."""

    def __init__(self, site: AuditedSite) -> None:
        ids = array("I")

        def describe(url_id: int, url: str, types: str) -> list[int]:
            ids.append(url_id)
            return descriptions(url, types)

        rows = site.store.sql.execute(
            f"""SELECT id, (SELECT key FROM urls WHERE urls.id = visits.id),
                       json_extract(details, '$.structured_data')
                {queries.FROM_CONTENT} AND instr(content_type, 'html')"""
        )
        kinds = sort_into_kinds(describe(*row) for row in rows)
        self.sizes = Counter(kinds)
        self.by_id = array("I", [0]) * (writer.highest_id(site.store) + 1)
        for url_id, kind in zip(ids, kinds, strict=True):
            self.by_id[url_id] = kind


kinds_of = lru_cache(1)(Kinds)
