"""Check, test or make a robots.txt, with the matcher that the crawl uses."""

import argparse

from crawler.cli.robots import check, make, test

_ACTIONS = {"check": check, "test": test, "make": make}


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="check|test|make", required=True)
    for name, action in _ACTIONS.items():
        action.configure(actions.add_parser(name, help=action.__doc__, description=action.__doc__))


def run(arguments: argparse.Namespace) -> int:
    return int(_ACTIONS[arguments.action].run(arguments))
