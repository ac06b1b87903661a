"""Check, test or make a robots.txt, with the matcher that the crawl uses."""

import argparse

from crawler.cli.actions import add_actions, run_action

# Each is the module of that name here.
ACTIONS = {
    "check": "find the problems in a robots.txt, and show who may crawl",
    "test": "say whether a crawler may fetch each URL",
    "make": "print or write a robots.txt",
}


def configure(parser: argparse.ArgumentParser) -> None:
    add_actions(parser, ACTIONS)


def run(arguments: argparse.Namespace) -> int:
    return run_action(__name__, arguments)
