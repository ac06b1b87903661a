"""Fetching a sitemap's URLs with the crawl's own loop and rules, on a throwaway state file."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from crawler import runtime
from crawler.engine.crawl import judge_urls
from crawler.engine.features import Features
from crawler.engine.loop import SiteDownError
from crawler.engine.plan import make_plan
from crawler.engine.progress import Progress
from crawler.errors import SitecombError
from crawler.model import Seed
from crawler.net.logins import network_for
from crawler.settings.all import Settings
from crawler.settings.crawl import Scope, Start
from crawler.store import results
from crawler.store.database import Store, open_store
from crawler.tools.requests import fetch_robots
from crawler.urls.site import Site


@contextmanager
def left_out(
    urls: Iterable[str], site: Site, given: Settings, progress: Progress
) -> Iterator[Iterator[results.Visit]]:
    """Those of the site's `urls` that a crawl would not list."""
    settings = Settings(
        start=Start(url=(site.base,), list=True),
        scope=Scope(engine=given.scope.engine, action_link=given.scope.action_link),
        network=network_for(given.network, site),
        pace=given.pace,
    )
    with (
        tempfile.TemporaryDirectory(prefix="sitecomb-") as folder,
        open_store(Path(folder, "state.db"), write=True) as store,
    ):
        runtime.run(_judge(urls, site, settings, store, progress))
        yield results.unlisted_seeds(store, Seed.SITEMAP)


async def _judge(
    urls: Iterable[str], site: Site, settings: Settings, store: Store, progress: Progress
) -> None:
    robots_txt = (await fetch_robots(site, settings)).rules()
    plan = replace(make_plan(settings, Features()), site=site, robots_txt=robots_txt)
    try:
        await judge_urls(plan, urls, store, progress)
    except SiteDownError as error:
        raise SitecombError(f"{error} Try again later.") from None
