"""Crawl one site, or a static site's folder, and publish its sitemap."""

import argparse

from crawler.cli.flags import add_config, add_settings, settings_from
from crawler.settings.all import BY_KEY, GROUPS


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [URL ... | DIR] [options]"
    parser.add_argument("urls", nargs="*", metavar="URL", help=BY_KEY["url"].help)
    add_config(parser)
    for group in GROUPS.values():
        add_settings(parser, group)


def run(arguments: argparse.Namespace) -> int:
    settings = settings_from(arguments, **({"url": arguments.urls} if arguments.urls else {}))
    from crawler.net.tls import import_aiohttp_quickly

    import_aiohttp_quickly()
    from crawler.cli.crawling import run_crawl

    return run_crawl(settings)
