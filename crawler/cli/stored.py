"""Finding the crawl that a command should read."""

import argparse
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from crawler.api.stored import latest_crawl
from crawler.cli.flags import add_config, add_settings, settings_from
from crawler.cli.terminal import note
from crawler.errors import SitecombError, UsageError
from crawler.settings.address import first_address
from crawler.settings.all import Settings
from crawler.settings.nightly import Run
from crawler.store.database import Store, open_store, peek_crawl
from crawler.store.location import default_state_path, known_state_paths
from crawler.store.notes import CrawlNote
from crawler.urls.site import is_same_site


def add_state_flags(parser: argparse.ArgumentParser) -> None:
    add_config(parser)
    add_settings(parser, Run, only=["state"])


@contextmanager
def stored_crawl(
    arguments: argparse.Namespace,
    about: str | None = None,
    opener: Callable[[Path], AbstractContextManager[Store]] = open_store,
) -> Iterator[tuple[Store, CrawlNote]]:
    """The crawl that --state or --config names; else the latest, of the URL `about` if any."""
    path = find_state(settings_from(arguments), about)
    if path is None:
        raise UsageError("No crawl was found. Run `sitecomb crawl` first, or pass its --state.")
    with opener(path) as store:
        yield store, latest_crawl(store)


def note_if_unfinished(crawl: CrawlNote) -> None:
    if crawl.phase != "closed":
        note(
            "This crawl is unfinished: it is still running, or was stopped. This is what it has"
            " found so far, and verdicts may yet change.",
            "warning",
            "yellow",
        )


def find_state(settings: Settings, about: str | None = None) -> Path | None:
    if settings.run.state:
        return settings.run.state
    if settings.start.url:
        site, _ = first_address(settings.start.url[0], settings.start.public_url)
        path = default_state_path(site.base, settings.output.out, settings.output.name)
        if path.exists():
            return path
        about = site.base
    found = []
    for path in known_state_paths():
        with suppress(SitecombError):
            if crawl := peek_crawl(path):
                fits = about is not None and is_same_site(about, crawl.site)
                if fits or not settings.start.url:
                    found.append((fits, crawl.progressed_at, path.stat().st_mtime, path))
    return max(found)[-1] if found else None
