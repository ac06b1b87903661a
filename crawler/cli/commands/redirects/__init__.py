"""Work with the redirects of a site that has moved."""

import argparse

from crawler.cli.actions import add_actions, run_action

# Each is the module of that name here.
ACTIONS: dict[str, str] = {}


def configure(parser: argparse.ArgumentParser) -> None:
    add_actions(parser, ACTIONS)


def run(arguments: argparse.Namespace) -> int:
    return run_action(__name__, arguments)
