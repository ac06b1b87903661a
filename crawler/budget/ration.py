"""Spending a crawl's requests.

The crawl first walks the whole site, and on its way fetches new URLs and the pages that reveal
them. Only then is it known how much is left for the others, which are queued again in rounds.
"""

import math
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from crawler.budget.choices import Choices
from crawler.budget.recall import Recall
from crawler.budget.unlinked import presume_gone, sort_unmet
from crawler.engine.state import CrawlState
from crawler.model import Job, Record, Seed
from crawler.net.meter import SPENT, Meter
from crawler.settings.all import Settings
from crawler.store import crawls
from crawler.store.database import Store
from crawler.store.frontier import Discovery, Pending
from crawler.store.notes import CrawlNote

# The most that each kind of page gets. What they leave goes to the longest unchecked.
_REVEALING, _SUSPECT = 0.15, 0.4
_UNLINKED, _FAILING, _CHANGING, _TROUBLED = 0.04, 0.04, 0.03, 0.005
_FEWEST_REVEALING = 10  # but no more than a third
_SAMPLE = 0.25  # what new URLs must leave to the longest unchecked, by which the guard judges
_FIRST_ROUND, _LATER_ROUNDS = 0.5, 0.8  # of what is left; the rest is for what they reveal
_MORE_TROUBLED = 10  # asked for each one that has recovered
_ALLOWANCE, _RENDERED_ALLOWANCE = 4, 64  # a job's requests, until one needs more

_NEW, _KNOWN, _CHOSEN, _TRIED, _FETCHED = range(5)


