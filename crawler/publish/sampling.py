"""The guard's view of a crawl under --budget, whose fetched pages must speak for the others.

The longest unchecked pages are the sample. Those that were fetched on a suspicion would skew it.
"""

from collections import Counter
from dataclasses import dataclass, field

from crawler.model import Rule
from crawler.publish import guard
from crawler.publish.guard import Cause
from crawler.settings.nightly import Guard
from crawler.store.database import Store
from crawler.store.notes import CrawlNote, SampleNote
from crawler.store.results import FETCHED

_FEWEST = 3  # pages that say something about others


@dataclass
class Sample:
    """Published pages that were fetched."""

    size: int = 0
    unreachable: int = 0
    dropped: Counter[str] = field(default_factory=Counter)  # by verdict
    unexcused: Counter[str] = field(default_factory=Counter)
    gone: Counter[str] = field(default_factory=Counter)

    def share(self, verdict: str) -> float:
        return self.dropped[verdict] / self.size if self.size else 0.0

    def is_telling(self, count: int) -> bool:
        is_most = count >= min(_FEWEST, self.size) and count > self.size / 2
        return count >= guard.NOTICEABLE_URLS or is_most


def objections(
    sample: Sample, usual: dict[str, float], tally: guard.Tally, unfetched: int, limits: Guard
) -> list[str]:
    """What the guard would say if the pages that were not fetched are like the sample."""
    found: list[str] = []
    if not (sample.size and unfetched):
        return found
    of_sample = f"of the {sample.size:,} published URLs that --budget sampled"
    unreachable = tally.unreachable + unfetched * sample.unreachable / sample.size
    is_many = 100 * unreachable > guard.UNREACHABLE_PERCENT * tally.published
    if is_many and sample.is_telling(sample.unreachable):
        found.append(f"{sample.unreachable:,} {of_sample} could not be reached.")
    # A site's steady turnover piles up between two looks at a page, and is no accident.
    excess = sum(
        max(0.0, count / sample.size - usual.get(verdict, 0.0))
        for verdict, count in sample.unexcused.items()
    )
    share, count = (tally.dropped + excess * unfetched) / tally.published, sample.unexcused.total()
    if 100 * share > limits.max_shrink and sample.is_telling(count):
        found.append(
            f"It would drop {count:,} {of_sample}, which points to {share:.0%} of the site"
            f" (--max-shrink is {limits.max_shrink:g}%)."
        )
    return found


class Sampling:
    """Reads `changes`, so make it once they are saved. Unless `is_settled`, it mends causes."""

    def __init__(self, store: Store, crawl: CrawlNote, *, is_settled: bool = False) -> None:
        self._store, self._crawl = store, crawl
        self._note = store.load(SampleNote) or SampleNote()
        if not is_settled:
            self._settle_causes()
        self._sample = self._read()
        query = "SELECT count(*) FROM visits WHERE rule = ? AND verdict != 'listed'"
        self.waiting = int(store.value(query, Rule.BUDGET))

    def _settle_causes(self) -> None:
        # Stored pages that have no status are presumed to be gone.
        self._store.sql.execute(
            """UPDATE changes SET cause = ? WHERE cause = ?
               AND id IN (SELECT id FROM visits WHERE stored_at NOT NULL AND status IS NULL)""",
            (Cause.GONE, Cause.OTHER),
        )
        self._excuse_accepted(self._read())

    def objections(self, tally: guard.Tally, limits: Guard) -> list[str]:
        store = self._store
        unfetched = store.value(
            """SELECT count(*) FROM visits CROSS JOIN history USING (id) WHERE dropped_at IS NULL
               AND verdict = 'listed' AND (stored_at NOT NULL OR rule = ?)""",
            Rule.BUDGET,
        )
        found = objections(self._sample, self._note.usual, tally, unfetched, limits)
        gone = store.value("SELECT count(*) FROM changes WHERE cause = ?", Cause.GONE)
        lost = min(gone, tally.published - tally.listed)
        is_much = lost >= guard.NOTICEABLE_URLS and 100 * lost > limits.max_shrink * tally.published
        if self.waiting and is_much and not found:  # as when the whole site has moved
            found.append(
                f"It would drop {gone:,} URLs, while {self.waiting:,} new ones wait for --budget."
            )
        return found

    def remember(self, limits: Guard) -> None:
        """On a publish."""
        sample, note = self._sample, self._note
        for verdict in sample.dropped:
            has_lasted = sample.gone[verdict] > sample.unexcused[verdict]
            is_large = 100 * sample.share(verdict) > limits.max_shrink / 2
            if is_large and (limits.force or has_lasted):
                note.accepted[verdict] = sample.share(verdict), self._crawl.number
        note.usual = {verdict: sample.share(verdict) for verdict in sample.dropped}
        self._store.save(note)

    def _excuse_accepted(self, sample: Sample) -> None:
        """Unless the share has since gone half of the way to all pages, which is a new accident."""
        for verdict, (share, crawl) in self._note.accepted.items():
            if sample.share(verdict) <= (1 + share) / 2:
                self._store.sql.execute(
                    """UPDATE changes SET cause = ? WHERE verdict = ?
                       AND (SELECT crawl FROM checks WHERE checks.id = changes.id) < ?""",
                    (Cause.SETTINGS, verdict, crawl),
                )

    def _read(self) -> Sample:
        """A budget too small for a sample is judged by all that it fetched."""
        sample = self._count("id IN (SELECT id FROM checks WHERE is_sampled)")
        return sample if sample.size >= _FEWEST else self._count("1")

    def _count(self, condition: str) -> Sample:
        rows = self._store.sql.execute(
            f"""SELECT c.verdict, cause, coalesce(crawls + 1 >= ?1 AND gone.since <= ?2, 0),
                       seed >= 0 AND failing.crawl IS ?3, count(*)
                FROM visits CROSS JOIN history USING (id) LEFT JOIN changes c USING (id)
                LEFT JOIN gone USING (id) LEFT JOIN failing USING (id)
                WHERE {FETCHED} AND dropped_at IS NULL AND {condition} GROUP BY 1, 2, 3, 4""",
            (
                guard.PATIENCE_RUNS,
                self._crawl.started_at - guard.PATIENCE_SECONDS,
                self._crawl.number,
            ),
        )
        sample = Sample()
        for verdict, cause, has_lasted, is_failing, count in rows:
            sample.size += count
            sample.unreachable += count * is_failing
            if cause:
                sample.dropped[verdict] += count
                sample.gone[verdict] += count * (cause == Cause.GONE)
                if cause != Cause.SETTINGS and not (cause == Cause.GONE and has_lasted):
                    sample.unexcused[verdict] += count
        return sample
