"""Work with the redirects of a site that has moved."""

import argparse

from crawler.cli.actions import add_actions, run_action

# Each is the module of that name here.
ACTIONS = {
    "check": "follow each old URL, and say whether it ends where it should",
    "suggest": "find the successors of pages that are gone",
    "rules": "turn a reviewed table into rules for nginx, Apache or _redirects",
}


def configure(parser: argparse.ArgumentParser) -> None:
    add_actions(parser, ACTIONS)


def run(arguments: argparse.Namespace) -> int:
    return run_action(__name__, arguments)