class CrawlRation:
    """Lends each job an allowance out of the meter, and takes back what it did not use."""

    def __init__(
        self,
        store: Store,
        note: CrawlNote,
        state: CrawlState,
        settings: Settings,
        meter: Meter,
        limit: int,
        held_back: int,
    ) -> None:
        self._store, self._note, self._state, self._meter = store, note, state, meter
        self._limit, self._held_back = limit, held_back
        self._settings = settings
        self._choices, self._recall = Choices(store, note), Recall(store, note, state)
        self._allowance = _RENDERED_ALLOWANCE if settings.render.is_on else _ALLOWANCE
        self._spent_before = note.spent
        self._marks = bytearray(state.frontier.urls.highest + 1)  # by URL id
        self._jobs_out = self._lent = 0
        self._jobs_done = self._requests_done = 0
        self._total = 0  # requests for pages
        self._promised = 0  # chosen pages that have not come up yet
        self._sample = 0  # requests that are set aside
        self._rounds = self._plan_rounds()

    @property
    def is_short(self) -> bool:
        return self._jobs_out > 0 and self._meter.left < self._allowance

    @property
    def _cost(self) -> float:
        """Of a page, with its retries and whatever its scripts fetch."""
        return (self._requests_done + 1) / (self._jobs_done + 1)

    def _pages(self, requests: float) -> int:
        return math.ceil(requests / max(1.0, self._cost))

    def plan(self) -> None:
        self._meter.limit = self._limit - self._held_back
        self._count_spent()
        total = self._total = self._meter.left
        for url_id in self._choices.known():
            self._marks[url_id] = _KNOWN
        known = self._marks.count(_KNOWN)
        if known <= (1 - _SAMPLE) * total and not self._settings.render.is_on:
            self._marks = self._marks.replace(bytes([_KNOWN]), bytes([_CHOSEN]))
            self._promised = known
            return
        self._sample = min(known, math.ceil(_SAMPLE * total))
        revealing = max(int(_REVEALING * total), min(_FEWEST_REVEALING, total // 3))
        self._choose(self._choices.revealing(revealing))
        self._choose(self._choices.suspect(int(_SUSPECT * total)))

    def fund(self, pending: Pending, job: Job) -> Job | None:
        mark = self._mark_of(pending.id)
        if mark == _CHOSEN:
            self._marks[pending.id] = _TRIED
            self._promised -= 1
        elif mark == _NEW:
            free = self._meter.left + self._lent - self._jobs_out
            if free <= self._promised * self._cost + self._sample:
                return None
        elif mark != _FETCHED:  # which a final pass wants to see again
            return None
        return self._lend(job, 1)

    def fund_again(self, job: Job, record: Record) -> Job | None:
        return self._lend(job, job.allowance + 1 if record.failure == SPENT else 1)

    def _lend(self, job: Job, least: int) -> Job | None:
        allowance = min(self._allowance, self._meter.left)
        if allowance < least:
            return None
        self._meter.used += allowance
        self._lent += allowance
        self._jobs_out += 1
        self._count_spent()
        return replace(job, allowance=allowance)

    def settle(self, job: Job, record: Record) -> None:
        self._meter.used -= job.allowance - record.requests
        self._lent -= job.allowance
        self._jobs_out -= 1
        self._requests_done += record.requests
        self._allowance = max(self._allowance, 2 * record.requests)
        self._count_spent()

    def _count_spent(self) -> None:
        self._note.spent = self._spent_before + self._meter.used - self._lent + self._jobs_out

    def before_completing(self, pending: Pending) -> None:
        self._promised -= self._mark_of(pending.id) == _CHOSEN
        self._marks[pending.id] = _FETCHED
        self._jobs_done += 1
        if pending.status is not None:
            crawls.shelve_response(self._store, pending.id)

    def recall(self, pending: Pending) -> None:
        self._recall(pending, is_unconfirmed=self._mark_of(pending.id) == _FETCHED)

    def keep_unlinked(self) -> None:
        if not (self._note.has_kept_unlinked or self._settings.start.list):
            self._note.has_kept_unlinked = True
            via = Discovery(Seed.NONE, self._settings.scope.max_depth or 0)
            unmet = sort_unmet(self._store, self._note, self._state.frontier)
            self._state.discover(unmet.perhaps_linked, via)
            room = min(_SUSPECT * self._total, max(0, self._meter.left - self._sample))
            self._choose(unmet.unlinked[: self._pages(room)])

    def spend_rest(self) -> None:
        self._promised = 0  # those that are left were not met
        self._marks = self._marks.replace(bytes([_CHOSEN]), bytes([_KNOWN]))
        while self._meter.left and (ids := next(self._rounds, None)) is not None:
            self._state.traps.rechecked.update(i for i in ids if self._mark_of(i) == _KNOWN)
            if chosen := self._choose(ids):
                self._state.frontier.requeue(chosen)
                return
        presume_gone(self._store)
        self._meter.limit = self._limit  # the audit may have the rest

    def _plan_rounds(self) -> Iterator[Sequence[int]]:
        """Each round is worked out when the one before has been fetched."""
        choices, meter = self._choices, self._meter

        def share(part: float) -> int:
            return self._pages(part * self._total)

        troubled = choices.troubled(share(_TROUBLED))
        wanted = [
            *choices.just_unlinked(share(_UNLINKED)),
            *choices.changing(share(_CHANGING)),
            *troubled,
            *choices.failing(share(_FAILING)),
        ]
        yield wanted[: max(0, self._pages(meter.left - self._sample))]
        while recovered := choices.recovered(troubled):
            troubled = {}
            for verdict, count in recovered.items():
                room = self._pages(meter.left - self._sample) - len(troubled)
                troubled |= choices.troubled(max(0, min(_MORE_TROUBLED * count, room)), verdict)
            yield [*troubled]
        first = max(_FIRST_ROUND * meter.left, min(self._sample, meter.left))
        self._sample = 0
        yield self._take_sample(first)
        yield choices.beside_drops(self._pages(meter.left))
        yield choices.waiting(self._pages(meter.left))
        while ids := self._take_sample(_LATER_ROUNDS * meter.left):
            yield ids

    def _take_sample(self, requests: float) -> list[int]:
        ids = self._choices.longest_unchecked(self._pages(requests), self._total // 4)
        ids = [url_id for url_id in ids if self._mark_of(url_id) == _KNOWN]
        rows = ((url_id,) for url_id in ids)
        self._store.sql.executemany("UPDATE checks SET is_sampled = 1 WHERE id = ?", rows)
        return ids

    def _choose(self, ids: Sequence[int]) -> list[int]:
        chosen = [url_id for url_id in dict.fromkeys(ids) if self._mark_of(url_id) < _CHOSEN]
        for url_id in chosen:
            self._marks[url_id] = _CHOSEN
        self._promised += len(chosen)
        return chosen

    def _mark_of(self, url_id: int) -> int:
        if url_id >= len(self._marks):
            self._marks.extend(bytes(url_id + 4096 - len(self._marks)))
        return self._marks[url_id]
