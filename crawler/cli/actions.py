"""Commands of two words, such as `robots check`. The second names a module of the first."""

import argparse
import importlib
from collections.abc import Mapping

from crawler.cli.flags import Parser


def add_actions(parser: argparse.ArgumentParser, purposes: Mapping[str, str]) -> None:
    actions = parser.add_subparsers(dest="action", metavar="|".join(purposes), required=True)
    for name, purpose in purposes.items():
        # A subparser cannot take flags between its URLs, so it only passes the words on.
        passer = actions.add_parser(name, help=purpose, add_help=False, prefix_chars="\0")
        passer.add_argument("words", nargs="*")


def run_action(package: str, arguments: argparse.Namespace) -> int:
    action = importlib.import_module(f".{arguments.action}", package)
    command = f"sitecomb {package.rpartition('.')[2]} {arguments.action}"
    parser = Parser(prog=command, description=action.__doc__)
    action.configure(parser)
    return int(action.run(parser.parse(arguments.words)))
