"""One run, for the command and the library alike: plan, lock, crawl, publish, audit."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from crawler import runtime
from crawler.api.ending import announce_start, announcing_end, note_abrupt_end, note_late_failure
from crawler.api.features import features_for
from crawler.api.journal import append_to_log, check_log_file, recording
from crawler.api.tracking import open_alerts, tracking
from crawler.engine.crawl import UnfinishedError, crawl
from crawler.engine.plan import Plan, make_plan
from crawler.engine.progress import Progress
from crawler.engine.seeding import OwnFiles
from crawler.errors import Exit, FileError, LockedError, SitecombError
from crawler.model import CHANGES
from crawler.publish import history
from crawler.publish.baseline import adopt_published_files
from crawler.publish.changes import Change, of_kind
from crawler.publish.layout import make_layout, with_news
from crawler.publish.notify.announce import check_robots_path
from crawler.publish.publisher import Publisher
from crawler.publish.summary import (
    INTERRUPTED_AFTER_PUBLISH,
    Outcome,
    Question,
    Summary,
    alert_lines,
)
from crawler.settings.all import Settings
from crawler.settings.audit import Audit
from crawler.store.database import Store, open_store
from crawler.store.last_run import note_start, noting_dry_run
from crawler.store.location import default_state_path
from crawler.store.lock import lock_output, lock_state
from crawler.store.notes import CrawlNote, PublishNote
from crawler.urls.identity import split_origin
from sitemap_writer.layout import Layout
from sitemap_writer.published import is_ours, is_own_name, read_head

if TYPE_CHECKING:
    from crawler.budget.rationer import RunBudget

log = logging.getLogger(__name__)

SAMPLED_CHANGES = 5  # of each kind


def run_crawl(
    settings: Settings,
    summary: Summary,
    progress: Progress,
    while_crawling: AbstractContextManager[object],
    *,
    defers_hook: bool = False,
    revises: bool = False,
    reviewed: str | None = None,
) -> list[Change]:
    """Fills in `summary`, also if it raises. Returns a sample of the changes.

    With `defers_hook`, --on-publish and IndexNow are left due for the next run. With `revises`, a
    crawl that has ended lends its answers. With `reviewed`, the crawl of that mark is published as
    it is, and the site is not asked.
    """
    with _accounted_for(settings, summary), _budget(settings) as budget:
        plan = replace(make_plan(settings, features_for(settings, budget)), revises=revises)
        summary.site = plan.site.base
        audit = _prepare_audit(plan, has_been_done=bool(reviewed))
        with _locked_store(plan) as store:
            summary.state, summary.alerts = str(store.path), open_alerts(store)
            if note := (
                _reopen(plan, store, reviewed)
                if reviewed
                else _crawl(plan, store, summary, progress, while_crawling)
            ):
                with tracking(store, settings, summary):
                    try:
                        _publish(plan, store, note, summary, defers_hook=defers_hook)
                    except SitecombError:
                        audit(store, note, summary)  # it may well show why nothing can be listed
                        raise
                    audit(store, note, summary)
            if budget:
                from crawler.api.budget import sum_up

                summary.budget = sum_up(budget, store)
            return [each for kind in CHANGES for each in of_kind(store, kind, SAMPLED_CHANGES)]
    return []  # it failed after the publish


@contextmanager
def _accounted_for(settings: Settings, summary: Summary) -> Iterator[None]:
    """Whether the block succeeds or fails, the summary, log, metrics and notices say so."""
    run, started = settings.run, time.monotonic()
    failure: SitecombError | None = None
    with recording(run.log_file, summary.warnings), announcing_end(settings, summary):
        try:
            announce_start(settings)
            if run.log_file:
                check_log_file(run.log_file)
            yield
        except KeyboardInterrupt as stop:
            is_live = summary.outcome is Outcome.PUBLISHED
            message = INTERRUPTED_AFTER_PUBLISH if is_live else "Interrupted."
            append_to_log(run.log_file, "ERROR", message)
            if is_live:
                note_abrupt_end(summary, stop)
                _sum_up(run.metrics_file, summary, started)
            raise
        except Exception as error:
            known = FileError(error) if isinstance(error, OSError) else error
            if summary.outcome is Outcome.PUBLISHED:
                note_late_failure(settings, summary, known)
            elif isinstance(known, SitecombError):
                failure = known
                summary.fail(failure)
                append_to_log(run.log_file, "ERROR", str(failure))
            else:
                raise
            for line in (line for alert in summary.alerts for line in alert_lines(alert)):
                append_to_log(run.log_file, "INFO", line)
        # Behind a lock, the figures are the other run's to write.
        _sum_up(None if isinstance(failure, LockedError) else run.metrics_file, summary, started)
    if failure:
        raise failure


def _sum_up(metrics_file: Path | None, summary: Summary, started: float) -> None:
    summary.seconds = round(time.monotonic() - started, 3)
    if metrics_file:
        from crawler.publish.notify.metrics import write_metrics

        write_metrics(metrics_file, summary)


def _budget(settings: Settings) -> AbstractContextManager["RunBudget | None"]:
    if settings.pace.budget is None:
        return nullcontext()
    from crawler.api.budget import spending

    return spending(settings, settings.pace.budget)


def _prepare_audit(
    plan: Plan, *, has_been_done: bool
) -> Callable[[Store, CrawlNote, Summary], None]:
    if has_been_done or plan.settings.audit == Audit():
        return lambda *_: None
    from crawler.api.audit import Auditor

    return Auditor(plan).run


@contextmanager
def _locked_store(plan: Plan) -> Iterator[Store]:
    settings = plan.settings
    out = settings.output.out
    _layout(plan, plan.site.base)  # to fail before anything is created
    if settings.notify.update_robots:
        check_robots_path(settings.notify.update_robots)
    path = settings.run.state or default_state_path(plan.site.base, out, settings.output.name)
    with lock_state(path), lock_output(out), open_store(path, write=True) as store:
        if settings.run.state and out.resolve() in path.resolve().parents:
            log.warning(
                "The state file %s lies in the output folder. If that folder is public, move the"
                " file.",
                path,
            )
        if not settings.guard.dry_run:
            note_start(path)
        with noting_dry_run(path) if settings.guard.dry_run else nullcontext():
            yield store


def _reopen(plan: Plan, store: Store, mark: str) -> CrawlNote:
    """It is saved only as the files are swapped, so that the next run mends a kill at that."""
    from crawler.api.review import reviewed_crawl

    crawl = reviewed_crawl(store, plan, mark)
    crawl.phase = "crawled"
    store.save(crawl)
    return crawl


def _crawl(
    plan: Plan,
    store: Store,
    summary: Summary,
    progress: Progress,
    while_crawling: AbstractContextManager[object],
) -> CrawlNote | None:
    """None if the crawl stopped early."""
    out, layout = plan.settings.output.out, _layout(plan, plan.site.base)
    earlier = store.load(CrawlNote)
    # After a kill during publishing, the files are ahead of the history but still its own.
    if earlier is None or earlier.phase != "crawled":
        adopt_published_files(store, out, layout, int(time.time()))
        store.commit()
    own = _own_files(out, layout, store.load(PublishNote) or PublishNote())
    try:
        with while_crawling:
            return runtime.run(crawl(plan, store, progress, own))
    except UnfinishedError as error:
        summary.outcome, summary.exit_code = Outcome.UNFINISHED, Exit.HELD_BACK
        summary.reasons = [f"{error} The same command resumes."]
        summary.questions = queue_questions(progress)
        summary.previously_listed = history.count_published(store)
        return None
    finally:
        summary.requests, summary.not_modified = progress.requests, progress.not_modified


def queue_questions(progress: Progress) -> list[Question]:
    return [
        Question(
            "queue",
            each.queued,
            f"About {each.queued:,} queued URLs match `{each.pattern}`. To go on without them:",
            each.flag,
        )
        for each in progress.families
    ]


def _publish(
    plan: Plan, store: Store, note: CrawlNote, summary: Summary, *, defers_hook: bool
) -> None:
    runtime.raise_if_stopped()
    summary.site = note.site
    if note.site != plan.site.base:
        summary.redirected_from = plan.site.base
    Publisher(store, note, plan.settings, _layout(plan, note.site), summary).run(
        defers_hook=defers_hook
    )


def _layout(plan: Plan, site: str) -> Layout:
    return make_layout(plan.settings.output, plan.settings.scope.engine, site)


def _own_files(out: Path, layout: Layout, published: PublishNote) -> OwnFiles:
    pages = {name for name in published.owned if name.endswith(".html")}
    if "html" in layout.formats:  # the state may be lost
        named = (path for path in out.glob("*.html") if is_own_name(path.name, layout))
        pages.update(path.name for path in named if is_ours(read_head(path)))
    return OwnFiles(
        includes=lambda url: _is_own(url, with_news(layout), published),
        html_paths=[split_origin(layout.url_of(name))[1] for name in pages],
    )


def _is_own(url: str, layout: Layout, published: PublishNote) -> bool:
    """Whether this is a file that we have written, or are about to write, by its name alone."""
    name = url.rpartition("/")[2]
    if ".txt" in name:
        return name in published.owned
    return is_own_name(name, layout)
