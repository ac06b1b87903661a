"""Crawl several sites, a few at a time, each by its own config."""

import argparse

from crawler.cli.flags import add_configs, add_settings
from crawler.settings.nightly import Guard, Run
from crawler.settings.watch import Watch


def configure(parser: argparse.ArgumentParser) -> None:
    add_configs(parser)
    parser.add_argument(
        "--jobs", type=int, default=3, metavar="N", help="How many sites at a time. Default: 3"
    )
    add_settings(parser, Run, only=["quiet", "json"])
    add_settings(parser, Guard, only=["dry-run"])
    add_settings(parser, Watch, only=["notify", "heartbeat"])
    parser.epilog = "--notify replaces each config's own. --heartbeat is for the run as a whole."


def run(arguments: argparse.Namespace) -> int:
    from crawler.cli.batch.command import run_sites  # which --help need not wait for

    return run_sites(arguments)
