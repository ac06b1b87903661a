"""The arguments that `robots check` and `robots test` share."""

import argparse
import re

from crawler.errors import UsageError
from crawler.robots.agents.directory import directory
from crawler.robots.file import agent_token


def add_source(parser: argparse.ArgumentParser, agent_help: str) -> None:
    parser.add_argument(
        "source",
        metavar="SOURCE",
        help="A site's address, a local file (read offline), or - for standard input.",
    )
    parser.add_argument(
        "--agent", metavar="NAME", default="Googlebot", help=f"{agent_help} Default: Googlebot"
    )


def crawler_name(given: str) -> str:
    """The name that robots.txt knows a crawler by, also from a whole User-Agent header."""
    token = agent_token(given.strip())
    if token.lower() == "mozilla":
        words = {word.lower() for word in re.findall(r"[\w-]+", given)}
        named = (each.token for each in directory().crawlers if each.token.lower() in words)
        token = next(named, "")
    if not token:
        raise UsageError(f"--agent: {given!r} names no crawler. Give a name such as Googlebot.")
    return token
