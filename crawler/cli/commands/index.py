"""Join existing sitemaps under one index."""

import argparse

from crawler.cli.commands.write_view import index_lines
from crawler.cli.flags import add_config, add_json, add_settings, settings_from
from crawler.cli.terminal import print_json
from crawler.errors import Exit
from crawler.publish.summary import files_in
from crawler.settings.output import Output
from crawler.tools.lists.indexing import join_sitemaps
from crawler.tools.lists.writing import named_site


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s SITEMAP ... [options]"
    parser.add_argument(
        "sitemaps",
        nargs="+",
        metavar="SITEMAP",
        help="A sitemap's address; or, with --sitemap-url or --site, its file or name.",
    )
    parser.add_argument("--site", metavar="URL", help="The site, if it serves them from its root.")
    add_json(parser)
    add_config(parser)
    add_settings(parser, Output, only=["out", "name", "sitemap-url"])


def run(arguments: argparse.Namespace) -> int:
    settings = settings_from(arguments)
    site, output = named_site(arguments.site, settings), settings.output
    publication = join_sitemaps(arguments.sitemaps, site, output, settings.run.state)
    files = files_in(output.out, publication.files)
    if arguments.json:
        print_json({"sitemaps": files[0].urls, "files": files, "sitemap_url": publication.address})
    else:
        print("\n".join(index_lines(files[0], publication.address)))
    return Exit.DONE
