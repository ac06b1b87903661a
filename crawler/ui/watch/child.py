"""A job's own process: one run of the library, which the app may ask to stop."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path

from crawler import runtime
from crawler.api.ending import note_abrupt_end
from crawler.engine.progress import Progress
from crawler.engine.workers.child import Parent
from crawler.errors import SitecombError, Terminated
from crawler.publish.summary import Summary
from crawler.settings.all import Settings
from crawler.store.database import open_store
from crawler.store.lock import lock_state
from crawler.store.notes import CrawlNote


@dataclass(frozen=True)
class Order:
    settings: Settings
    reopens: Path | None  # the state file whose finished crawl the run takes up again


def run_job(parent: Parent) -> None:
    """Takes an Order, and answers with a Summary. Any later message is the error to stop by."""
    order: Order = parent.receive()
    stop, summary = runtime.Stop(), Summary()
    parent.listen(stop.request)
    signal.signal(signal.SIGTERM, lambda *_: stop.request(Terminated()))
    from crawler.api.run import run_crawl

    runtime.tune_process()
    try:
        with stop.applied(), _reopened(order.reopens) if order.reopens else nullcontext():
            run_crawl(order.settings, summary, Progress(), nullcontext(), defers_hook=True)
    except SitecombError as error:
        summary.fail(error)
    except (KeyboardInterrupt, Exception) as error:
        note_abrupt_end(summary, error)
    parent.send(summary)


@contextmanager
def _reopened(state: Path) -> Iterator[None]:
    """The run finds the crawl as it was just before its publish, and so fetches no page again."""
    with lock_state(state), open_store(state, write=True) as store:
        crawl = store.load(CrawlNote)
        if crawl and crawl.phase == "closed":
            crawl.phase = "crawled"
            store.save(crawl)
            store.commit()
        else:
            crawl = None
    try:
        yield
    finally:
        if crawl:
            _close_again(state, crawl.number)


def _close_again(state: Path, number: int) -> None:
    """After a run that got nowhere. Cron would else publish the old crawl in place of a new one."""
    with suppress(SitecombError), open_store(state) as store:
        crawl = store.load(CrawlNote)
        if crawl is None or (crawl.number, crawl.phase) != (number, "crawled"):
            return
    with suppress(SitecombError), lock_state(state), open_store(state, write=True) as store:
        if store.load(CrawlNote) == crawl and crawl:
            crawl.phase = "closed"
            store.save(crawl)
            store.commit()
