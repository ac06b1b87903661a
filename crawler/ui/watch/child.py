"""A job's own process: one run of the library, which the app may ask to stop."""

import signal
from contextlib import nullcontext
from dataclasses import dataclass

from crawler import runtime
from crawler.api.ending import note_abrupt_end
from crawler.engine.progress import Progress
from crawler.engine.workers.child import Parent
from crawler.errors import SitecombError, Terminated
from crawler.publish.summary import Summary
from crawler.settings.all import Settings


@dataclass(frozen=True)
class Order:
    settings: Settings
    revises: bool  # these two as for `run_crawl`
    reviewed: str | None


def run_job(parent: Parent) -> None:
    """Takes an Order, and answers with a Summary. Any later message is the error to stop by."""
    order: Order = parent.receive()
    stop, summary = runtime.Stop(), Summary()
    parent.listen(stop.request)
    signal.signal(signal.SIGTERM, lambda *_: stop.request(Terminated()))
    from crawler.api.run import run_crawl

    runtime.tune_process()
    try:
        with stop.applied():
            run_crawl(
                order.settings,
                summary,
                Progress(),
                nullcontext(),
                defers_hook=True,
                revises=order.revises,
                reviewed=order.reviewed,
            )
    except SitecombError as error:
        summary.fail(error)
    except (KeyboardInterrupt, Exception) as error:
        note_abrupt_end(summary, error)
    parent.send(summary)
