"""Which URL families fill a crawl's queue, told from a sample of it."""

import random
import shlex
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import islice
from statistics import median

from crawler.engine.progress import QueuedFamily
from crawler.model import Verdict
from crawler.page.content.text import BREAK, unpack_text
from crawler.store.database import Store
from crawler.urls.families import Family, exclude_pattern, family_of, is_pager
from crawler.urls.identity import identity
from crawler.urls.patterns import Patterns

_SAMPLED, _MOST_PROBES = 300, 3_000
_LEAST_SHARE = 0.2
_NAMED = 5
# Pages with this many characters of their own are taken for real, until this many are queued.
_OWN_TEXT, _MOST_REAL = 300, 100_000
_READ = 8
_SENTENCE = 12  # words


class QueueSampler:
    """Reads a few hundred rows at each look, however long the queue is."""

    def __init__(self, store: Store, start: str, first: int = 0) -> None:
        """No row before `first` is queued."""
        self._store, self._start = store, start
        self._first = first

    def families(self, queued: int) -> tuple[QueuedFamily, ...]:
        """The frontier must have been flushed."""
        rows = self._sample(queued)
        fetched = list(dict.fromkeys(found_on for _, found_on in rows if found_on))
        return tuple(
            family
            for family in crowding(rows, queued, self._start)
            if family.queued > _MOST_REAL or not self._is_real(family, fetched)
        )

    def largest(self, queued: int) -> list[tuple[str, int]]:
        """Patterns with about how many queued URLs each matches, be they real pages or not."""
        rows = self._sample(queued)
        sizes: Counter[str] = Counter()
        for pattern in _suspects(rows):
            if not (matcher := Patterns([pattern])).match(self._start):
                sizes[pattern] = queued * sum(bool(matcher.match(u)) for u, _ in rows) // len(rows)
        return sizes.most_common(_NAMED)

    def _sample(self, queued: int) -> list[tuple[str, str | None]]:
        query = "SELECT seq FROM visits WHERE seq >= ? AND verdict IS NULL ORDER BY seq"
        self._first = self._store.value(query, self._first) or 0
        span = range(self._first, self._store.value("SELECT max(seq) FROM visits") + 1)
        probes = min(len(span), _MOST_PROBES, _SAMPLED * len(span) // queued)
        return self._store.sql.execute(
            """SELECT u.url, p.url FROM json_each(?) CROSS JOIN visits v ON seq = value
               CROSS JOIN urls u ON u.id = v.id LEFT JOIN urls p ON p.id = v.parent
               WHERE verdict IS NULL""",
            (str(random.Random(0).sample(span, probes)),),
        ).fetchall()

    def _is_real(self, family: QueuedFamily, fetched: Sequence[str]) -> bool:
        """Products and articles link to each other too, but each has its own text."""
        matcher = Patterns([family.pattern])
        members = (url for url in fetched if _belongs(url, family.pattern, matcher))
        texts = [self._listed_blocks(url) for url in islice(members, _READ)]
        spread = Counter(block for blocks in texts for block in blocks)
        own = [sum(len(block) for block in blocks if spread[block] == 1) for blocks in texts]
        return len(own) > 1 and median(own) >= _OWN_TEXT

    def _listed_blocks(self, url: str) -> set[str]:
        """Only running text: a list of results has short entries of its own as well."""
        packed = self._store.value(
            """SELECT packed FROM urls CROSS JOIN visits USING (id) CROSS JOIN responses USING (id)
               CROSS JOIN texts USING (id, digest) WHERE key = ? AND verdict = ?""",
            *(identity(url), Verdict.LISTED),
        )
        blocks = unpack_text(packed).body.split(BREAK) if packed else ()
        return {block for block in blocks if len(block.split()) >= _SENTENCE}


def crowding(
    sample: Sequence[tuple[str, str | None]], queued: int, start: str
) -> tuple[QueuedFamily, ...]:
    """`sample` holds queued URLs, each with the page that it was found on.

    A family is named only if it feeds itself. Products that their categories or a sitemap lead
    to fill a queue as well, but they run out.
    """
    large: dict[str, tuple[Patterns, list[tuple[str, str | None]]]] = {}
    for pattern in _suspects(sample):
        matcher = Patterns([pattern])
        members = [pair for pair in sample if matcher.match(pair[0])]
        if len(members) >= _LEAST_SHARE * len(sample) and not matcher.match(start):
            large[pattern] = matcher, members

    def is_from_within(url: str, found_on: str) -> bool:
        if "?" in found_on and found_on.partition("?")[0] == url.partition("?")[0]:
            return True
        return any(_belongs(found_on, pattern, each) for pattern, (each, _) in large.items())

    named = [
        QueuedFamily(
            pattern, queued * len(members) // len(sample), f"--exclude {shlex.quote(pattern)}"
        )
        for pattern, (_, members) in large.items()
        if 2 * sum(is_from_within(url, page) for url, page in members if page) > len(members)
    ]
    return tuple(sorted(named, key=lambda family: -family.queued)[:_NAMED])


def _belongs(url: str, pattern: str, matcher: Patterns) -> bool:
    """A path's pattern may also match the lists above its family, as /c/*/* does /c/tea/."""
    if "?" in pattern:
        return matcher.match(url) is not None
    return exclude_pattern(family_of(url)) == pattern


def _suspects(sample: Sequence[tuple[str, str | None]]) -> list[str]:
    """Patterns for each URL's family, or for the parameters that its link added or changed."""
    blame: Counter[str] = Counter()
    paths: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for url, found_on in sample:
        family = family_of(url)
        if not family.parameters:
            blame[exclude_pattern(family)] += 1
            continue
        # Excluding a pager would lose the pages behind it, so it is the last to be blamed.
        names = {name for name in family.parameters if not is_pager(name)} or {*family.parameters}
        changed = {pair.partition("=")[0] for pair in _pairs(url) - _pairs(found_on or "")}
        for name in sorted(names & changed or names):
            paths[name][family.path] += 1
    for name, counts in paths.items():
        path = next(iter(counts)) if len(counts) == 1 else ""
        blame[exclude_pattern(Family(path, (name,)))] += counts.total()
    return [pattern for pattern, count in blame.most_common(20) if count >= len(sample) / 30]


def _pairs(url: str) -> set[str]:
    return set(url.partition("?")[2].split("&"))
