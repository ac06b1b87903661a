"""Validate a sitemap, an index or a feed: anyone's, from a file or a site. Exits 4 on errors."""

import argparse
import logging

from crawler import runtime
from crawler.cli.commands.check_view import check_lines
from crawler.cli.flags import add_config, add_json, add_settings
from crawler.cli.logins import settings_with_logins
from crawler.cli.terminal import print_json
from crawler.errors import Exit, UsageError
from crawler.net.lists import is_url, locate
from crawler.settings import kinds
from crawler.settings.address import web_address
from crawler.settings.all import Settings
from crawler.settings.crawl import Network, Pace, Scope
from crawler.settings.output import Output
from crawler.tools.check.shares import SitemapUrls, weigh
from crawler.tools.check.sitemaps import SitemapCheck, check_sitemaps
from crawler.urls.identity import split_origin
from crawler.urls.site import Site

log = logging.getLogger(__name__)

_MAX_BAD = 1.0
_SHOWN_PER_CODE = 20


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s FILE|URL [options]"
    parser.add_argument(
        "source",
        metavar="FILE|URL",
        help="A sitemap, - for standard input, or a site: its robots.txt then names the sitemaps.",
    )
    parser.add_argument(
        "--site", metavar="URL", help="The pages' site, if the sitemap is hosted away from them."
    )
    parser.add_argument(
        "--live", action="store_true", help="Also fetch each URL, and judge it as a crawl would."
    )
    parser.add_argument(
        "--max-bad",
        metavar="PERCENT",
        help=f"With --live, fail if more of the URLs than this are bad. Default: {_MAX_BAD:g}",
    )
    parser.add_argument(
        "--all",
        action="store_true",
        help=f"Give every finding, not just the first {_SHOWN_PER_CODE} of each kind.",
    )
    add_json(parser)
    add_config(parser)
    add_settings(parser, Scope, only=["engine"])
    add_settings(parser, Output, only=["max-bytes"])
    add_settings(parser, Pace, only=["concurrency", "rate", "retries"])
    add_settings(parser, Network)


def run(arguments: argparse.Namespace) -> int:
    settings = settings_with_logins(arguments, arguments.source, arguments.site)
    max_bad = _max_bad(arguments)
    if arguments.live:
        from crawler.store.database import require_sqlite

        require_sqlite()
    source = locate(arguments.source, inside=f"{settings.output.name}.xml")
    site = None
    if arguments.site:
        site = Site(split_origin(web_address(arguments.site, "--site"))[0] + "/")
    shown, listed = None if arguments.all else _SHOWN_PER_CODE, SitemapUrls()
    result = check_sitemaps(source, site, settings, shown, listed.add if arguments.live else None)
    if arguments.live:
        named = site.base if site else source if is_url(source) else None
        if fetched := listed.commonest_site(named):
            _add_live(result, listed, fetched, settings, max_bad, shown)
        elif listed:
            log.warning("No URL is on the site that you named, so none was fetched. See --site.")
    if arguments.json:
        print_json(result)
    else:
        print("\n".join(check_lines(result)))
    return Exit.FINDINGS if result.errors else Exit.DONE


def _max_bad(arguments: argparse.Namespace) -> float:
    given = arguments.max_bad
    if given is None:
        return _MAX_BAD
    if not arguments.live:
        raise UsageError("--max-bad limits what --live finds. Add --live.")
    try:
        return float(kinds.number(0, 100).convert(given.rstrip("% ").replace(",", ".")))
    except ValueError:
        raise UsageError(f"--max-bad: {given!r} is not a percentage from 0 to 100.") from None


def _add_live(
    result: SitemapCheck,
    listed: SitemapUrls,
    site: Site,
    settings: Settings,
    max_bad: float,
    shown: int | None,
) -> None:
    from crawler.cli.progress import ProgressDisplay
    from crawler.engine.progress import Progress
    from crawler.tools.check.live import left_out

    runtime.tune_process()
    places, progress = listed.on(site), Progress()
    urls = (place.url for place in places.values())
    with ProgressDisplay(progress), left_out(urls, site, settings, progress) as visits:
        live, findings = weigh(
            site,
            places,
            ((visit.url, visit.ruling) for visit in visits if visit.ruling),
            elsewhere=len(listed) - len(places),
            max_bad=max_bad,
            max_per_code=shown,
        )
    result.live = live
    result.findings += findings
    result.totals |= {f"live-{name}": of.count for name, of in live.faults.items() if of.count}
    if live.passed:
        result.warnings += live.bad.count
    else:
        result.errors += live.bad.count
