"""Switching on the features that the settings ask for. One that is off is not even imported."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from crawler.engine.features import Features
from crawler.engine.rationing import Rationer
from crawler.errors import UsageError
from crawler.page.extract import Gatherer
from crawler.settings.address import first_address
from crawler.settings.all import Settings
from crawler.store import crawls
from crawler.store.database import Store
from crawler.store.notes import CrawlNote


def features_for(settings: Settings, rationer: Rationer | None = None) -> Features:
    """Raises UsageError if the work cannot run where it is asked to. Connects to nothing."""
    features = Features(tuple(_gatherers(settings)), rationer=rationer, orphans=_orphans)
    if settings.render.is_on:
        from crawler.render.setup import ChromiumRendering

        features = replace(features, rendering=ChromiumRendering(settings.render))
    if settings.cluster.cluster is not None:
        from crawler.cluster.checks import check_installed, scheduler_address, start_runner

        if is_folder_crawl(settings):
            raise UsageError("A cluster's workers cannot read a folder here. Leave out --cluster.")
        scheduler_address(settings.cluster)
        check_installed()
        features = replace(features, remote_runner=partial(start_runner, settings.cluster))
    return features


def _gatherers(settings: Settings) -> Iterator[Gatherer]:
    if settings.extensions.is_on:
        from crawler.publish.extensions.reading.gather import ExtensionGatherer

        yield ExtensionGatherer(settings.extensions)
    if options := settings.audit.fact_options:
        from crawler.audit.facts.gather import AuditGatherer

        yield AuditGatherer(options)


def _orphans(store: Store, crawl: CrawlNote) -> Iterator[str]:
    if crawls.has_imports(store):
        from crawler.traffic.orphans import unmet_pages

        yield from (each.url for each in unmet_pages(store, crawl.site, crawl.stripped))


def is_folder_crawl(settings: Settings) -> bool:
    return any(_is_folder(given, settings.start.public_url) for given in settings.start.url)


def _is_folder(given: str, public_url: str | None) -> bool:
    with suppress(UsageError):  # a list of URLs, or a mistake that the plan reports
        return first_address(given, public_url)[0].folder is not None
    return False
