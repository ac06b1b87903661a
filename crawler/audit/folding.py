"""Telling a fault of a template or of the server once, and not once for each page that has it."""

from collections import Counter
from collections.abc import Iterable, Sequence

from crawler.audit.check import AuditedSite, Hit
from crawler.audit.kinds import kinds_of
from crawler.audit.tables.pages import url_of
from crawler.urls.identity import split_origin
from crawler.urls.sections import sections_of

# Nobody types the same faulty markup again and again, but an editor may leave many fields empty.
FEWEST_IN_MARKUP = 3
FEWEST_IN_CONTENT = 20
_MOST_OF_A_KIND = 0.8


def of_a_template(site: AuditedSite, ids: Sequence[int]) -> Sequence[int]:
    """Of some pages with one fault, those whose kind nearly all have it; none if they are few."""
    if len(ids) < FEWEST_IN_CONTENT:
        return ()
    kinds = kinds_of(site)
    if len(ids) >= _MOST_OF_A_KIND * kinds.sizes.total():
        return ids
    counts = Counter(map(kinds.by_id.__getitem__, ids))
    struck = {k for k, count in counts.items() if k and count >= _MOST_OF_A_KIND * kinds.sizes[k]}
    alike = [each for each in ids if kinds.by_id[each] in struck]
    return alike if len(alike) >= FEWEST_IN_CONTENT else ()


def as_one(site: AuditedSite, detail: str, ids: Sequence[int]) -> Hit:
    """One finding for these pages. Its subject says where they lie."""
    return Hit(shared_pattern(url_of(site.store, each) for each in ids), detail, ids, True)


def shared_pattern(urls: Iterable[str]) -> str:
    """The innermost section that has them all, such as https://example.com/shop/*."""
    first = next(others := iter(urls))
    origin, shared = split_origin(first)[0], sections_of(first)
    for url in others:
        while len(shared) > 1 and not url.startswith(shared[-1], len(origin)):
            shared.pop()
        if len(shared) == 1:
            break
    return f"{origin}{shared[-1]}*"
