"""Find the problems in a robots.txt, and show who may crawl. Exits 4 on errors."""

import argparse
import logging
from collections.abc import Iterator
from dataclasses import replace

from crawler.audit.tables.known import known_urls
from crawler.cli.commands.robots.check_view import report_document, report_lines
from crawler.cli.commands.robots.source import add_source, crawler_name
from crawler.cli.flags import add_json, add_settings
from crawler.cli.logins import settings_with_logins
from crawler.cli.stored import add_state_flags, find_state
from crawler.cli.terminal import print_json
from crawler.errors import Exit, UsageError
from crawler.robots.file import RobotsFile, parse_robots
from crawler.robots.paths import is_absolute_url
from crawler.settings.all import Settings
from crawler.settings.crawl import Network
from crawler.store.database import Store, open_store
from crawler.store.notes import CrawlNote
from crawler.tools.robots.impact import Impact, KnownUrl, UrlKind, measure_impact
from crawler.tools.robots.lint.report import check_robots
from crawler.tools.robots.source import NamedRobots, load_robots
from crawler.urls.identity import Cleaner, join
from crawler.urls.site import is_same_site

log = logging.getLogger(__name__)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s SOURCE [options]"
    add_source(parser, "The crawler for which a stored crawl's URLs are tried.")
    add_json(parser)
    add_state_flags(parser)
    add_settings(parser, Network)


def run(arguments: argparse.Namespace) -> int:
    settings = settings_with_logins(arguments, arguments.source)
    agent = crawler_name(arguments.agent)
    robots = load_robots(arguments.source, settings)
    if robots.failure:
        log.warning("%s", robots.failure)
    file, context = robots.in_force(), robots.context
    if robots.site and file.sitemaps:
        from crawler import runtime
        from crawler.tools.requests import probe_sitemaps

        outcomes = runtime.run(probe_sitemaps(file.sitemaps, robots.site, settings.network))
        context = replace(context, sitemaps=outcomes)
    crawl, impact = _try_on_crawl(robots, file, agent, settings) or (None, None)
    report = check_robots(robots.data, context, impact)
    if arguments.json:
        print_json(report_document(robots.name, report, crawl))
    else:
        print("\n".join(report_lines(robots.name, report, crawl)))
    return Exit.FINDINGS if report.has_errors else Exit.DONE


def _try_on_crawl(
    robots: NamedRobots, file: RobotsFile, agent: str, settings: Settings
) -> tuple[CrawlNote, Impact] | None:
    """On the crawl that the user named, else the latest one of the site that the file is about."""
    is_named = bool(settings.run.state or settings.start.url)
    about = robots.site.base if robots.site else _site_of_sitemap(file)
    path = find_state(settings, about)
    if path is None:
        if is_named:
            log.warning("The config's site has no stored crawl, so the rules were tried on none.")
        return None
    with open_store(path) as store:
        crawl = store.load(CrawlNote)
        if crawl is None:
            raise UsageError(f"{path} holds no crawl yet. Run `sitecomb crawl` first.")
        if about and not is_named and not is_same_site(about, crawl.site):
            return None
        obeyed = parse_robots(crawl.robots_txt)
        current = None if obeyed.lines == file.lines else obeyed
        return crawl, measure_impact(file, _known(store, crawl), current=current, agent=agent)


def _site_of_sitemap(file: RobotsFile) -> str | None:
    urls = (Cleaner()(join(value, value)) for value in file.sitemaps if is_absolute_url(value))
    return next(filter(None, urls), None)


def _known(store: Store, crawl: CrawlNote) -> Iterator[KnownUrl]:
    return (KnownUrl(url, UrlKind(kind)) for url, kind in known_urls(store, crawl.site))
