"""Check, test or make a robots.txt, with the matcher that the crawl uses."""

import argparse
import importlib

from crawler.cli.flags import Parser

# Each is the module of that name here.
ACTIONS = {
    "check": "find the problems in a robots.txt, and show who may crawl",
    "test": "say whether a crawler may fetch each URL",
    "make": "print or write a robots.txt",
}


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="check|test|make", required=True)
    for name, purpose in ACTIONS.items():
        # A subparser cannot take flags between its URLs, so it only passes the words on.
        passer = actions.add_parser(name, help=purpose, add_help=False, prefix_chars="\0")
        passer.add_argument("words", nargs="*")


def run(arguments: argparse.Namespace) -> int:
    action = importlib.import_module(f".{arguments.action}", __name__)
    parser = Parser(prog=f"sitecomb robots {arguments.action}", description=action.__doc__)
    action.configure(parser)
    return int(action.run(parser.parse(arguments.words)))
