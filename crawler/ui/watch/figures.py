"""A crawl's figures, read from its state file while anyone may be writing it. No lock is taken."""

import threading
import time
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from crawler.engine.crowding import QueueSampler
from crawler.model import VERDICT_LABELS, Verdict
from crawler.store.database import Store, is_blank, peek_store
from crawler.store.notes import CrawlNote
from crawler.ui.watch.tally import Tally

_LATEST = 12  # rows
_LONG_QUEUE = 50
_SUSPECT_QUEUE = 1000  # in a shorter one, real pages too may all be found on each other
_SAMPLE_SECONDS = 4


class Count(Struct):
    verdict: Verdict
    label: str
    urls: int


class Row(Struct):
    url: str
    status: int
    verdict: Verdict
    title: str | None


class Family(Struct):
    pattern: str
    queued: int  # an estimate
    is_suspect: bool  # it leads to more of its kind, and has little text of its own


class Figures(Struct):
    crawl: int  # its number
    site: str
    started_at: int
    progressed_at: int
    is_finished: bool
    fetched: int
    queued: int
    counts: list[Count]
    latest: list[Row]  # the newest first
    families: list[Family]


class FiguresReader:
    """For one site. It remembers enough to read only a few thousand rows each time."""

    def __init__(self) -> None:
        self._reading = threading.Lock()
        self._stage: object = None
        self._tally = Tally()
        self._families: list[Family] = []
        self._sampled_at, self._queued_then = 0.0, 0

    def read(self, state: Path, *, is_running: bool) -> tuple[CrawlNote, Figures] | None:
        if not state.stat().st_size or is_blank(state):
            return None
        with self._reading, peek_store(state) as store:
            store.sql.execute("BEGIN")
            crawl = store.load(CrawlNote)
            return (crawl, self._figures(store, crawl, is_running=is_running)) if crawl else None

    def _figures(self, store: Store, crawl: CrawlNote, *, is_running: bool) -> Figures:
        is_moving = is_running and crawl.phase == "crawling"
        stage = (
            store.path,
            crawl.number,
            crawl.started_at,
            crawl.phase,
            is_moving or crawl.progressed_at,
        )
        if stage != self._stage:
            self._stage, self._tally, self._sampled_at = stage, Tally(), 0.0
        tally = self._tally
        tally.update(store)
        verdicts = tally.verdicts
        queued = verdicts.pop(Verdict.QUEUED, 0)
        if queued < _LONG_QUEUE:
            self._families = []
        elif not self._sampled_at or time.monotonic() > self._sampled_at + _SAMPLE_SECONDS:
            self._families = _families(QueueSampler(store, crawl.site, tally.queue_start), queued)
            self._sampled_at, self._queued_then = time.monotonic(), queued
        return Figures(
            crawl.number,
            crawl.site,
            crawl.started_at,
            crawl.progressed_at,
            is_finished=crawl.phase == "closed",
            fetched=tally.requested,
            queued=queued,
            counts=[Count(each, VERDICT_LABELS[each], n) for each, n in verdicts.most_common()],
            latest=_latest(store, *tally.front),
            families=[
                replace(each, queued=each.queued * queued // self._queued_then)
                for each in self._families
            ],
        )


def _families(sampler: QueueSampler, queued: int) -> list[Family]:
    crowding = sampler.families(queued) if queued >= _SUSPECT_QUEUE else ()
    suspects = [Family(each.pattern, each.queued, True) for each in crowding]
    named = {each.pattern for each in suspects}
    others = [Family(*each, False) for each in sampler.largest(queued) if each[0] not in named]
    return suspects + others


def _latest(store: Store, first: int, last: int) -> list[Row]:
    rows = store.sql.execute(
        """SELECT url, v.status, verdict, iif(answered, json_extract(facts, '$.title'), NULL)
           FROM visits v CROSS JOIN urls USING (id) LEFT JOIN responses USING (id)
           WHERE seq BETWEEN ? AND ? AND v.status NOT NULL ORDER BY seq DESC LIMIT ?""",
        (first, last, _LATEST),
    )
    return [Row(*row) for row in rows]
