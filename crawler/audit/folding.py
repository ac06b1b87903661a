"""Telling a fault of a template or of the server once, and not once for each page that has it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from crawler.audit.check import AuditedSite, Hit
from crawler.audit.kinds import kinds_of
from crawler.audit.tables.pages import url_of
from crawler.urls.families import DIGIT
from crawler.urls.identity import split_origin
from crawler.urls.sections import sections_of

# Nobody types the same faulty markup again and again, but an editor may leave many fields empty.
FEWEST_IN_MARKUP = 3
FEWEST_IN_CONTENT = 20
AS_ON = ", as on "  # between what a folded finding says of all its pages, and an example
_MOST_OF_A_KIND = 0.8
_VALUES = re.compile(rf"(?<==)[^&]*|{DIGIT}+")


def of_a_template(site: AuditedSite, ids: Sequence[int], *, strays: bool = False) -> Sequence[int]:
    """Of some pages with one fault, those whose kind nearly all have it; none if they are few.

    With `strays`, also those of no kind, as are all pages that are not listed.
    """
    if len(ids) < FEWEST_IN_CONTENT:
        return ()
    kinds = kinds_of(site)
    if len(ids) >= _MOST_OF_A_KIND * kinds.sizes.total():
        return ids
    counts = Counter(map(kinds.by_id.__getitem__, ids))
    struck = {k for k, count in counts.items() if k and count >= _MOST_OF_A_KIND * kinds.sizes[k]}
    if strays:
        struck.add(0)
    alike = [each for each in ids if kinds.by_id[each] in struck]
    return alike if len(alike) >= FEWEST_IN_CONTENT else ()


def as_one(site: AuditedSite, detail: str, ids: Sequence[int]) -> Hit:
    """One finding for these pages. Its subject says where they lie."""
    return Hit(shared_pattern(url_of(site.store, each) for each in ids), detail, ids, True)


def fold_hosts(site: AuditedSite, hits: Iterable[Hit]) -> Iterator[Hit]:
    """Findings about other hosts' URLs. Many on one host come from one wrong setting."""
    first: defaultdict[str, list[tuple[str, Hit]]] = defaultdict(list)
    pages: defaultdict[str, set[int]] = defaultdict(set)
    for hit in hits:
        url = hit.subject if isinstance(hit.subject, str) else url_of(site.store, hit.subject)
        pages[origin := split_origin(url)[0]].update(hit.sources)
        if len(first[origin]) < FEWEST_IN_CONTENT:
            first[origin].append((url, hit))
    for origin, found in first.items():
        if len(found) < FEWEST_IN_CONTENT:
            yield from (hit for _, hit in found)
        else:
            url, hit = found[0]
            example = f"{url_of(site.store, hit.sources[0])}: {url}"
            yield as_one(site, f"Each page names {origin}{AS_ON}{example}", sorted(pages[origin]))


def fold_repeats(site: AuditedSite, hits: Iterable[Hit]) -> Iterator[Hit]:
    """Sets of pages that share a text. Many that differ by one ending come from one template."""
    by_endings: defaultdict[str, list[Hit]] = defaultdict(list)
    for hit in hits:
        if endings := added_endings([url_of(site.store, each) for each in hit.sources]):
            by_endings[endings].append(hit)
        else:
            yield hit
    for endings, alike in by_endings.items():
        if len(alike) < FEWEST_IN_CONTENT:
            yield from alike
        else:
            detail = f"Each page has the same one as its address with {endings} added"
            yield as_one(site, detail, sorted(each for hit in alike for each in hit.sources))


def added_endings(urls: Sequence[str]) -> str:
    """What the others add to the shortest, such as reviews/add/; empty unless they all do."""
    base = min(urls, key=len)
    if not all(url.startswith(base) for url in urls):
        return ""
    endings = {_VALUES.sub("…", url[len(base) :]) for url in urls if url != base}
    return ", ".join(sorted(endings))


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
