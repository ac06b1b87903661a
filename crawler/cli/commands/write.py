"""Turn a list, spreadsheet, sitemap or feed into a sitemap of any format, with no crawl."""

import argparse

from crawler.cli.commands.write_view import written_lines
from crawler.cli.flags import add_config, add_json, add_settings
from crawler.cli.logins import settings_with_logins
from crawler.cli.terminal import print_json
from crawler.errors import Exit
from crawler.net.lists import locate
from crawler.settings.crawl import Network, Scope, Start
from crawler.settings.output import Output
from crawler.tools.lists.writing import named_site, write_list


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s LIST [options]"
    parser.add_argument("source", metavar="LIST", help="A file, a URL, or - for standard input.")
    parser.add_argument(
        "--site",
        metavar="URL",
        help="The site that paths such as /about belong to. URLs on any other are skipped."
        " By default, the one that most URLs are on.",
    )
    add_json(parser)
    add_config(parser)
    add_settings(parser, Start, only=["column", "encoding"])
    add_settings(parser, Scope, only=["engine"])
    add_settings(parser, Output)
    add_settings(
        parser, Network, only=["user-agent", "header", "auth", "ca-file", "insecure", "timeout"]
    )


def run(arguments: argparse.Namespace) -> int:
    settings = settings_with_logins(arguments, arguments.source, arguments.site)
    source = locate(arguments.source, inside=f"{settings.output.name}.xml")
    written = write_list(source, named_site(arguments.site, settings), settings)
    if arguments.json:
        print_json(written)
    else:
        print("\n".join(written_lines(written)))
    return Exit.DONE
