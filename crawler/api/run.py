"""One run of `sitecomb crawl`: lock, crawl or resume, then publish."""

import logging
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from crawler import runtime
from crawler.engine.crawl import UnfinishedError, crawl
from crawler.engine.loop import Progress
from crawler.engine.plan import Plan
from crawler.engine.seeding import OwnFiles
from crawler.errors import Exit
from crawler.publish import history
from crawler.publish.baseline import adopt_published_files
from crawler.publish.layout import make_layout, with_news
from crawler.publish.notify.announce import check_robots_path
from crawler.publish.publisher import Publisher
from crawler.publish.summary import Outcome, Summary
from crawler.store.database import Store, open_store
from crawler.store.location import default_state_path
from crawler.store.lock import lock_output, lock_state
from crawler.store.notes import CrawlNote, PublishNote
from crawler.urls.identity import split_origin
from sitemap_writer.layout import Layout
from sitemap_writer.published import is_ours, is_own_name, read_head

log = logging.getLogger(__name__)


@contextmanager
def locked_store(plan: Plan) -> Iterator[Store]:
    settings = plan.settings
    out = settings.output.out
    make_layout(settings.output, settings.scope.engine, plan.site.base)  # to fail before the crawl
    if settings.notify.update_robots:
        check_robots_path(settings.notify.update_robots)
    path = settings.run.state or default_state_path(plan.site.base, out, settings.output.name)
    with lock_state(path), lock_output(out), open_store(path, write=True) as store:
        if settings.run.state and out.resolve() in path.resolve().parents:
            _warn_of_public_state(path)
        yield store


def _warn_of_public_state(path: Path) -> None:
    log.warning(
        "The state file %s lies in the output folder. If that folder is public, move the file.",
        path,
    )


def crawl_and_publish(
    plan: Plan,
    store: Store,
    summary: Summary,
    progress: Progress,
    while_crawling: AbstractContextManager[object],
) -> None:
    settings = plan.settings
    summary.state = str(store.path)
    layout = make_layout(settings.output, settings.scope.engine, plan.site.base)
    earlier = store.load(CrawlNote)
    # After a kill during publishing, the files are ahead of the history but still its own.
    if earlier is None or earlier.phase != "crawled":
        adopt_published_files(store, settings.output.out, layout, int(time.time()))
        store.commit()
    own = _own_files(settings.output.out, layout, store.load(PublishNote) or PublishNote())
    try:
        with while_crawling:
            note = runtime.run(crawl(plan, store, progress, own))
    except UnfinishedError as error:
        summary.outcome, summary.exit_code = Outcome.UNFINISHED, Exit.HELD_BACK
        summary.reasons = [f"{error} The same command resumes."]
        summary.previously_listed = history.count_published(store)
        return
    finally:
        summary.requests, summary.not_modified = progress.requests, progress.not_modified
    summary.site = note.site
    if note.site != plan.site.base:
        summary.redirected_from = plan.site.base
        layout = make_layout(settings.output, settings.scope.engine, note.site)
    Publisher(store, note, settings, layout, summary).run()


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
