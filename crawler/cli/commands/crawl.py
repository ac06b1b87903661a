"""Crawl one site, or a static site's folder, and publish its sitemap."""

import argparse

from crawler.cli.flags import add_config, add_settings
from crawler.settings.all import BY_KEY, GROUPS


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [URL ... | DIR] [options]"
    parser.add_argument("urls", nargs="*", metavar="URL", help=BY_KEY["url"].help)
    add_config(parser)
    for group in GROUPS.values():
        add_settings(parser, group)


def run(arguments: argparse.Namespace) -> int:
    from crawler.cli.commands import crawl_run  # which --help need not wait for

    return crawl_run.run(arguments)
