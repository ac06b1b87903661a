"""One site's crawl, in its own process: `sitecomb crawl --quiet`, with what it prints kept."""

import io
import os
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path

from crawler.api.ending import note_abrupt_end
from crawler.cli.commands.crawl_run import crawl_with
from crawler.cli.signals import on_signals
from crawler.cli.terminal import complain, show_messages
from crawler.engine.workers.child import Parent
from crawler.errors import SitecombError
from crawler.publish.summary import Summary
from crawler.runtime import Stop


@dataclass(frozen=True)
class Order:
    config: Path
    flags: dict[str, object]
    environment: dict[str, str]


@dataclass(frozen=True)
class SiteResult:
    config: Path
    summary: Summary
    printed: str  # what needs attention


def crawl_site(parent: Parent) -> None:
    """Takes an Order, and answers with a SiteResult. Any later message is the error to stop by."""
    order: Order = parent.receive()
    os.environ.clear()  # --on-publish gets the user's, without the path that started this process
    os.environ.update(order.environment)
    stop, summary, printed = Stop(), Summary(), io.StringIO()
    parent.listen(stop.request)
    show_messages(only_errors=True)
    # systemd signals each process of a service, so the request may well come twice.
    with on_signals(stop.request):
        with stop.applied(), redirect_stdout(printed), redirect_stderr(printed):
            try:
                crawl_with(order.flags | {"quiet": True, "json": False}, order.config, summary)
            except SitecombError as error:
                complain(str(error))
            except (KeyboardInterrupt, Exception) as error:
                note_abrupt_end(summary, error)
                if isinstance(error, Exception):
                    complain(summary.error_after_publish or summary.reasons[0])
        parent.send(SiteResult(order.config, summary, printed.getvalue()))
