"""Sorting the pages that no links reach into groups, each of which one new link could mend."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from crawler.audit.tables.links import source_ids
from crawler.audit.tables.pages import url_of
from crawler.model import Verdict
from crawler.store.database import Store
from crawler.urls.sections import sections_of


def unreached_groups(store: Store, orphans: Collection[int]) -> Iterable[list[int]]:
    """Those that share a section with no reached page in it, or that link to each other."""

    def sections(page: int) -> list[str]:
        return sections_of(url_of(store, page))[1:]

    unreached = {section for page in orphans for section in sections(page)}
    query = "SELECT url FROM visits CROSS JOIN urls USING (id) WHERE verdict = ? AND depth NOT NULL"
    for (url,) in store.sql.execute(query, (Verdict.LISTED,)) if unreached else ():
        unreached.difference_update(sections_of(url))
    leaders = {each: each for each in orphans}

    def leader_of(page: int) -> int:
        while leaders[page] != page:
            leaders[page] = page = leaders[leaders[page]]
        return page

    first_in: dict[str, int] = {}
    for page in orphans:
        mates = [first_in.setdefault(each, page) for each in sections(page) if each in unreached]
        for other in (*mates, *filter(leaders.__contains__, source_ids(store, page))):
            leaders[leader_of(other)] = leader_of(page)
    groups = defaultdict(list)
    for page in orphans:
        groups[leader_of(page)].append(page)
    return groups.values()
